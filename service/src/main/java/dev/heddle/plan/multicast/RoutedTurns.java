package dev.heddle.plan.multicast;

import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.forwarding.SlToVlMap;
import dev.heddle.model.forwarding.SpanningTree;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.forwarding.VlAssignment;
import dev.heddle.model.topology.HopMatrix;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.plan.routing.Routing;
import dev.heddle.plan.routing.TurnGraph;
import dev.heddle.plan.routing.completion.Forest;
import dev.heddle.plan.routing.usage.TurnCounts;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Gathers the turns that a routing takes: those of its paths, on the SLs of both directions, and of its flood tree. */
final class RoutedTurns {
    private final UnicastTables tables;
    private final SwitchGraph graph;
    private final Destinations destinations;
    private final HopMatrix hops;
    private final VlAssignment vls;
    private final TurnGraph turns;

    /** By SL and channel, a bit for each VL on which its own switch's end ports enter it; 0 until needed. */
    private final int[][] firstVls;

    private RoutedTurns(Routing routing, HopMatrix hops) {
        this.hops = hops;
        tables = routing.tables();
        graph = tables.graph();
        destinations = tables.destinations();
        vls = routing.vls();
        turns = new TurnGraph(graph, vls.count());
        firstVls = new int[SlToVlMap.SERVICE_LEVELS][graph.channelCount()];
    }

    static TurnGraph onOneVl(Routing routing, TurnCounts counts) {
        TurnGraph turns = counts.turns();
        Forest.of(routing.floodTree()).forEachTurn(turns::addUnchecked);
        return turns;
    }

    /** A path may change VL at any switch, so each is followed through the VL map. */
    static TurnGraph onVls(Routing routing, HopMatrix hops) {
        RoutedTurns routed = new RoutedTurns(routing, hops);
        IntStream.range(0, routed.graph.switchCount()).forEach(routed::addPathsTo);
        routed.addFloodTree(routing.floodTree());
        return routed.turns;
    }

    private void addPathsTo(int last) {
        int switches = graph.switchCount();
        int[] vlsSeen = new int[SlToVlMap.SERVICE_LEVELS * switches];
        for (int destination = destinations.ofSwitch(last); destination < destinations.end(last); destination++) {
            Arrays.fill(vlsSeen, 0);
            for (int sw = 0; sw < switches; sw++) {
                if (sw != last && hops.connected(last, sw)) {
                    addPath(sw, destination, vls.serviceLevel(sw, last), vlsSeen);
                    addPath(sw, destination, vls.serviceLevel(last, sw), vlsSeen);
                }
            }
        }
    }

    /** Goes as far as the first switch that has already sent on these VLs, for this destination and SL. */
    private void addPath(int source, int destination, int level, int[] vlsSeen) {
        int in = tables.channel(source, destination);
        int inVls = in == SwitchGraph.NONE ? 0 : firstVls(in, level);
        while (inVls != 0) {
            int place = level * graph.switchCount() + graph.source(in);
            int unseen = inVls & ~vlsSeen[place];
            vlsSeen[place] |= unseen;
            int out = unseen == 0 ? SwitchGraph.NONE : tables.channel(graph.target(in), destination);
            inVls = out == SwitchGraph.NONE ? 0 : 1 << addTurn(in, unseen, out, level);
            in = out;
        }
    }

    private void addFloodTree(SpanningTree tree) {
        int level = VlAssignment.MULTICAST_SERVICE_LEVEL;
        int[][] channelsOut = new int[graph.switchCount()][];
        Arrays.setAll(
                channelsOut,
                sw -> IntStream.range(graph.firstChannel(sw), graph.endChannel(sw))
                        .filter(tree::contains)
                        .toArray());
        for (int[] channels : channelsOut) {
            for (int in : channels) {
                int inVls = firstVls(in, level);
                for (int back : channels) {
                    inVls |= back == in ? 0 : 1 << vl(graph.port(back), in, level);
                }
                for (int out : channelsOut[graph.target(in)]) {
                    if (out != graph.reverse(in)) {
                        addTurn(in, inVls, out, level);
                    }
                }
            }
        }
    }

    /** Returns the VL on which the packets go on. */
    private int addTurn(int in, int inVls, int out, int level) {
        int outVl = vl(graph.targetPort(in), out, level);
        for (int rest = inVls; rest != 0; rest &= rest - 1) {
            turns.addUnchecked(turns.vertex(in, Integer.numberOfTrailingZeros(rest)), turns.vertex(out, outVl));
        }
        return outVl;
    }

    private int firstVls(int channel, int level) {
        if (firstVls[level][channel] == 0) {
            int sw = graph.source(channel);
            for (int sender = destinations.ofSwitch(sw); sender < destinations.end(sw); sender++) {
                firstVls[level][channel] |= 1 << vl(destinations.portOf(sender), channel, level);
            }
        }
        return firstVls[level][channel];
    }

    private int vl(int inPort, int channel, int level) {
        return vls.map().vl(graph.source(channel), inPort, graph.port(channel), level);
    }
}
