package dev.heddle.app.opensm;

import dev.heddle.format.FormatException;
import dev.heddle.format.GuidFiles;
import dev.heddle.format.LftDump;
import dev.heddle.format.Place;
import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.ib.transport.TransportSettings;
import dev.heddle.plan.routing.engine.EngineCatalogue;
import dev.heddle.plan.routing.engine.torus.TorusConfig;
import dev.heddle.policy.partition.ConfOptions;
import dev.heddle.policy.partition.Partition;
import dev.heddle.policy.partition.PartitionFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads opensm.conf and every file that goes with it. It writes nothing, so a fault in any of them costs nothing. */
public final class Importer {
    private static final int SECONDS_A_DAY = 86_400;

    /** Switching these on asks OpenSM for what Heddle always does. */
    private static final List<String> ALWAYS_ON = List.of(
            "do_mesh_analysis",
            "connect_roots",
            "use_ucast_cache",
            "nue_include_switches",
            "honor_guid2lid_file",
            "perfmgr");

    /**
     * What OpenSM may have been told on its command line instead of in its file.
     *
     * @param qos as with {@code -Q}
     */
    public record Flags(@Nullable Path partitions, @Nullable Path guid2lid, boolean qos) {
        public static final Flags NONE = new Flags(null, null, false);
    }

    private final OptionFile file;
    private final Map<String, String> settings = new LinkedHashMap<>();
    private final List<String> notes = new ArrayList<>();
    private final List<String> unhonoured = new ArrayList<>();

    private Importer(OptionFile file) {
        this.file = file;
    }

    /** @throws FormatException naming the file and the line at fault */
    public static Installation read(Path conf, Flags flags) {
        Importer importer = new Importer(new OptionFile(conf));
        importer.manager();
        importer.routing();
        boolean qos = importer.qos(flags.qos);
        List<Partition> partitions = importer.partitions(flags.partitions, qos);
        Map<Guid, Lid> lids = importer.lids(Optional.ofNullable(flags.guid2lid).or(() -> usualLidFile(conf)));
        importer.leftovers();
        return new Installation(importer.settings, partitions, lids, importer.notes, importer.unhonoured);
    }

    private void manager() {
        carry("subnet_prefix", "subnet-prefix", Option::hex);
        carry("sm_priority", "priority", option -> option.number(0, 15));
        carry("sm_key", "sm-key", Option::hex);
        carry("sa_key", "sa-key", Option::hex);
        carry("m_key", "m-key", Option::hex);
        carry("m_key_protection_level", "m-key-protection", option -> option.number(0, 3));
        carry("m_key_lease_period", "m-key-lease", option -> option.number(0, 0xFFFF) + "s");
        carry("sweep_interval", "sweep-interval", option -> option.number(0, SECONDS_A_DAY) + "s");
        carry(
                "sminfo_polling_timeout",
                "master-poll-interval",
                option -> option.number(1, SECONDS_A_DAY * 1000) + "ms");
        carry("polling_retry_number", "master-poll-retries", option -> option.number(0, 1000));
        carry("transaction_timeout", "smp-timeout", option -> option.number(1, 60_000) + "ms");
        carry("transaction_retries", "smp-retries", option -> option.number(0, TransportSettings.MAX_RETRIES));
        carry("perfmgr_sweep_time_s", "counter-interval", option -> option.number(0, SECONDS_A_DAY) + "s");
        carry("consolidate_ipv6_snm_req", "share-solicited-node-mlid", Option::isOn);
        if (file.stated("max_wire_smps")
                .filter(option -> option.number(0, Integer.MAX_VALUE) > 0)
                .isPresent()) {
            carry(
                    "max_wire_smps",
                    "smp-window",
                    option -> Math.min(option.number(1, Integer.MAX_VALUE), TransportSettings.MAX_WINDOW));
        }
        carryFile("node_name_map_name", "node-name-map", GuidFiles::readNames);
    }

    private void routing() {
        List<String> engines = file.take("routing_engine").map(this::engines).orElse(List.of());
        if (engines.isEmpty()) {
            notes.add(
                    "Routing is left to auto, where OpenSM would use minhop. A takeover keeps the routes that are sound.");
        } else {
            settings.put("engine", String.join(",", engines));
        }
        if (engines.contains("nue")) {
            int vls = file.take("nue_max_num_vls")
                    .map(option -> option.number(0, 15))
                    .orElse(1);
            if (vls > 0) {
                settings.put("max-vls", Integer.toString(vls));
            }
        }
        carry("lmc", "lmc", option -> option.number(0, 7));
        carryFile("root_guid_file", "root-guid-file", GuidFiles::readList);
        carryFile("cn_guid_file", "cn-guid-file", GuidFiles::readList);
        carryFile("io_guid_file", "io-guid-file", GuidFiles::readList);
        carryFile("lfts_file", "lfts-file", LftDump::read);
        if (engines.contains("torus-2QoS")) {
            carryFile("torus_config", "torus-config", TorusConfig::read);
        }
    }

    private List<String> engines(Option option) {
        List<String> engines = new ArrayList<>();
        for (String name : option.value().split("[,\\s]+", -1)) {
            if (EngineCatalogue.names().stream().anyMatch(name::equalsIgnoreCase)) {
                engines.add(EngineCatalogue.canonicalName(name));
            } else if (name.equalsIgnoreCase("no_fallback")) {
                unhonoured.add(option + ": when every listed engine is refused, auto routes the fabric");
            } else if (!name.isEmpty()) {
                unhonoured.add(option + ": there is no engine " + Place.quote(name));
            }
        }
        return engines;
    }

    /** A file that sets the tables but not {@code qos} belongs to an OpenSM that is started with -Q. */
    private boolean qos(boolean forced) {
        boolean inferred = !forced && file.stated("qos").isEmpty() && QosOptions.areSet(file);
        boolean wanted =
                forced || inferred || file.stated("qos").filter(Option::isOn).isPresent();
        if (inferred) {
            notes.add("The file sets QoS tables but not 'qos', so OpenSM is taken to run with -Q. If it does not,"
                    + " remove the qos settings.");
        }
        file.take("qos");
        if (wanted) {
            settings.putAll(QosOptions.settings(file));
            file.takeFile("qos_policy_file")
                    .ifPresent(policy ->
                            unhonoured.add(policy + ": QoS policy files are not read; a path has its partition's SL"));
        }
        return wanted;
    }

    private List<Partition> partitions(@Nullable Path given, boolean qos) {
        file.take("partition_config_file");
        boolean allowsBoth = file.take("allow_both_pkeys").map(Option::isOn).orElse(false);
        Path path =
                given != null ? given : file.takeFile("partition_config_file").orElse(null);
        if (path == null) {
            notes.add(
                    "No partitions.conf was found; name one with --partitions. Keys that ports hold are kept until you confirm.");
            return List.of();
        }
        PartitionFile conf = PartitionFile.read(path, ConfOptions.of(qos, allowsBoth));
        if (conf.isEmpty()) {
            notes.add(path + " has no rules, so it counts as no file, as in OpenSM, where every port is then a full"
                    + " member. No partitions are imported.");
            return List.of();
        }
        notes.add("Partitions from " + path + ": " + conf.partitions().size() + ".");
        conf.warnings().forEach(warning -> notes.add("Warning: " + warning + (warning.endsWith("?") ? "" : ".")));
        return conf.partitions();
    }

    /** The cache belongs to this machine's OpenSM, and so not to a copy of another's options. */
    private static Optional<Path> usualLidFile(Path conf) {
        return Optional.of(conf.resolveSibling("guid2lid"))
                .filter(Files::exists)
                .or(() -> Optional.of(Path.of("/var/cache/opensm/guid2lid"))
                        .filter(cache -> conf.toAbsolutePath().startsWith("/etc") && Files.exists(cache)));
    }

    private Map<Guid, Lid> lids(Optional<Path> path) {
        Map<Guid, Lid> lids = path.map(GuidFiles::readLids).orElse(Map.of());
        notes.add(
                path.map(found -> "LIDs from " + found + ": " + lids.size() + ".")
                        .orElse(
                                "No guid2lid was found; name one with --guid2lid. Ports that are up keep their LIDs without it."));
        return lids;
    }

    private void leftovers() {
        ALWAYS_ON.forEach(
                name -> file.take(name).filter(Option::isOn).ifPresent(option -> notes.add(name + " is always on.")));
        if (file.rest().stream().noneMatch(option -> option.name().equals("prefix_routes_file"))) {
            file.takeFile("prefix_routes_file")
                    .ifPresent(routes -> unhonoured.add(routes + ": paths to other subnets are not served"));
        }
        file.rest().forEach(option -> unhonoured.add(option + ": " + Reasons.of(option)));
    }

    private void carry(String option, String setting, Function<Option, Object> value) {
        file.take(option)
                .ifPresent(found -> settings.put(setting, value.apply(found).toString()));
    }

    /** The file stays where it is, and is read now so that a fault in it shows before the manager starts. */
    private void carryFile(String option, String setting, Consumer<Path> reader) {
        file.takeFile(option).ifPresent(path -> {
            reader.accept(path);
            settings.put(setting, path.normalize().toString());
        });
    }
}
