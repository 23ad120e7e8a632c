package dev.heddle.plan.job;

import static dev.heddle.model.topology.SwitchGraph.NONE;

import dev.heddle.analysis.JobDemand;
import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.model.traffic.Traffic;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;

/** The paths that flows had in earlier tables, in the terms of a fabric that may have changed since. */
final class FormerPaths {
    static final int BROKEN = -1;

    private final UnicastTables former;
    private final Destinations destinations;
    private final SwitchGraph graph;
    private final int[] formerSwitch;
    private final BitSet gained = new BitSet();
    private final BitSet slowed = new BitSet();
    private int last;
    private int formerColumn;

    FormerPaths(UnicastTables former, Destinations destinations) {
        this.former = former;
        this.destinations = destinations;
        graph = destinations.graph();
        SwitchGraph before = former.graph();
        formerSwitch = new int[graph.switchCount()];
        Arrays.setAll(formerSwitch, sw -> before.indexOf(graph.node(sw).guid()));
        for (int channel = 0; channel < graph.channelCount(); channel++) {
            int source = formerSwitch[graph.source(channel)];
            int was = source == NONE ? NONE : before.channel(source, graph.port(channel));
            if (was == NONE || graph.gbps(channel) > before.gbps(was)) {
                gained.set(channel);
            } else if (graph.gbps(channel) < before.gbps(was)) {
                slowed.set(channel);
            }
        }
    }

    /** The channels that are new, or faster. */
    BitSet gained() {
        return gained;
    }

    boolean isSlowed(int channel) {
        return slowed.get(channel);
    }

    /**
     * Tells which flows a job had in the earlier fabric. Those of a port that was absent then have no path of their own.
     *
     * @return by source switch, for the destination that this has {@linkplain #turnTo turned to}
     */
    IntPredicate flowsOf(Traffic traffic) {
        boolean allWereThere = traffic.ports().stream()
                .mapToInt(destinations::indexOf)
                .allMatch(now -> now == Destinations.NONE || formerColumn(now) != Destinations.NONE);
        if (allWereThere) {
            return source -> true;
        }
        Map<Integer, int[]> sources = new HashMap<>();
        JobDemand.of(traffic, former.destinations())
                .inflows()
                .forEach(inflow -> sources.put(inflow.destination(), inflow.sources()));
        return source -> Arrays.binarySearch(sources.getOrDefault(formerColumn, new int[0]), formerSwitch[source]) >= 0;
    }

    private int formerColumn(int destination) {
        Destinations before = former.destinations();
        int column = before.indexOf(destinations.endPort(destination).guid());
        return column != Destinations.NONE
                        && before.switchOf(column) == formerSwitch[destinations.switchOf(destination)]
                ? column
                : Destinations.NONE;
    }

    void turnTo(int destination) {
        last = destinations.switchOf(destination);
        formerColumn = formerColumn(destination);
    }

    /** Those of a source's path in the earlier fabric, as far as it went. */
    List<Integer> outPorts(int source) {
        List<Integer> ports = new ArrayList<>();
        int sw = formerColumn == Destinations.NONE ? NONE : formerSwitch[source];
        while (sw != NONE && former.channel(sw, formerColumn) != NONE && ports.size() < formerSwitch.length) {
            ports.add(former.port(sw, formerColumn));
            sw = former.graph().target(former.channel(sw, formerColumn));
        }
        return ports;
    }

    /** Fills in the channels of a source's path, and returns their count, or {@link #BROKEN}. */
    int trace(int source, int[] path) {
        int length = 0;
        for (int sw = source; sw != last; sw = graph.target(path[length++])) {
            if (formerColumn == Destinations.NONE || formerSwitch[sw] == NONE || length == path.length) {
                return BROKEN;
            }
            path[length] = graph.channel(sw, former.port(formerSwitch[sw], formerColumn));
            if (path[length] == NONE) {
                return BROKEN;
            }
        }
        return length;
    }
}
