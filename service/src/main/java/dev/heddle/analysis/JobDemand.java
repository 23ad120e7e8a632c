package dev.heddle.analysis;

import static dev.heddle.model.forwarding.Destinations.NONE;

import dev.heddle.ib.Guid;
import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.traffic.Collective;
import dev.heddle.model.traffic.Traffic;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * A job's traffic in the terms of forwarding tables, which know a flow only by its first switch and its destination.
 * Ports that are absent send and receive nothing.
 *
 * @param ports how many of the job's ports are present
 */
public record JobDemand(List<Inflow> inflows, int ports) {
    /**
     * What is sent to one base LID. The arrays may be shared, and may name the destination's own switch.
     *
     * @param sources switches, ascending
     * @param gbps by place among the sources
     */
    public record Inflow(int destination, int[] sources, double[] gbps) {}

    public static JobDemand of(Traffic traffic, Destinations destinations) {
        Map<Guid, Integer> present = new HashMap<>();
        for (Guid port : traffic.ports()) {
            int destination = destinations.indexOf(port);
            if (destination != NONE && !destinations.isSwitch(destination)) {
                present.put(port, destination);
            }
        }
        List<Inflow> inflows = new ArrayList<>();
        if (traffic instanceof Collective collective && collective.pattern() == Collective.Pattern.ALL_TO_ALL) {
            collective.rails().forEach(rail -> addAllToAll(rail, present, destinations, inflows));
        } else {
            addFlows(traffic, present, destinations, inflows);
        }
        return new JobDemand(inflows, present.size());
    }

    private static void addFlows(
            Traffic traffic, Map<Guid, Integer> present, Destinations destinations, List<Inflow> inflows) {
        SortedMap<Integer, SortedMap<Integer, Double>> byDestination = new TreeMap<>();
        traffic.forEachFlow((from, to, share) -> {
            int source = present.getOrDefault(from, NONE);
            int destination = present.getOrDefault(to, NONE);
            if (source != NONE && destination != NONE) {
                double gbps = share * Math.min(lineRate(destinations, source), lineRate(destinations, destination));
                byDestination
                        .computeIfAbsent(destination, key -> new TreeMap<>())
                        .merge(destinations.switchOf(source), gbps, Double::sum);
            }
        });
        byDestination.forEach((destination, bySwitch) -> inflows.add(inflow(destination, bySwitch)));
    }

    /** All ports of one rate are sent the same, so the cost is by port and not by pair. */
    private static void addAllToAll(
            List<Guid> rail, Map<Guid, Integer> present, Destinations destinations, List<Inflow> inflows) {
        int[] ports = rail.stream()
                .mapToInt(port -> present.getOrDefault(port, NONE))
                .filter(port -> port != NONE)
                .toArray();
        Map<Double, Inflow> byRate = new HashMap<>();
        for (int i = 0; i < ports.length && ports.length > 1; i++) {
            Inflow like = byRate.computeIfAbsent(lineRate(destinations, ports[i]), rate -> {
                SortedMap<Integer, Double> bySwitch = new TreeMap<>();
                for (int source : ports) {
                    double gbps = Math.min(rate, lineRate(destinations, source)) / (rail.size() - 1);
                    bySwitch.merge(destinations.switchOf(source), gbps, Double::sum);
                }
                return inflow(NONE, bySwitch);
            });
            inflows.add(new Inflow(ports[i], like.sources, like.gbps));
        }
    }

    private static Inflow inflow(int destination, SortedMap<Integer, Double> bySwitch) {
        return new Inflow(
                destination,
                bySwitch.keySet().stream().mapToInt(Integer::intValue).toArray(),
                bySwitch.values().stream().mapToDouble(Double::doubleValue).toArray());
    }

    private static double lineRate(Destinations destinations, int adapter) {
        return destinations.endPort(adapter).port().dataGbps();
    }
}
