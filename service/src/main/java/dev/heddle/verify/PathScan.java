package dev.heddle.verify;

import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.forwarding.SlToVlMap;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.topology.SwitchGraph;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Finds the turns of a routing by following its paths VL by VL. A path is followed only until it meets an earlier
 * one to the same destination on the same SL and VL, so the cost is by table entry and not by pair.
 */
final class PathScan {
    private static final int KNOWN = 1 << 16;

    private final UnicastTables tables;
    private final SwitchGraph graph;
    private final Destinations destinations;
    private final Scope scope;
    private final ConnectedComponents components;
    private final VlUse vlUse;
    private final Dependencies dependencies;
    private final int qosBit;

    /** By channel and SL, filled on demand. Threads that race to fill a place write the same value. */
    private final int[] firstVls;

    private PathScan(
            UnicastTables tables,
            Scope scope,
            ConnectedComponents components,
            VlUse vlUse,
            Dependencies dependencies,
            int qosBit) {
        this.tables = tables;
        this.scope = scope;
        this.components = components;
        this.vlUse = vlUse;
        this.dependencies = dependencies;
        this.qosBit = qosBit;
        graph = tables.graph();
        destinations = tables.destinations();
        firstVls = new int[graph.channelCount() * SlToVlMap.SERVICE_LEVELS];
    }

    static void markTurns(
            UnicastTables tables,
            Scope scope,
            ConnectedComponents components,
            VlUse vlUse,
            Dependencies dependencies,
            int qosBit) {
        IntStream.range(0, tables.graph().switchCount())
                .parallel()
                .forEach(new PathScan(tables, scope, components, vlUse, dependencies, qosBit)::scanTowards);
    }

    private void scanTowards(int last) {
        int first = scope == Scope.ALL_PORTS ? destinations.ofSwitch(last) : destinations.firstAdapter(last);
        if (first == destinations.end(last)) {
            return;
        }
        int switches = graph.switchCount();
        int[] sls = new int[switches];
        Arrays.setAll(sls, sw -> serviceLevels(sw, last));
        int highest = Integer.SIZE
                - Integer.numberOfLeadingZeros(Arrays.stream(sls).max().orElse(0));
        short[] followed = new short[switches * highest];
        int[] out = new int[switches];
        for (int destination = first; destination < destinations.end(last); destination++) {
            Arrays.fill(followed, (short) 0);
            for (int sw = 0; sw < switches; sw++) {
                out[sw] = tables.channel(sw, destination);
            }
            for (int sw = 0; sw < switches; sw++) {
                for (int bits = out[sw] == SwitchGraph.NONE ? 0 : sls[sw]; bits != 0; bits &= bits - 1) {
                    int sl = Integer.numberOfTrailingZeros(bits);
                    for (int vls = firstVls(out[sw], sl); vls != 0; vls &= vls - 1) {
                        follow(sw, Integer.numberOfTrailingZeros(vls), sl, out, followed);
                    }
                }
            }
        }
    }

    /** A bit for each SL on which the switch's end ports send to those of the last switch: their own, and to answer. */
    private int serviceLevels(int sw, int last) {
        int othersNeeded = sw == last ? 2 : 1;
        if (components.of(sw) != components.of(last)
                || (scope == Scope.ADAPTERS && destinations.adapterCount(sw) < othersNeeded)) {
            return 0;
        }
        int own = vlUse.vls().serviceLevel(sw, last);
        int answering = vlUse.vls().serviceLevel(last, sw);
        return 1 << own | 1 << answering | 1 << (own | qosBit) | 1 << (answering | qosBit);
    }

    private int firstVls(int channel, int sl) {
        int place = sl * graph.channelCount() + channel;
        int vls = firstVls[place];
        if (vls == 0) {
            vls = KNOWN | vlUse.firstVls(channel, sl, scope);
            firstVls[place] = vls;
        }
        return vls & ~KNOWN;
    }

    /** @param followed by SL and switch, a bit for each VL on which the rest of the way has been followed */
    private void follow(int source, int firstVl, int sl, int[] out, short[] followed) {
        int sw = source;
        int vl = firstVl;
        while ((followed[sl * out.length + sw] & 1 << vl) == 0) {
            followed[sl * out.length + sw] |= (short) (1 << vl);
            int channel = out[sw];
            sw = graph.target(channel);
            int nextVl = out[sw] == SwitchGraph.NONE ? VlUse.DROPPED : vlUse.vl(graph.targetPort(channel), out[sw], sl);
            if (nextVl == VlUse.DROPPED) {
                return;
            }
            dependencies.add(dependencies.buffer(channel, vl), dependencies.buffer(out[sw], nextVl));
            vl = nextVl;
        }
    }
}
