package dev.heddle.plan.routing.usage;

import static dev.heddle.model.topology.SwitchGraph.NONE;

import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.forwarding.SlToVlMap;
import dev.heddle.model.forwarding.SpanningTree;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.forwarding.VlAssignment;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.plan.routing.TurnGraph;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The turns that tables take, with every switch as a source and on the SLs of both directions. */
public final class UsedTurns {
    private final UnicastTables tables;
    private final VlAssignment vls;

    /** Null on several VLs, where a turn depends on the path's source, so that each path must be followed. */
    private final @Nullable TurnCounts counts;

    private UsedTurns(UnicastTables tables, VlAssignment vls, @Nullable TurnCounts counts) {
        this.tables = tables;
        this.vls = vls;
        this.counts = counts;
    }

    public static UsedTurns of(UnicastTables tables, VlAssignment vls) {
        return new UsedTurns(tables, vls, vls.isSingle() ? TurnCounts.of(tables) : null);
    }

    /** The turns of other tables. On one VL they cost only the paths that differ, if those are few. */
    public UsedTurns after(UnicastTables next, VlAssignment nextVls) {
        MovedPaths moved =
                counts == null ? null : MovedPaths.between(tables, next).orElse(null);
        return moved == null ? of(next, nextVls) : after(next, nextVls, moved);
    }

    UsedTurns after(UnicastTables next, VlAssignment nextVls, MovedPaths moved) {
        return counts != null && nextVls.isSingle()
                ? new UsedTurns(next, nextVls, counts.after(next, moved))
                : of(next, nextVls);
    }

    UnicastTables tables() {
        return tables;
    }

    /** A graph of the caller's own, not yet sorted. */
    public TurnGraph toGraph() {
        if (counts != null) {
            return counts.turns();
        }
        Walk walk = new Walk(new TurnGraph(tables.graph(), vls.count()));
        IntStream.range(0, tables.destinations().count()).forEach(walk::addPathsTo);
        return walk.turns;
    }

    /** The same graph with the turns of a flood along this tree, on the multicast SL. */
    public TurnGraph toGraphWith(SpanningTree floodTree) {
        Walk walk = new Walk(toGraph());
        walk.addFlood(floodTree);
        return walk.turns;
    }

    /** Follows packets through the SL2VL map, since they may change VL at any switch. A set of VLs is a bit mask. */
    private final class Walk {
        private final SwitchGraph graph = tables.graph();
        private final Destinations destinations = tables.destinations();
        private final TurnGraph turns;

        /** By SL and then channel, the VLs on which the end ports of the channel's own switch send; 0 until needed. */
        private final int[][] firstVls = new int[SlToVlMap.SERVICE_LEVELS][];

        /** By SL and then switch, the VLs on which the switch has been seen to send to the present destination. */
        private final int[] seenVls = new int[SlToVlMap.SERVICE_LEVELS * graph.switchCount()];

        Walk(TurnGraph turns) {
            this.turns = turns;
        }

        void addPathsTo(int destination) {
            int last = destinations.switchOf(destination);
            Arrays.fill(seenVls, 0);
            for (int sw = 0; sw < graph.switchCount(); sw++) {
                int first = tables.channel(sw, destination);
                if (first != NONE) {
                    int sl = vls.serviceLevel(sw, last);
                    int returnSl = vls.serviceLevel(last, sw);
                    addPath(first, destination, sl);
                    if (returnSl != sl) {
                        addPath(first, destination, returnSl);
                    }
                }
            }
        }

        /** Stops at the first switch that has already sent on these VLs, as the rest of the path is then known. */
        private void addPath(int first, int destination, int sl) {
            int in = first;
            int inVls = firstVls(in, sl);
            while (inVls != 0) {
                int place = sl * graph.switchCount() + graph.source(in);
                int unseen = inVls & ~seenVls[place];
                seenVls[place] |= unseen;
                int out = unseen == 0 ? NONE : tables.channel(graph.target(in), destination);
                inVls = out == NONE ? 0 : 1 << addTurn(in, unseen, out, sl);
                in = out;
            }
        }

        void addFlood(SpanningTree tree) {
            int sl = VlAssignment.MULTICAST_SERVICE_LEVEL;
            int[][] channelsOut = new int[graph.switchCount()][];
            Arrays.setAll(
                    channelsOut,
                    sw -> IntStream.range(graph.firstChannel(sw), graph.endChannel(sw))
                            .filter(tree::contains)
                            .toArray());
            for (int[] channels : channelsOut) {
                for (int in : channels) {
                    int inVls = firstVls(in, sl);
                    for (int back : channels) {
                        inVls |= back == in ? 0 : 1 << vl(graph.port(back), in, sl);
                    }
                    for (int out : channelsOut[graph.target(in)]) {
                        if (out != graph.reverse(in)) {
                            addTurn(in, inVls, out, sl);
                        }
                    }
                }
            }
        }

        /** Returns the VL on which the packets go on. */
        private int addTurn(int in, int inVls, int out, int sl) {
            int outVl = vl(graph.targetPort(in), out, sl);
            for (int rest = inVls; rest != 0; rest &= rest - 1) {
                turns.addUnchecked(turns.vertex(in, Integer.numberOfTrailingZeros(rest)), turns.vertex(out, outVl));
            }
            return outVl;
        }

        private int firstVls(int channel, int sl) {
            if (firstVls[sl] == null) {
                firstVls[sl] = new int[graph.channelCount()];
            }
            if (firstVls[sl][channel] == 0) {
                int sw = graph.source(channel);
                for (int sender = destinations.ofSwitch(sw); sender < destinations.end(sw); sender++) {
                    firstVls[sl][channel] |= 1 << vl(destinations.portOf(sender), channel, sl);
                }
            }
            return firstVls[sl][channel];
        }

        private int vl(int inPort, int channel, int sl) {
            return vls.map().vl(graph.source(channel), inPort, graph.port(channel), sl);
        }
    }
}
