package dev.heddle.app.opensm;

import dev.heddle.format.Place;
import dev.heddle.plan.routing.engine.EngineCatalogue;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** OpenSM's routing engines and the files that guide them, as settings. */
final class RoutingImport {
    private static final String ADAPTIVE = "Adaptive routing";
    private static final String ADAPTIVE_EFFECT =
            "Each destination has one fixed route, so flows do not avoid a busy link. Tell Heddle of jobs to route them apart";

    /** NVIDIA's adaptive engines, with the static ones for the same fabrics. {@code ftree} balances a tree better than {@code updn}. */
    private static final Map<String, List<String>> STATIC_ENGINES = Map.of(
            "ar_ftree", List.of("ftree"),
            "ar_updn", List.of("ftree", "updn"),
            "ar_dor", List.of("dor"),
            "ar_torus", List.of("torus-2QoS"),
            "ar_minhop", List.of(),
            "dfp", List.of(),
            "dfp2", List.of());

    private RoutingImport() {}

    static void carry(SettingsDraft draft) {
        if (draft.file.stated("routing_engine").isEmpty() && VendorFeatures.areNamedIn(draft.file)) {
            draft.report.lose(ADAPTIVE + " (the default of NVIDIA's manager)", ADAPTIVE_EFFECT);
        }
        List<String> engines = draft.file
                .take("routing_engine")
                .map(option -> engines(option, draft.report))
                .orElse(List.of());
        if (engines.isEmpty()) {
            draft.report.note("The engine is left to auto. A takeover keeps the routes that are sound");
        } else {
            draft.put("engine", String.join(",", engines));
        }
        if (engines.contains("nue")) {
            int vls = draft.read("nue_max_num_vls", option -> option.number(0, 15))
                    .orElse(1);
            if (vls > 0) {
                draft.put("max-vls", Integer.toString(vls));
            }
        } else {
            draft.skip("nue_max_num_vls", "Its engine is not in routing_engine");
        }
        draft.carry("lmc", Option::number);
        carryFiles(draft);
        if (engines.contains("torus-2QoS")) {
            draft.carryFile("torus_config");
        } else {
            draft.skip("torus_config", "Its engine is not in routing_engine");
        }
    }

    private static void carryFiles(SettingsDraft draft) {
        Map<String, String> groups = draft.carryFile("pgrp_policy_file", "port-groups-file", Map.of())
                .map(path -> Map.of("port-groups-file", SettingsDraft.spelling(path)))
                .orElse(Map.of());
        Stream.of("root_guid_file", "cn_guid_file", "io_guid_file")
                .forEach(option -> draft.carryFile(option, option.replace('_', '-'), groups));
        Stream.of("lfts_file", "guid_routing_order_file", "port_prof_ignore_file", "hop_weights_file")
                .forEach(draft::carryFile);
    }

    private static List<String> engines(Option option, ImportReport report) {
        Set<String> engines = new LinkedHashSet<>();
        boolean adaptive = false;
        for (Option item : option.items()) {
            String name = item.value().toLowerCase(Locale.ROOT);
            List<String> inPlace = STATIC_ENGINES.get(name);
            if (inPlace != null) {
                adaptive = true;
                engines.addAll(inPlace);
            } else if (EngineCatalogue.names().stream().anyMatch(name::equalsIgnoreCase)) {
                engines.add(EngineCatalogue.canonicalName(name));
            } else if (name.equals("no_fallback")) {
                report.warn(option + ": when every listed engine is refused, auto routes the fabric");
            } else {
                report.warn(option + ": there is no engine " + Place.quote(item.value()));
            }
        }
        if (adaptive) {
            String engine = engines.isEmpty() ? "auto" : String.join(", then ", engines);
            report.lose(ADAPTIVE, option, ADAPTIVE_EFFECT + ". The engine is now " + engine);
        }
        return List.copyOf(engines);
    }
}
