package dev.heddle.plan.routing.completion;

import static dev.heddle.model.forwarding.UnicastTables.LOST;

import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.topology.HopMatrix;
import dev.heddle.model.topology.SwitchGraph;
import java.util.Arrays;
import java.util.BitSet;

/** Routes the waiting switches of one column at a time, outwards from those that have a route, shortest ways first. */
final class Frontier {
    private static final int NEVER = Integer.MAX_VALUE;
    private static final int UNMEASURED = -1;

    private final Draft draft;
    private final Destinations destinations;
    private final SwitchGraph graph;
    private final HopMatrix hops;
    private final HopChoice choice;
    /** By switch, the hops of its route. They are known only for those that wait, and for their neighbours. */
    private final int[] lengths;

    /** By waiting switch, the length of the next route for it to try. */
    private final int[] due;

    private final int[] waiting;
    private int waitingCount;

    Frontier(Draft draft, HopMatrix hops, HopChoice choice) {
        this.draft = draft;
        this.destinations = draft.tables().destinations();
        this.graph = destinations.graph();
        this.hops = hops;
        this.choice = choice;
        lengths = new int[graph.switchCount()];
        due = new int[lengths.length];
        waiting = new int[lengths.length];
    }

    /**
     * Begins a column whose entries all arrive, and returns whether it is blank.
     *
     * @param blanks the switches that have no entry
     */
    boolean survey(int column, BitSet blanks) {
        int target = destinations.switchOf(column);
        int routed = lengths.length - blanks.cardinality();
        waitingCount = 0;
        Arrays.fill(lengths, UNMEASURED);
        for (int sw = blanks.nextSetBit(0); sw >= 0; sw = blanks.nextSetBit(sw + 1)) {
            lengths[sw] = LOST;
            if (hops.connected(target, sw)) {
                waiting[waitingCount++] = sw;
                due[sw] = NEVER;
            }
        }
        lengths[target] = 0;
        if (routed == 1) {
            offer(target);
        }
        for (int i = 0; routed > 1 && i < waitingCount; i++) {
            measureNeighbours(waiting[i], column);
            due[waiting[i]] = nextLength(waiting[i], 0);
        }
        choice.begin(column, waiting, waitingCount);
        return routed == 1;
    }

    private void measureNeighbours(int sw, int column) {
        for (int channel = graph.firstChannel(sw); channel < graph.endChannel(sw); channel++) {
            int next = graph.target(channel);
            if (lengths[next] == UNMEASURED) {
                lengths[next] = draft.tables().length(next, column);
            }
        }
    }

    /** Routes what can be routed without moving any route, and returns the switches that are left. */
    int[] advance() {
        do {
            spread();
        } while (waitingCount > 0 && routeOneByValley());
        return Arrays.copyOf(waiting, waitingCount);
    }

    private void spread() {
        for (int length = earliestDue(); length != NEVER; length = earliestDue()) {
            routeAllDue(length);
        }
    }

    private void routeAllDue(int length) {
        for (int i = 0; i < waitingCount; i++) {
            int sw = waiting[i];
            if (due[sw] == length && !route(sw, length, false)) {
                due[sw] = nextLength(sw, length);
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

    /** After one new valley, the other switches may need none. */
    private boolean routeOneByValley() {
        for (int i = 0; i < waitingCount; i++) {
            int sw = waiting[i];
            for (int length = nextLength(sw, 0); length != NEVER; length = nextLength(sw, length)) {
                if (route(sw, length, true)) {
                    return true;
                }
            }
        }
        return false;
    }

    private boolean route(int sw, int length, boolean valleys) {
        boolean routed = choice.route(sw, lengths, length - 1, valleys);
        if (routed) {
            lengths[sw] = length;
            offer(sw);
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
}
