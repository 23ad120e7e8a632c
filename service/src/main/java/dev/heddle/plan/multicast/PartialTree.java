package dev.heddle.plan.multicast;

import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.forwarding.SlToVlMap;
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
final class PartialTree {
    private static final int NONE = SwitchGraph.NONE;
    private static final int NOT_JOINED = -2;

    private final MulticastTopology topology;
    private final SwitchGraph graph;
    private final SlToVlMap vlMap;
    private final TurnLedger ledger;
    private int sl;
    private int root;

    /** By switch, the channel to its parent. */
    private final int[] towardsRoot;

    private final List<Integer> parentsFirst = new ArrayList<>();

    /** The tree's channels that leave each switch, as linked lists. */
    private final int[] firstOut;

    private final int[] nextOut;

    /** By channel, a bit for each VL that the group's packets may take on it. */
    private final int[] vlsOn;

    /** By channel, the last branch that tried it. */
    private final int[] triedBy;

    private int branch;
    private final List<Turn> held = new ArrayList<>();
    private final Deque<Runnable> undo = new ArrayDeque<>();

    PartialTree(MulticastTopology topology, TurnLedger ledger) {
        this.topology = topology;
        this.ledger = ledger;
        graph = topology.graph();
        vlMap = topology.routing().vls().map();
        towardsRoot = new int[graph.switchCount()];
        firstOut = new int[graph.switchCount()];
        nextOut = new int[graph.channelCount()];
        vlsOn = new int[graph.channelCount()];
        triedBy = new int[graph.channelCount()];
        Arrays.fill(towardsRoot, NOT_JOINED);
        Arrays.fill(firstOut, NONE);
    }

    /** Begins a tree, which must end by {@link #finish} or {@link #abandon}. */
    void begin(int newRoot, int newSl) {
        root = newRoot;
        sl = newSl;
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
        Destinations destinations = topology.destinations();
        int end = vlMap instanceof SlToVlMap.ByServiceLevel ? destinations.firstAdapter(sw) : destinations.end(sw);
        for (int sender = destinations.ofSwitch(sw); sender < end; sender++) {
            if (!use(channel, vl(destinations.portOf(sender), channel))) {
                return false;
            }
        }
        for (int other = firstOut[sw]; other != NONE; other = nextOut[other]) {
            int in = graph.reverse(other);
            for (int vls = vlsOn[in]; vls != 0; vls &= vls - 1) {
                if (!turn(in, Integer.numberOfTrailingZeros(vls), channel)) {
                    return false;
                }
            }
        }
        nextOut[channel] = firstOut[sw];
        firstOut[sw] = channel;
        undo.push(() -> firstOut[sw] = nextOut[channel]);
        return true;
    }

    private int vl(int inPort, int channel) {
        return vlMap.vl(graph.source(channel), inPort, graph.port(channel), sl);
    }

    /** Notes that packets take this VL of the channel, and holds the turns that they go on by. */
    private boolean use(int channel, int vl) {
        int before = vlsOn[channel];
        if ((before & 1 << vl) != 0) {
            return true;
        }
        if (!topology.runs(channel, vl)) {
            return false;
        }
        vlsOn[channel] |= 1 << vl;
        undo.push(() -> vlsOn[channel] = before);
        for (int out = firstOut[graph.target(channel)]; out != NONE; out = nextOut[out]) {
            if (out != graph.reverse(channel) && !turn(channel, vl, out)) {
                return false;
            }
        }
        return true;
    }

    private boolean turn(int in, int inVl, int out) {
        int outVl = vl(graph.targetPort(in), out);
        return use(out, outVl) && hold(ledger.vertex(in, inVl), ledger.vertex(out, outVl));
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
    PlannedTree.Shape finish() {
        PlannedTree.Shape shape = new PlannedTree.Shape(
                parentsFirst.stream().mapToInt(Integer::intValue).toArray(),
                parentsFirst.stream().mapToInt(sw -> towardsRoot[sw]).toArray(),
                List.copyOf(held));
        held.clear();
        abandon();
        return shape;
    }
}
