package dev.heddle.app.opensm;

import dev.heddle.policy.qos.QosText;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** OpenSM's {@code qos_*} options as Heddle's settings. */
final class QosOptions {
    private record Kind(String prefix, String name) {}

    private static final List<Kind> KINDS = List.of(
            new Kind("qos_", "all"),
            new Kind("qos_ca_", "adapters"),
            new Kind("qos_swe_", "switches"),
            new Kind("qos_rtr_", "routers"));
    private static final List<String> TABLES = List.of("sl2vl", "vlarb_high", "vlarb_low", "high_limit");

    private QosOptions() {}

    static boolean areSet(OptionFile file) {
        return file.rest().stream()
                .anyMatch(option -> KINDS.stream()
                        .anyMatch(kind ->
                                TABLES.stream().anyMatch(table -> option.name().equals(kind.prefix + table))));
    }

    /** What the file leaves out gets the value that OpenSM's manual gives, since Heddle's own defaults differ. */
    static Map<String, String> settings(OptionFile file) {
        Map<String, String> settings = new LinkedHashMap<>();
        settings.put("qos.all.sl2vl", "0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,7");
        settings.put("qos.all.vlarb-high", turns(4, 0));
        settings.put("qos.all.vlarb-low", turns(0, 4));
        settings.put("qos.all.high-limit", "0");
        for (Kind kind : KINDS) {
            for (String table : TABLES) {
                Optional<Option> option = file.take(kind.prefix + table);
                option.ifPresent(
                        set -> settings.put("qos." + kind.name + "." + table.replace('_', '-'), checked(table, set)));
            }
        }
        return settings;
    }

    private static String turns(int firstWeight, int otherWeight) {
        return IntStream.range(0, 15)
                .mapToObj(vl -> vl + ":" + (vl == 0 ? firstWeight : otherWeight))
                .collect(Collectors.joining(","));
    }

    private static String checked(String table, Option option) {
        if (table.equals("high_limit")) {
            return Integer.toString(option.number(0, 0xFF));
        }
        try {
            return table.equals("sl2vl")
                    ? QosText.slToVl(option.value()).stream()
                            .map(String::valueOf)
                            .collect(Collectors.joining(","))
                    : QosText.arbitration(option.value()).stream()
                            .map(turn -> turn.vl() + ":" + turn.weight())
                            .collect(Collectors.joining(","));
        } catch (IllegalArgumentException e) {
            throw option.place().error(option.name() + ": " + e.getMessage());
        }
    }
}
