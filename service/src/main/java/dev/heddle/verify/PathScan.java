package dev.heddle.verify;

import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.forwarding.LaneMap;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.topology.SwitchGraph;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Finds the turns of a routing by following its paths lane by lane. A path is followed only until it meets an earlier
 * one to the same destination on the same SL and lane, so the cost is by table entry and not by pair.
 */
final class PathScan {
    private static final int KNOWN = 1 << 16;

    private final UnicastTables tables;
    private final SwitchGraph graph;
    private final Destinations destinations;
    private final Scope scope;
    private final Pieces pieces;
    private final LaneUse laneUse;
    private final Dependencies dependencies;

    /** By channel and SL, filled on demand. Threads that race to fill a place write the same value. */
    private final int[] firstLanes;

    private PathScan(UnicastTables tables, Scope scope, Pieces pieces, LaneUse laneUse, Dependencies dependencies) {
        this.tables = tables;
        this.scope = scope;
        this.pieces = pieces;
        this.laneUse = laneUse;
        this.dependencies = dependencies;
        graph = tables.graph();
        destinations = tables.destinations();
        firstLanes = new int[graph.channelCount() * LaneMap.SERVICE_LEVELS];
    }

    static void markTurns(
            UnicastTables tables, Scope scope, Pieces pieces, LaneUse laneUse, Dependencies dependencies) {
        IntStream.range(0, tables.graph().switchCount())
                .parallel()
                .forEach(new PathScan(tables, scope, pieces, laneUse, dependencies)::scanTowards);
    }

    private void scanTowards(int last) {
        int first = scope == Scope.ALL_PORTS ? destinations.ofSwitch(last) : destinations.firstAdapter(last);
        if (first == destinations.end(last)) {
            return;
        }
        int switches = graph.switchCount();
        int[] levels = new int[switches];
        Arrays.setAll(levels, sw -> serviceLevels(sw, last));
        int highest = Integer.SIZE
                - Integer.numberOfLeadingZeros(Arrays.stream(levels).max().orElse(0));
        short[] followed = new short[switches * highest];
        int[] out = new int[switches];
        for (int destination = first; destination < destinations.end(last); destination++) {
            Arrays.fill(followed, (short) 0);
            for (int sw = 0; sw < switches; sw++) {
                out[sw] = tables.channel(sw, destination);
            }
            for (int sw = 0; sw < switches; sw++) {
                for (int bits = out[sw] == SwitchGraph.NONE ? 0 : levels[sw]; bits != 0; bits &= bits - 1) {
                    int level = Integer.numberOfTrailingZeros(bits);
                    for (int lanes = firstLanes(out[sw], level); lanes != 0; lanes &= lanes - 1) {
                        follow(sw, Integer.numberOfTrailingZeros(lanes), level, out, followed);
                    }
                }
            }
        }
    }

    /** A bit for each SL on which the switch's end ports send to those of the last switch: their own, and to answer. */
    private int serviceLevels(int sw, int last) {
        int othersNeeded = sw == last ? 2 : 1;
        if (pieces.of(sw) != pieces.of(last)
                || (scope == Scope.ADAPTERS && destinations.adapterCount(sw) < othersNeeded)) {
            return 0;
        }
        return 1 << laneUse.lanes().serviceLevel(sw, last)
                | 1 << laneUse.lanes().serviceLevel(last, sw);
    }

    private int firstLanes(int channel, int level) {
        int place = level * graph.channelCount() + channel;
        int lanes = firstLanes[place];
        if (lanes == 0) {
            lanes = KNOWN | laneUse.firstLanes(channel, level, scope);
            firstLanes[place] = lanes;
        }
        return lanes & ~KNOWN;
    }

    /** @param followed by SL and switch, a bit for each lane on which the rest of the way has been followed */
    private void follow(int source, int firstLane, int level, int[] out, short[] followed) {
        int sw = source;
        int lane = firstLane;
        while ((followed[level * out.length + sw] & 1 << lane) == 0) {
            followed[level * out.length + sw] |= (short) (1 << lane);
            int channel = out[sw];
            sw = graph.target(channel);
            int nextLane = out[sw] == SwitchGraph.NONE
                    ? LaneUse.DROPPED
                    : laneUse.lane(graph.targetPort(channel), out[sw], level);
            if (nextLane == LaneUse.DROPPED) {
                return;
            }
            dependencies.add(dependencies.buffer(channel, lane), dependencies.buffer(out[sw], nextLane));
            lane = nextLane;
        }
    }
}
