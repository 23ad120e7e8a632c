package dev.heddle.plan.multicast;

import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.forwarding.LaneMap;
import dev.heddle.model.forwarding.Lanes;
import dev.heddle.model.forwarding.SpanningTree;
import dev.heddle.model.forwarding.UnicastTables;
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
    private final Lanes lanes;
    private final TurnGraph turns;

    /** By SL and channel, a bit for each lane on which its own switch's end ports enter it; 0 until needed. */
    private final int[][] firstLanes;

    private RoutedTurns(Routing routing, HopMatrix hops) {
        this.hops = hops;
        tables = routing.tables();
        graph = tables.graph();
        destinations = tables.destinations();
        lanes = routing.lanes();
        turns = new TurnGraph(graph, lanes.count());
        firstLanes = new int[LaneMap.SERVICE_LEVELS][graph.channelCount()];
    }

    static TurnGraph onOneLane(Routing routing, TurnCounts counts) {
        TurnGraph turns = counts.turns();
        Forest.of(routing.floodTree()).forEachTurn(turns::addUnchecked);
        return turns;
    }

    /** A path may change lane at any switch, so each is followed through the lane map. */
    static TurnGraph onLanes(Routing routing, HopMatrix hops) {
        RoutedTurns routed = new RoutedTurns(routing, hops);
        IntStream.range(0, routed.graph.switchCount()).forEach(routed::addPathsTo);
        routed.addFloodTree(routing.floodTree());
        return routed.turns;
    }

    private void addPathsTo(int last) {
        int switches = graph.switchCount();
        int[] lanesSeen = new int[LaneMap.SERVICE_LEVELS * switches];
        for (int destination = destinations.ofSwitch(last); destination < destinations.end(last); destination++) {
            Arrays.fill(lanesSeen, 0);
            for (int sw = 0; sw < switches; sw++) {
                if (sw != last && hops.connected(last, sw)) {
                    addPath(sw, destination, lanes.serviceLevel(sw, last), lanesSeen);
                    addPath(sw, destination, lanes.serviceLevel(last, sw), lanesSeen);
                }
            }
        }
    }

    /** Goes as far as the first switch that has already sent on these lanes, for this destination and SL. */
    private void addPath(int source, int destination, int level, int[] lanesSeen) {
        int in = tables.channel(source, destination);
        int inLanes = in == SwitchGraph.NONE ? 0 : firstLanes(in, level);
        while (inLanes != 0) {
            int place = level * graph.switchCount() + graph.source(in);
            int unseen = inLanes & ~lanesSeen[place];
            lanesSeen[place] |= unseen;
            int out = unseen == 0 ? SwitchGraph.NONE : tables.channel(graph.target(in), destination);
            inLanes = out == SwitchGraph.NONE ? 0 : 1 << addTurn(in, unseen, out, level);
            in = out;
        }
    }

    private void addFloodTree(SpanningTree tree) {
        int level = Lanes.MULTICAST_SERVICE_LEVEL;
        int[][] channelsOut = new int[graph.switchCount()][];
        Arrays.setAll(
                channelsOut,
                sw -> IntStream.range(graph.firstChannel(sw), graph.endChannel(sw))
                        .filter(tree::contains)
                        .toArray());
        for (int[] channels : channelsOut) {
            for (int in : channels) {
                int inLanes = firstLanes(in, level);
                for (int back : channels) {
                    inLanes |= back == in ? 0 : 1 << lane(graph.port(back), in, level);
                }
                for (int out : channelsOut[graph.target(in)]) {
                    if (out != graph.reverse(in)) {
                        addTurn(in, inLanes, out, level);
                    }
                }
            }
        }
    }

    /** Returns the lane on which the packets go on. */
    private int addTurn(int in, int inLanes, int out, int level) {
        int outLane = lane(graph.targetPort(in), out, level);
        for (int rest = inLanes; rest != 0; rest &= rest - 1) {
            turns.addUnchecked(turns.vertex(in, Integer.numberOfTrailingZeros(rest)), turns.vertex(out, outLane));
        }
        return outLane;
    }

    private int firstLanes(int channel, int level) {
        if (firstLanes[level][channel] == 0) {
            int sw = graph.source(channel);
            for (int sender = destinations.ofSwitch(sw); sender < destinations.end(sw); sender++) {
                firstLanes[level][channel] |= 1 << lane(destinations.portOf(sender), channel, level);
            }
        }
        return firstLanes[level][channel];
    }

    private int lane(int inPort, int channel, int level) {
        return lanes.map().lane(graph.source(channel), inPort, graph.port(channel), level);
    }
}
