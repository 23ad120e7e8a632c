package dev.heddle.manager.sweep.program;

import static dev.heddle.model.topology.Adjacency.NONE;

import dev.heddle.model.forwarding.LinearTable;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.topology.Adjacency;
import java.util.Arrays;
import java.util.BitSet;

/**
 * Decides which LFT entries may be written next, in any order, without opening a forwarding loop.
 *
 * <p>Where a LID's old and new routes together hold no cycle, every mixture of them is free of loops, and all its entries
 * go at once. Otherwise a switch changes only after every switch on its new route has. So only a route that already runs
 * in a circle is blanked, and a pair whose old and new routes both work has a path at every moment.
 */
final class LftTransition {
    private static final int MAX_SEARCH = 1000;

    private final Adjacency adjacency;
    private final BitSet active;
    private final BitSet leftOut;
    private final BitSet unread;
    private final LinearTable[] present;
    private final LinearTable[] wanted;
    /** By switch, the last search for a cycle that entered it, and the last that has left it. */
    private final int[] enteredBy;

    private final int[] clearedBy;
    private int search;

    /**
     * @param active the slots of the ports that are Active
     * @param leftOut the slots of those whose Active link leads to a node that is left out, and may come back anywhere
     * @param unread the switches whose tables are not known, and which may send a packet anywhere
     */
    LftTransition(
            Adjacency adjacency,
            BitSet active,
            BitSet leftOut,
            BitSet unread,
            LinearTable[] present,
            LinearTable[] wanted) {
        this.adjacency = adjacency;
        this.active = active;
        this.leftOut = leftOut;
        this.unread = unread;
        this.present = present;
        this.wanted = wanted;
        enteredBy = new int[present.length];
        clearedBy = new int[present.length];
    }

    /** The tables after the next step. A switch with nothing to do now gets its present table. */
    LinearTable[] nextStep() {
        BitSet[] heldBack = new BitSet[present.length];
        BitSet[] changing = changingSwitches();
        for (int lid = 1; lid < changing.length; lid++) {
            if (changing[lid] == null) {
                continue;
            }
            int[] switches = changing[lid].stream().toArray();
            boolean inOrder = mixtureCanLoop(lid, switches);
            for (int sw : switches) {
                if (mustWait(sw, lid, inOrder)) {
                    heldBack[sw] = heldBack[sw] == null ? new BitSet() : heldBack[sw];
                    heldBack[sw].set(lid);
                }
            }
        }
        LinearTable[] next = new LinearTable[present.length];
        Arrays.setAll(next, sw -> heldBack[sw] == null ? wanted[sw] : wantedExcept(sw, heldBack[sw]));
        return next;
    }

    /**
     * The switches whose entry changes, by LID in use. A LID that no switch forwards yet has only its new routes, which
     * are free of loops.
     */
    private BitSet[] changingSwitches() {
        int highestInUse = Arrays.stream(present)
                .mapToInt(table -> table.top().value())
                .max()
                .orElse(0);
        BitSet[] switches = new BitSet[highestInUse + 1];
        for (int sw = 0; sw < present.length; sw++) {
            int lid = present[sw].nextDifference(wanted[sw], 1);
            while (lid > 0 && lid <= highestInUse) {
                switches[lid] = switches[lid] == null ? new BitSet() : switches[lid];
                switches[lid].set(sw);
                lid = present[sw].nextDifference(wanted[sw], lid + 1);
            }
        }
        return switches;
    }

    private boolean changes(int sw, int lid) {
        return present[sw].port(lid) != wanted[sw].port(lid);
    }

    /** Any cycle that is opened runs through a switch that changes, so the search starts only at those. */
    private boolean mixtureCanLoop(int lid, int[] changing) {
        search++;
        for (int sw : changing) {
            if (leadsToCycle(sw, lid, 0)) {
                return true;
            }
        }
        return false;
    }

    private boolean leadsToCycle(int sw, int lid, int depth) {
        if (sw == NONE || clearedBy[sw] == search) {
            return false;
        }
        // Calling a long detour a cycle only costs more steps, and keeps the recursion shallow.
        if (enteredBy[sw] == search || depth > MAX_SEARCH || leftOut.get(adjacency.slot(sw, present[sw].port(lid)))) {
            return true;
        }
        enteredBy[sw] = search;
        boolean cycle = leadsToCycle(adjacency.neighbour(sw, present[sw].port(lid)), lid, depth + 1)
                || leadsToCycle(adjacency.neighbour(sw, wanted[sw].port(lid)), lid, depth + 1);
        clearedBy[sw] = search;
        return cycle;
    }

    /** Besides waiting its turn, a route in use is not moved onto a link that is still coming up. */
    private boolean mustWait(int start, int lid, boolean inOrder) {
        boolean inUse = carriesData(start, present[start].port(lid));
        int sw = start;
        for (int hops = 0; hops < present.length; hops++) {
            int port = wanted[sw].port(lid);
            int next = adjacency.neighbour(sw, port);
            if (next == NONE) {
                return false;
            }
            if (unread.get(next) || (inUse && !carriesData(sw, port)) || (inOrder && changes(next, lid))) {
                return true;
            }
            sw = next;
        }
        return false;
    }

    private LinearTable wantedExcept(int sw, BitSet heldBack) {
        byte[] ports = wanted[sw].copyUpTo(wanted[sw].top().value());
        heldBack.stream()
                .forEach(
                        lid -> ports[lid] = (byte) (circles(sw, lid) ? UnicastTables.NO_ROUTE : present[sw].port(lid)));
        return new LinearTable(ports);
    }

    /** Moved cables can leave a loop in the present tables, which a link that is coming up would close. */
    private boolean circles(int start, int lid) {
        int sw = start;
        for (int hops = 0; hops < present.length && sw != NONE; hops++) {
            sw = adjacency.neighbour(sw, present[sw].port(lid));
        }
        return sw != NONE;
    }

    private boolean carriesData(int sw, int port) {
        return adjacency.neighbour(sw, port) != NONE && active.get(adjacency.slot(sw, port));
    }
}
