package dev.heddle.format.export;

import com.google.common.collect.Lists;
import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.forwarding.VlAssignment;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Writes path SLs as OpenSM's {@code qos-policy.conf}, since its file engine knows none. An SL depends on the switches at
 * a path's ends, so each switch and its adapters are a port group, with one rule for each SL above 0.
 */
public final class PathSlPolicy {
    /** OpenSM joins the lists of repeated lines. */
    private static final int PER_LINE = 8;

    private PathSlPolicy() {}

    public static void write(Destinations destinations, VlAssignment vls, Appendable out) throws IOException {
        int switches = destinations.graph().switchCount();
        out.append("port-groups\n");
        for (int sw = 0; sw < switches; sw++) {
            out.append("    port-group\n        name: " + group(sw) + "\n");
            list(
                    "port-guid",
                    IntStream.range(destinations.ofSwitch(sw), destinations.end(sw))
                            .filter(destination -> destinations.lidOffset(destination) == 0)
                            .mapToObj(base -> destinations.endPort(base).guid().toString())
                            .toList(),
                    out);
            out.append("    end-port-group\n");
        }
        out.append("end-port-groups\n\nqos-levels\n");
        for (int sl = 0; sl < vls.count(); sl++) {
            out.append("    qos-level\n        name: " + level(sl) + "\n        sl: " + sl + "\n    end-qos-level\n");
        }
        out.append("end-qos-levels\n\nqos-match-rules\n");
        for (int sw = 0; sw < switches; sw++) {
            writeRules(sw, switches, vls, out);
        }
        out.append("end-qos-match-rules\n");
    }

    private static void writeRules(int from, int switches, VlAssignment vls, Appendable out) throws IOException {
        Map<Integer, List<String>> groupsBySl = IntStream.range(0, switches)
                .boxed()
                .collect(Collectors.groupingBy(
                        to -> vls.serviceLevel(from, to) % vls.count(),
                        TreeMap::new,
                        Collectors.mapping(PathSlPolicy::group, Collectors.toList())));
        groupsBySl.remove(0);
        for (Map.Entry<Integer, List<String>> rule : groupsBySl.entrySet()) {
            out.append("    qos-match-rule\n        source: " + group(from) + "\n");
            list("destination", rule.getValue(), out);
            out.append("        qos-level-name: " + level(rule.getKey()) + "\n    end-qos-match-rule\n");
        }
    }

    private static void list(String field, List<String> items, Appendable out) throws IOException {
        for (List<String> line : Lists.partition(items, PER_LINE)) {
            out.append("        " + field + ": " + String.join(", ", line) + "\n");
        }
    }

    private static String group(int sw) {
        return "switch" + sw;
    }

    private static String level(int sl) {
        return sl == 0 ? "default" : "level" + sl;
    }
}
