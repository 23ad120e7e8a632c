package dev.heddle.verify;

import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.forwarding.LaneMap;
import dev.heddle.model.forwarding.Lanes;
import dev.heddle.model.topology.SwitchGraph;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** Maps traffic to lanes as the switches will, and notes the lanes that do not run. Threads may share it. */
final class LaneUse {
    static final int DROPPED = -1;

    private final Destinations destinations;
    private final SwitchGraph graph;
    private final Lanes lanes;
    private final byte[] running;
    private final AtomicInteger used = new AtomicInteger();
    private final Map<Finding.Channel, Finding.MissingLane> missing = new ConcurrentHashMap<>();

    LaneUse(Destinations destinations, Lanes lanes) {
        this(destinations, lanes, runningLanes(destinations.graph(), lanes));
    }

    private LaneUse(Destinations destinations, Lanes lanes, byte[] running) {
        this.destinations = destinations;
        this.lanes = lanes;
        this.running = running;
        graph = destinations.graph();
    }

    private static byte[] runningLanes(SwitchGraph graph, Lanes lanes) {
        byte[] running = new byte[graph.channelCount()];
        for (int channel = 0; channel < running.length; channel++) {
            running[channel] = (byte)
                    (lanes.isSingle()
                            ? 1
                            : Math.min(
                                    lanes.count(),
                                    Math.min(graph.virtualLanes(channel), graph.virtualLanes(graph.reverse(channel)))));
        }
        return running;
    }

    /** The same map, with nothing noted yet. */
    LaneUse fresh() {
        return new LaneUse(destinations, lanes, running);
    }

    Lanes lanes() {
        return lanes;
    }

    boolean ignoresPorts() {
        return lanes.map() instanceof LaneMap.ByServiceLevel;
    }

    /** The lane on which a packet that came by this port takes the channel, or {@link #DROPPED}. */
    int lane(int inPort, int channel, int serviceLevel) {
        int lane = lanes.map().lane(graph.source(channel), inPort, graph.port(channel), serviceLevel);
        if (lane < 0 || lane >= running[channel]) {
            noteMissing(channel, lane, serviceLevel);
            return DROPPED;
        }
        if ((used.getPlain() & 1 << lane) == 0) {
            used.accumulateAndGet(1 << lane, (a, b) -> a | b);
        }
        return lane;
    }

    /** A bit for each lane on which the end ports of the channel's own switch enter it. */
    int firstLanes(int channel, int serviceLevel, Scope scope) {
        int sw = graph.source(channel);
        int first = scope == Scope.ALL_PORTS ? destinations.ofSwitch(sw) : destinations.firstAdapter(sw);
        int end = ignoresPorts() ? Math.min(first + 1, destinations.end(sw)) : destinations.end(sw);
        int bits = 0;
        for (int source = first; source < end; source++) {
            int lane = lane(destinations.portOf(source), channel, serviceLevel);
            bits |= lane == DROPPED ? 0 : 1 << lane;
        }
        return bits;
    }

    private void noteMissing(int channel, int lane, int serviceLevel) {
        Finding.Channel where =
                new Finding.Channel(graph.sourcePort(channel), graph.sourcePort(graph.reverse(channel)), lane);
        missing.merge(
                where,
                new Finding.MissingLane(where, serviceLevel, running[channel]),
                (a, b) -> a.serviceLevel() <= b.serviceLevel() ? a : b);
    }

    int lanesUsed() {
        return Math.max(1, Integer.bitCount(used.get()));
    }

    List<Finding.MissingLane> missing() {
        return missing.values().stream()
                .sorted(Comparator.comparing(
                        Finding.MissingLane::channel,
                        Comparator.comparing(Finding.Channel::from).thenComparingInt(Finding.Channel::lane)))
                .toList();
    }
}
