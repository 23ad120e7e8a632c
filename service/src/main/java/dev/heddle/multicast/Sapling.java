package dev.heddle.multicast;

import dev.heddle.forwarding.Destinations;
import dev.heddle.forwarding.LaneMap;
import dev.heddle.multicast.TurnLedger.Turn;
import dev.heddle.topology.SwitchGraph;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;

/**
 * A tree that is growing, branch by branch, towards its root. It holds the turns of both directions of every cable in
 * the ledger, and gives up a branch whose turns the ledger refuses.
 */
final class Sapling {
    private final Terrain terrain;
    private final SwitchGraph graph;
    private final LaneMap laneMap;
    private final TurnLedger ledger;
    private final int serviceLevel;
    private final int root;

    /** The switches that are joined to the root, each with the channel to its parent. */
    private final Map<Integer, Integer> towardsRoot = new HashMap<>();

    private final List<Integer> parentsFirst = new ArrayList<>();
    private final Map<Integer, List<Integer>> channelsOut = new HashMap<>();

    /** By channel, a bit for each lane that the group's packets may take on it. */
    private final Map<Integer, Integer> lanesOn = new HashMap<>();

    private final List<Turn> held = new ArrayList<>();
    private final Deque<Runnable> undo = new ArrayDeque<>();

    Sapling(Terrain terrain, TurnLedger ledger, int serviceLevel, int root) {
        this.terrain = terrain;
        this.ledger = ledger;
        this.serviceLevel = serviceLevel;
        this.root = root;
        graph = terrain.graph();
        laneMap = terrain.routing().lanes().map();
        join(root, SwitchGraph.NONE);
    }

    int root() {
        return root;
    }

    boolean contains(int sw) {
        return towardsRoot.containsKey(sw);
    }

    /**
     * Joins a switch to the tree, or changes nothing.
     *
     * @param choices for a switch, the channels by which a branch may go on from it, best first
     */
    boolean attach(int sw, IntFunction<int[]> choices) {
        return attach(sw, choices, new HashSet<>());
    }

    private boolean attach(int sw, IntFunction<int[]> choices, Set<Integer> tried) {
        if (contains(sw)) {
            return true;
        }
        for (int channel : choices.apply(sw)) {
            int mark = undo.size();
            if (tried.add(channel)
                    && open(channel)
                    && open(graph.reverse(channel))
                    && attach(graph.target(channel), choices, tried)) {
                join(sw, channel);
                return true;
            }
            undoTo(mark);
        }
        return false;
    }

    private void join(int sw, int channel) {
        towardsRoot.put(sw, channel);
        parentsFirst.add(sw);
    }

    /** Lets packets take the channel, from the end ports of its switch and from the tree's other cables there. */
    private boolean open(int channel) {
        int sw = graph.source(channel);
        List<Integer> others = channelsOut.computeIfAbsent(sw, key -> new ArrayList<>());
        Destinations destinations = terrain.destinations();
        int end = laneMap instanceof LaneMap.ByServiceLevel ? destinations.firstAdapter(sw) : destinations.end(sw);
        for (int sender = destinations.ofSwitch(sw); sender < end; sender++) {
            if (!use(channel, lane(destinations.portOf(sender), channel))) {
                return false;
            }
        }
        for (int other : others) {
            int in = graph.reverse(other);
            for (int lanes = lanesOn.getOrDefault(in, 0); lanes != 0; lanes &= lanes - 1) {
                if (!turn(in, Integer.numberOfTrailingZeros(lanes), channel)) {
                    return false;
                }
            }
        }
        others.add(channel);
        undo.push(() -> others.remove(others.size() - 1));
        return true;
    }

    private int lane(int inPort, int channel) {
        return laneMap.lane(graph.source(channel), inPort, graph.port(channel), serviceLevel);
    }

    /** Notes that packets take this lane of the channel, and holds the turns that they go on by. */
    private boolean use(int channel, int lane) {
        int before = lanesOn.getOrDefault(channel, 0);
        if ((before & 1 << lane) != 0) {
            return true;
        }
        if (!terrain.runs(channel, lane)) {
            return false;
        }
        lanesOn.put(channel, before | 1 << lane);
        undo.push(() -> lanesOn.put(channel, before));
        for (int out : channelsOut.getOrDefault(graph.target(channel), List.of())) {
            if (out != graph.reverse(channel) && !turn(channel, lane, out)) {
                return false;
            }
        }
        return true;
    }

    private boolean turn(int in, int inLane, int out) {
        int outLane = lane(graph.port(graph.reverse(in)), out);
        return use(out, outLane) && hold(ledger.vertex(in, inLane), ledger.vertex(out, outLane));
    }

    private boolean hold(int from, int to) {
        if (ledger.isFree(from, to)) {
            return true;
        }
        Turn turn = new Turn(from, to);
        if (!ledger.hold(turn)) {
            return false;
        }
        held.add(turn);
        undo.push(() -> ledger.release(held.remove(held.size() - 1)));
        return true;
    }

    private void undoTo(int mark) {
        while (undo.size() > mark) {
            undo.pop().run();
        }
    }

    /** Gives all turns back to the ledger. */
    void abandon() {
        undoTo(0);
    }

    Planted.Shape shape() {
        return new Planted.Shape(
                parentsFirst.stream().mapToInt(Integer::intValue).toArray(),
                parentsFirst.stream().mapToInt(towardsRoot::get).toArray(),
                List.copyOf(held));
    }
}
