package dev.heddle.verify;

import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.forwarding.SlToVlMap;
import dev.heddle.model.forwarding.VlAssignment;
import dev.heddle.model.topology.SwitchGraph;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** Maps traffic to VLs as the switches will, and notes the VLs that do not run. Threads may share it. */
final class VlUse {
    static final int DROPPED = -1;

    private final Destinations destinations;
    private final SwitchGraph graph;
    private final VlAssignment vls;
    private final byte[] running;
    private final AtomicInteger used = new AtomicInteger();
    private final Map<Finding.Channel, Finding.MissingVl> missing = new ConcurrentHashMap<>();

    VlUse(Destinations destinations, VlAssignment vls) {
        this(destinations, vls, runningVls(destinations.graph(), vls));
    }

    private VlUse(Destinations destinations, VlAssignment vls, byte[] running) {
        this.destinations = destinations;
        this.vls = vls;
        this.running = running;
        graph = destinations.graph();
    }

    private static byte[] runningVls(SwitchGraph graph, VlAssignment vls) {
        byte[] running = new byte[graph.channelCount()];
        for (int channel = 0; channel < running.length; channel++) {
            running[channel] = (byte)
                    (vls.isSingle()
                            ? 1
                            : Math.min(
                                    vls.count(),
                                    Math.min(graph.virtualLanes(channel), graph.virtualLanes(graph.reverse(channel)))));
        }
        return running;
    }

    /** The same map, with nothing noted yet. */
    VlUse fresh() {
        return new VlUse(destinations, vls, running);
    }

    VlAssignment vls() {
        return vls;
    }

    boolean ignoresPorts() {
        return vls.map() instanceof SlToVlMap.ByServiceLevel;
    }

    /** The VL on which a packet that came by this port takes the channel, or {@link #DROPPED}. */
    int vl(int inPort, int channel, int serviceLevel) {
        int vl = vls.map().vl(graph.source(channel), inPort, graph.port(channel), serviceLevel);
        if (vl < 0 || vl >= running[channel]) {
            noteMissing(channel, vl, serviceLevel);
            return DROPPED;
        }
        if ((used.getPlain() & 1 << vl) == 0) {
            used.accumulateAndGet(1 << vl, (a, b) -> a | b);
        }
        return vl;
    }

    /** A bit for each VL on which the end ports of the channel's own switch enter it. */
    int firstVls(int channel, int serviceLevel, Scope scope) {
        int sw = graph.source(channel);
        int first = scope == Scope.ALL_PORTS ? destinations.ofSwitch(sw) : destinations.firstAdapter(sw);
        int end = ignoresPorts() ? Math.min(first + 1, destinations.end(sw)) : destinations.end(sw);
        int bits = 0;
        for (int source = first; source < end; source++) {
            int vl = vl(destinations.portOf(source), channel, serviceLevel);
            bits |= vl == DROPPED ? 0 : 1 << vl;
        }
        return bits;
    }

    private void noteMissing(int channel, int vl, int serviceLevel) {
        Finding.Channel where =
                new Finding.Channel(graph.sourcePort(channel), graph.sourcePort(graph.reverse(channel)), vl);
        missing.merge(
                where,
                new Finding.MissingVl(where, serviceLevel, running[channel]),
                (a, b) -> a.serviceLevel() <= b.serviceLevel() ? a : b);
    }

    int vlsUsed() {
        return Math.max(1, Integer.bitCount(used.get()));
    }

    List<Finding.MissingVl> missing() {
        return missing.values().stream()
                .sorted(Comparator.comparing(
                        Finding.MissingVl::channel,
                        Comparator.comparing(Finding.Channel::from).thenComparingInt(Finding.Channel::vl)))
                .toList();
    }
}
