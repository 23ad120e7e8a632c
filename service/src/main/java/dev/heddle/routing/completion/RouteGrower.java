package dev.heddle.routing.completion;

import static dev.heddle.routing.completion.Draft.LOST;
import static dev.heddle.topology.SwitchGraph.NONE;

import dev.heddle.forwarding.Destinations;
import dev.heddle.forwarding.UnicastTables;
import dev.heddle.topology.HopMatrix;
import dev.heddle.topology.SwitchGraph;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * Fills the gaps in columns, outwards from the switches that have a route. A switch takes the shortest way that the
 * turn rule admits: the one it had before if that is among them, or else the least loaded.
 */
final class RouteGrower {
    private static final int NEVER = Integer.MAX_VALUE;

    private final Draft draft;
    private final Destinations destinations;
    private final SwitchGraph graph;
    private final HopMatrix hops;
    private final TurnRule rule;
    private final Forest floodTree;
    private final Guidance guidance;

    private int destination;
    private final int[] lengths;

    /** By waiting switch, the length of the next route for it to try. */
    private final int[] due;

    private final int[] waiting;
    private int waitingCount;
    private final int[] options = new int[UnicastTables.NO_ROUTE];
    private final double[] costs = new double[options.length];

    RouteGrower(Draft draft, HopMatrix hops, TurnRule rule, Forest floodTree, Guidance guidance) {
        this.draft = draft;
        this.destinations = draft.tables().destinations();
        this.graph = destinations.graph();
        this.hops = hops;
        this.rule = rule;
        this.floodTree = floodTree;
        this.guidance = guidance;
        lengths = new int[graph.switchCount()];
        due = new int[lengths.length];
        waiting = new int[lengths.length];
    }

    /** Adapters go first, as their traffic matters more. Returns false at the first column that stays incomplete. */
    boolean fill(BitSet columns) {
        BitSet open = (BitSet) columns.clone();
        for (boolean switches : new boolean[] {false, true}) {
            for (int column = open.nextSetBit(0); column >= 0; column = open.nextSetBit(column + 1)) {
                if (destinations.isSwitch(column) == switches) {
                    if (!fill(column, completeSibling(column, open))) {
                        return false;
                    }
                    open.clear(column);
                }
            }
        }
        return true;
    }

    /** Puts back the former entries of a blank column, as far as they arrive and are admitted. */
    void readmit(int column) {
        destination = column;
        Deque<Integer> routed = new ArrayDeque<>();
        for (routed.add(destinations.switchOf(column)); !routed.isEmpty(); ) {
            int sw = routed.remove();
            for (int out = graph.firstChannel(sw); out < graph.endChannel(sw); out++) {
                int in = graph.reverse(out);
                if (guidance.former().channel(graph.source(in), column) == in && rule.admit(draft, column, in, true)) {
                    draft.route(column, in);
                    routed.add(graph.source(in));
                }
            }
        }
    }

    private int completeSibling(int column, BitSet open) {
        int target = destinations.switchOf(column);
        int sibling = open.nextClearBit(destinations.ofSwitch(target));
        return sibling < destinations.end(target) ? sibling : NONE;
    }

    private boolean fill(int column, int sibling) {
        destination = column;
        boolean mayCopy = survey() == 1 && sibling != NONE && !hasFixedEntry();
        if (mayCopy && destinations.isSwitch(column)) {
            draft.copyColumn(sibling, column);
            return true;
        }
        for (spread(); waitingCount > 0; spread()) {
            if (forceOne()) {
                continue;
            }
            if (mayCopy || !followFloodTree(waiting[0])) {
                return copy(sibling);
            }
        }
        return true;
    }

    private boolean copy(int sibling) {
        if (sibling == NONE || hasFixedEntry()) {
            return false;
        }
        draft.copyColumn(sibling, destination);
        return true;
    }

    private boolean hasFixedEntry() {
        for (int sw = 0; sw < lengths.length; sw++) {
            if (sw != destinations.switchOf(destination) && guidance.isFixed(sw, destination)) {
                return true;
            }
        }
        return false;
    }

    /** Finds the switches that wait for a route, and returns how many have one. */
    private int survey() {
        draft.clearLost(destination, lengths);
        int target = destinations.switchOf(destination);
        int routed = 0;
        waitingCount = 0;
        for (int sw = 0; sw < lengths.length; sw++) {
            if (lengths[sw] != LOST) {
                routed++;
            } else if (hops.connected(target, sw)) {
                waiting[waitingCount++] = sw;
                due[sw] = NEVER;
            }
        }
        if (routed == 1) {
            offer(target);
        }
        for (int i = 0; routed > 1 && i < waitingCount; i++) {
            due[waiting[i]] = nextLength(waiting[i], 0);
        }
        return routed;
    }

    /** The shortest route through a neighbour that is longer than the one given. */
    private int nextLength(int sw, int tried) {
        int least = NEVER;
        for (int channel = graph.firstChannel(sw); channel < graph.endChannel(sw); channel++) {
            int length = lengths[graph.target(channel)];
            if (length != LOST && length >= tried) {
                least = Math.min(least, length + 1);
            }
        }
        return least;
    }

    private void offer(int sw) {
        for (int channel = graph.firstChannel(sw); channel < graph.endChannel(sw); channel++) {
            int next = graph.target(channel);
            due[next] = Math.min(due[next], lengths[sw] + 1);
        }
    }

    private void spread() {
        for (int length = earliestDue(); length != NEVER; length = earliestDue()) {
            for (int i = 0; i < waitingCount; i++) {
                int sw = waiting[i];
                if (due[sw] == length && !attach(sw, length, false)) {
                    due[sw] = nextLength(sw, length);
                }
            }
        }
    }

    /** Also drops from the waiting list those that now have a route. */
    private int earliestDue() {
        int earliest = NEVER;
        int kept = 0;
        for (int i = 0; i < waitingCount; i++) {
            if (lengths[waiting[i]] == LOST) {
                earliest = Math.min(earliest, due[waiting[i]]);
                waiting[kept++] = waiting[i];
            }
        }
        waitingCount = kept;
        return earliest;
    }

    /** Routes one switch through a new valley, after which others may get by without. */
    private boolean forceOne() {
        for (int i = 0; i < waitingCount; i++) {
            int sw = waiting[i];
            for (int length = nextLength(sw, 0); length != NEVER; length = nextLength(sw, length)) {
                if (attach(sw, length, true)) {
                    return true;
                }
            }
        }
        return false;
    }

    private boolean attach(int sw, int length, boolean valleys) {
        int former = guidance.former().channel(sw, destination);
        if (former != NONE && lengths[graph.target(former)] == length - 1 && take(former, valleys)) {
            return true;
        }
        if (guidance.isFixed(sw, destination)) {
            return false;
        }
        Traffic traffic = traffic();
        return traffic == null ? takeAny(sw, length, valleys) : takeCheapest(sw, length, valleys, traffic);
    }

    private @Nullable Traffic traffic() {
        return destinations.isSwitch(destination) ? null : guidance.traffic();
    }

    private boolean takeAny(int sw, int length, boolean valleys) {
        int first = graph.firstChannel(sw);
        int channel = first + destination % graph.degree(sw);
        for (int tried = 0; tried < graph.degree(sw); tried++) {
            if (lengths[graph.target(channel)] == length - 1 && take(channel, valleys)) {
                return true;
            }
            channel = channel + 1 == graph.endChannel(sw) ? first : channel + 1;
        }
        return false;
    }

    private boolean takeCheapest(int sw, int length, boolean valleys, Traffic traffic) {
        int count = 0;
        for (int channel = graph.firstChannel(sw); channel < graph.endChannel(sw); channel++) {
            if (lengths[graph.target(channel)] == length - 1) {
                costs[count] = traffic.cost(destination, channel, destinations.adapterCount(sw));
                options[count++] = channel;
            }
        }
        for (; count > 0; count--) {
            int best = 0;
            for (int i = 1; i < count; i++) {
                best = costs[i] < costs[best] ? i : best;
            }
            if (take(options[best], valleys)) {
                return true;
            }
            options[best] = options[count - 1];
            costs[best] = costs[count - 1];
        }
        return false;
    }

    private boolean take(int channel, boolean valleys) {
        if (!rule.admit(draft, destination, channel, valleys)) {
            return false;
        }
        int sw = graph.source(channel);
        draft.route(destination, channel);
        lengths[sw] = lengths[graph.target(channel)] + 1;
        Traffic traffic = traffic();
        if (traffic != null) {
            traffic.add(destination, channel, destinations.adapterCount(sw));
        }
        offer(sw);
        return true;
    }

    /**
     * The way out of a dead end: the flood tree's turns are taken already, so its path is safe on multicast's lane.
     * Routes that ran through a switch on that path are grown again.
     */
    private boolean followFloodTree(int stuck) {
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
        survey();
        return path.stream().allMatch(channel -> lengths[graph.source(channel)] != LOST || take(channel, true));
    }
}
