package dev.heddle.plan.multicast;

import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.forwarding.LaneMap;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.plan.multicast.TurnLedger.Turn;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.function.IntFunction;

/**
 * The one tree that is growing, branch by branch, towards its root. It holds the turns of both directions of every
 * cable in the ledger, and gives up a branch whose turns the ledger refuses. Its arrays serve one tree after another,
 * since thousands of groups may each try many roots.
 */
final class Sapling {
    private static final int NONE = SwitchGraph.NONE;
    private static final int NOT_JOINED = -2;

    private final Terrain terrain;
    private final SwitchGraph graph;
    private final LaneMap laneMap;
    private final TurnLedger ledger;
    private int serviceLevel;
    private int root;

    /** By switch, the channel to its parent. */
    private final int[] towardsRoot;

    private final List<Integer> parentsFirst = new ArrayList<>();

    /** The tree's channels that leave each switch, as linked lists. */
    private final int[] firstOut;

    private final int[] nextOut;

    /** By channel, a bit for each lane that the group's packets may take on it. */
    private final int[] lanesOn;

    /** By channel, the last branch that tried it. */
    private final int[] triedBy;

    private int branch;
    private final List<Turn> held = new ArrayList<>();
    private final Deque<Runnable> undo = new ArrayDeque<>();

    Sapling(Terrain terrain, TurnLedger ledger) {
        this.terrain = terrain;
        this.ledger = ledger;
        graph = terrain.graph();
        laneMap = terrain.routing().lanes().map();
        towardsRoot = new int[graph.switchCount()];
        firstOut = new int[graph.switchCount()];
        nextOut = new int[graph.channelCount()];
        lanesOn = new int[graph.channelCount()];
        triedBy = new int[graph.channelCount()];
        Arrays.fill(towardsRoot, NOT_JOINED);
        Arrays.fill(firstOut, NONE);
    }

    /** Begins a tree, which must end by {@link #finish} or {@link #abandon}. */
    void begin(int newRoot, int newServiceLevel) {
        root = newRoot;
        serviceLevel = newServiceLevel;
        join(root, NONE);
    }

    int root() {
        return root;
    }

    boolean contains(int sw) {
        return towardsRoot[sw] != NOT_JOINED;
    }

    /**
     * Joins a switch to the tree, or changes nothing.
     *
     * @param choices for a switch, the channels by which a branch may go on from it, best first
     */
    boolean attach(int sw, IntFunction<int[]> choices) {
        branch++;
        return extend(sw, choices);
    }

    private boolean extend(int sw, IntFunction<int[]> choices) {
        if (contains(sw)) {
            return true;
        }
        int steps = undo.size();
        int turns = held.size();
        for (int channel : choices.apply(sw)) {
            if (triedBy[channel] != branch && open(channel) && open(graph.reverse(channel))) {
                triedBy[channel] = branch;
                if (extend(graph.target(channel), choices)) {
                    join(sw, channel);
                    return true;
                }
            }
            undoTo(steps, turns);
        }
        return false;
    }

    private void join(int sw, int channel) {
        towardsRoot[sw] = channel;
        parentsFirst.add(sw);
    }

    /** Lets packets take the channel, from the end ports of its switch and from the tree's other cables there. */
    private boolean open(int channel) {
        int sw = graph.source(channel);
        Destinations destinations = terrain.destinations();
        int end = laneMap instanceof LaneMap.ByServiceLevel ? destinations.firstAdapter(sw) : destinations.end(sw);
        for (int sender = destinations.ofSwitch(sw); sender < end; sender++) {
            if (!use(channel, lane(destinations.portOf(sender), channel))) {
                return false;
            }
        }
        for (int other = firstOut[sw]; other != NONE; other = nextOut[other]) {
            int in = graph.reverse(other);
            for (int lanes = lanesOn[in]; lanes != 0; lanes &= lanes - 1) {
                if (!turn(in, Integer.numberOfTrailingZeros(lanes), channel)) {
                    return false;
                }
            }
        }
        nextOut[channel] = firstOut[sw];
        firstOut[sw] = channel;
        undo.push(() -> firstOut[sw] = nextOut[channel]);
        return true;
    }

    private int lane(int inPort, int channel) {
        return laneMap.lane(graph.source(channel), inPort, graph.port(channel), serviceLevel);
    }

    /** Notes that packets take this lane of the channel, and holds the turns that they go on by. */
    private boolean use(int channel, int lane) {
        int before = lanesOn[channel];
        if ((before & 1 << lane) != 0) {
            return true;
        }
        if (!terrain.runs(channel, lane)) {
            return false;
        }
        lanesOn[channel] |= 1 << lane;
        undo.push(() -> lanesOn[channel] = before);
        for (int out = firstOut[graph.target(channel)]; out != NONE; out = nextOut[out]) {
            if (out != graph.reverse(channel) && !turn(channel, lane, out)) {
                return false;
            }
        }
        return true;
    }

    private boolean turn(int in, int inLane, int out) {
        int outLane = lane(graph.targetPort(in), out);
        return use(out, outLane) && hold(ledger.vertex(in, inLane), ledger.vertex(out, outLane));
    }

    private boolean hold(int from, int to) {
        if (ledger.isFree(from, to)) {
            return true;
        }
        Turn turn = new Turn(from, to);
        return ledger.hold(turn) && held.add(turn);
    }

    private void undoTo(int steps, int turns) {
        while (undo.size() > steps) {
            undo.pop().run();
        }
        while (held.size() > turns) {
            ledger.release(held.remove(held.size() - 1));
        }
    }

    /** Gives all turns back to the ledger. */
    void abandon() {
        undoTo(0, 0);
        parentsFirst.forEach(sw -> towardsRoot[sw] = NOT_JOINED);
        parentsFirst.clear();
    }

    /** The tree, which goes on holding its turns. */
    Planted.Shape finish() {
        Planted.Shape shape = new Planted.Shape(
                parentsFirst.stream().mapToInt(Integer::intValue).toArray(),
                parentsFirst.stream().mapToInt(sw -> towardsRoot[sw]).toArray(),
                List.copyOf(held));
        held.clear();
        abandon();
        return shape;
    }
}
