package dev.heddle.app.opensm;

import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The features of NVIDIA's manager that Heddle lacks, by the options that turn them on. */
final class VendorFeatures {
    private record Feature(String options, Predicate<Option> isOn, String name, String effect) {
        Stream<Option> statedIn(OptionFile file) {
            return Stream.of(options.split("\\|", -1)).flatMap(option -> file.stated(option).stream());
        }
    }

    private static final List<Feature> FEATURES = List.of(
            new Feature(
                    "virt_enabled",
                    VendorFeatures::isEnabled,
                    "SR-IOV virtual ports",
                    "Virtual functions of ConnectX-4 and later get no link. Do not take over if pods or virtual machines use them"),
            new Feature(
                    "sharp_enabled",
                    VendorFeatures::isEnabled,
                    "SHARP",
                    "Switches are not set up to aggregate, so expect collectives to fall back to the hosts"),
            new Feature(
                    "tenants_policy_enabled",
                    Option::isTrue,
                    "Tenant policy",
                    "Its file is not read. Only partitions keep tenants apart, and jobs get routes of their own through the API"),
            new Feature(
                    "mlnx_congestion_control",
                    VendorFeatures::isEnabled,
                    "NVIDIA's congestion control",
                    "It is not configured, so a node that restarts runs without it"),
            new Feature(
                    "enhanced_qos_policy_file",
                    Option::isSet,
                    "Enhanced QoS",
                    "Bandwidth shares and rate limits of ports are not configured"),
            new Feature("rch_policy_file", Option::isSet, "Routing chains", "One engine routes the whole subnet"),
            new Feature(
                    "router_policy_enabled",
                    Option::isTrue,
                    "Router policy",
                    "Paths to other subnets follow prefix routes only"),
            new Feature(
                    "topo_config_enabled",
                    Option::isTrue,
                    "Static topology",
                    "A link that is not in the plan is used. An expected topology reports it"),
            new Feature(
                    "held_back_sw_file",
                    Option::isSet,
                    "Held-back switches",
                    "They are routed through until you drain them"),
            new Feature(
                    "sa_enhanced_trust_model",
                    Option::isTrue,
                    "The enhanced trust model",
                    "An untrusted host may list the ports that it shares a partition with, and act for them"),
            new Feature(
                    "vs_key_enable|cc_key_enable|n2n_key_enable",
                    VendorFeatures::isEnabled,
                    "Keys for vendor, congestion and node-to-node MADs",
                    "They are not set, so a node that restarts has none"));

    private VendorFeatures() {}

    /** In NVIDIA's three-way options, 0 leaves the hardware as it is and 1 turns the feature off. */
    private static boolean isEnabled(Option option) {
        return option.isNumber(2);
    }

    /** Takes the options of these features, and reports those that are on. */
    static void report(OptionFile file, ImportReport report) {
        for (Feature feature : FEATURES) {
            feature.statedIn(file).filter(feature.isOn).forEach(option -> {
                file.take(option.name());
                report.lose(feature.name, option, feature.effect);
            });
        }
    }

    /** Whether the file is for NVIDIA's manager, whose defaults differ from OpenSM's. */
    static boolean areNamedIn(OptionFile file) {
        return FEATURES.stream()
                .anyMatch(feature -> feature.statedIn(file).findAny().isPresent());
    }

    /** Whether an option that Heddle does not know looks as if it turned something on. */
    static boolean mayBeFeature(Option option) {
        return option.name().contains("enable") && (option.isTrue() || isEnabled(option));
    }
}
