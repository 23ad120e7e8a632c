package dev.heddle.plan.routing.completion;

import static dev.heddle.model.topology.SwitchGraph.NONE;

import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.topology.HopMatrix;
import dev.heddle.model.topology.SwitchGraph;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.stream.IntStream;

/** Fills the gaps in columns. Where no turn is left for a switch, it moves other routes to make way, fewest first. */
final class GapFiller {
    private final Draft draft;
    private final Destinations destinations;
    private final SwitchGraph graph;
    private final TurnRule rule;
    private final Forest floodTree;
    private final Guidance guidance;
    private final Frontier frontier;

    GapFiller(Draft draft, HopMatrix hops, TurnRule rule, Forest floodTree, Guidance guidance) {
        this.draft = draft;
        this.destinations = draft.tables().destinations();
        this.graph = destinations.graph();
        this.rule = rule;
        this.floodTree = floodTree;
        this.guidance = guidance;
        frontier = new Frontier(draft, hops, new HopChoice(draft, rule, guidance));
    }

    /** Returns false at the first column that stays incomplete. */
    boolean fill(BitSet columns) {
        BitSet open = (BitSet) columns.clone();
        int[] inOrder = adaptersFirst(columns);
        // Filling one column changes no other, so the blanks of all can be found at once.
        BitSet[] blanks = draft.blanksIn(inOrder);
        for (int i = 0; i < inOrder.length; i++) {
            int destination = inOrder[i];
            if (!fill(destination, blanks[i], completeSibling(destination, open))) {
                return false;
            }
            open.clear(destination);
        }
        return true;
    }

    /** Puts the former entries back into a blank draft, as far as they arrive and are admitted. */
    void readmit() {
        // A stray valley that came first would shut out many ordinary routes.
        for (boolean valleys : new boolean[] {false, true}) {
            Arrays.stream(adaptersFirst(draft.allColumns())).forEach(destination -> readmit(destination, valleys));
        }
    }

    /** Traffic to adapters matters more, so their columns get the first pick of turns. */
    private int[] adaptersFirst(BitSet columns) {
        return IntStream.concat(
                        columns.stream().filter(column -> !destinations.isSwitch(column)),
                        columns.stream().filter(destinations::isSwitch))
                .toArray();
    }

    private void readmit(int destination, boolean valleys) {
        Deque<Integer> routed = new ArrayDeque<>();
        for (routed.add(destinations.switchOf(destination)); !routed.isEmpty(); ) {
            int sw = routed.remove();
            for (int out = graph.firstChannel(sw); out < graph.endChannel(sw); out++) {
                int in = graph.reverse(out);
                if (guidance.former().channel(graph.source(in), destination) == in && take(destination, in, valleys)) {
                    routed.add(graph.source(in));
                }
            }
        }
    }

    private boolean take(int destination, int channel, boolean valleys) {
        boolean admitted = draft.channel(graph.source(channel), destination) == channel
                || rule.admit(draft, destination, channel, valleys);
        if (admitted) {
            draft.route(destination, channel);
        }
        return admitted;
    }

    /** Another destination on the same switch, whose routes are safe for this one too; or NONE. */
    private int completeSibling(int destination, BitSet open) {
        int target = destinations.switchOf(destination);
        int sibling = open.nextClearBit(destinations.ofSwitch(target));
        if (sibling >= destinations.end(target)) {
            return NONE;
        }
        for (int sw = 0; sw < graph.switchCount(); sw++) {
            if (sw != target && guidance.isFixed(sw, destination)) {
                return NONE;
            }
        }
        return sibling;
    }

    private boolean fill(int destination, BitSet blanks, int sibling) {
        boolean mayAsWellCopy = frontier.survey(destination, blanks) && sibling != NONE;
        if (mayAsWellCopy && destinations.isSwitch(destination) && !hasFormerEntries(destination)) {
            return copy(sibling, destination);
        }
        // Each remedy routes one more switch, but the two remedies can undo each other.
        int detoursLeft = graph.switchCount();
        for (int[] stuck = frontier.advance(); stuck.length > 0; stuck = frontier.advance()) {
            boolean freed = (detoursLeft-- > 0 && Arrays.stream(stuck).anyMatch(sw -> detourNeighbour(sw, destination)))
                    || (!mayAsWellCopy && followFloodTree(stuck[0], destination));
            if (!freed) {
                return copy(sibling, destination);
            }
            frontier.survey(destination, draft.blanksIn(destination));
        }
        return true;
    }

    private boolean hasFormerEntries(int destination) {
        for (int sw = 0; sw < graph.switchCount(); sw++) {
            if (guidance.former().channel(sw, destination) != NONE) {
                return true;
            }
        }
        return false;
    }

    private boolean copy(int sibling, int destination) {
        if (sibling != NONE) {
            draft.copyColumn(sibling, destination);
        }
        return sibling != NONE;
    }

    /** Gives one neighbour another next hop, so that the stuck switch can turn into it. */
    private boolean detourNeighbour(int stuck, int destination) {
        for (int in = graph.firstChannel(stuck); in < graph.endChannel(stuck); in++) {
            int neighbour = graph.target(in);
            int present = draft.channel(neighbour, destination);
            if (present == NONE || guidance.isFixed(neighbour, destination) || guidance.isFixed(stuck, destination)) {
                continue;
            }
            for (int out = graph.firstChannel(neighbour); out < graph.endChannel(neighbour); out++) {
                if (out != present && draft.tables().arrivesWithout(neighbour, out, destination)) {
                    draft.route(destination, in);
                    if (rule.reroute(draft, destination, out, true)) {
                        return true;
                    }
                    draft.clear(stuck, destination);
                }
            }
        }
        return false;
    }

    /**
     * The flood tree's turns are taken already, so its path is safe on multicast's VL. Routes that ran through a
     * switch on that path are grown again.
     */
    private boolean followFloodTree(int stuck, int destination) {
        int[] towardsTarget =
                floodTree.rootedAt(destinations.switchOf(destination)).towardsRoot();
        Deque<Integer> path = new ArrayDeque<>();
        for (int channel = towardsTarget[stuck]; channel != NONE; channel = towardsTarget[graph.target(channel)]) {
            int sw = graph.source(channel);
            if (guidance.isFixed(sw, destination) && guidance.former().channel(sw, destination) != channel) {
                return false;
            }
            if (draft.channel(sw, destination) != channel) {
                draft.clear(sw, destination);
            }
            path.push(channel);
        }
        draft.clearLost(destination, new int[graph.switchCount()]);
        return path.stream().allMatch(channel -> take(destination, channel, true));
    }
}
