package dev.heddle.plan.routing.repair;

import static dev.heddle.model.topology.SwitchGraph.NONE;

import com.google.common.base.Supplier;
import com.google.common.base.Suppliers;
import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.forwarding.VlAssignment;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.plan.routing.Routing;
import dev.heddle.plan.routing.completion.Draft;
import dev.heddle.plan.routing.usage.Usage;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * The routes for one cabling of the switches. A route belongs to the switch port that it leads to, so a host that
 * returns, or a new adapter in its place, gets the same one.
 *
 * @param vacated the columns of ports whose host has left, which are at most as many as there are ports
 * @param usage worked out when it is first needed
 */
record KnownRoutes(Routing routing, Map<Slot, byte[]> vacated, Supplier<Usage> usage) {
    /** One LID at one port of a switch. */
    record Slot(int sw, int port, int lidOffset) {}

    /** Consecutive columns that were consecutive before. */
    private record Run(int start, int formerStart, int length) {}

    KnownRoutes(Routing routing) {
        this(routing, Map.of());
    }

    private KnownRoutes(Routing routing, Map<Slot, byte[]> vacated) {
        this(routing, vacated, Suppliers.memoize(() -> Usage.of(routing.tables(), routing.vls())));
    }

    SwitchGraph graph() {
        return routing.tables().graph();
    }

    long worstLoad() {
        return Objects.requireNonNull(usage.get()).loads().worst();
    }

    /** Later routes for the same cabling, which remember those of the hosts that are missing from them. */
    KnownRoutes succeededBy(Routing next) {
        Destinations before = routing.tables().destinations();
        Destinations now = next.tables().destinations();
        Map<Slot, byte[]> columns = new HashMap<>(vacated);
        columns.keySet().removeIf(slot -> find(now, slot) != NONE);
        for (int destination = 0; destination < before.count(); destination++) {
            Slot slot = slot(before, destination, before.switchOf(destination));
            if (find(now, slot) == NONE) {
                columns.put(slot, column(destination));
            }
        }
        return new KnownRoutes(next, Map.copyOf(columns));
    }

    private byte[] column(int destination) {
        byte[] column = new byte[graph().switchCount()];
        for (int sw = 0; sw < column.length; sw++) {
            column[sw] = routing.tables().row(sw)[destination];
        }
        return column;
    }

    private static Slot slot(Destinations destinations, int destination, int sw) {
        return new Slot(sw, destinations.portOf(destination), destinations.lidOffset(destination));
    }

    private static int find(Destinations destinations, Slot slot) {
        int base = destinations.at(slot.sw, slot.port);
        return base == NONE ? NONE : base + slot.lidOffset;
    }

    /** Whether these routes lead to every port of a changed fabric. */
    boolean cover(Destinations now, Rewiring rewiring) {
        return IntStream.range(0, now.count())
                .allMatch(destination -> formerColumn(now, rewiring, destination) != NONE);
    }

    private int formerColumn(Destinations now, Rewiring rewiring, int destination) {
        int formerSwitch = rewiring.formerSwitch(now.switchOf(destination));
        return formerSwitch == NONE
                ? NONE
                : find(routing.tables().destinations(), slot(now, destination, formerSwitch));
    }

    /**
     * These entries in the columns and rows of a changed fabric, less those for cables that are gone.
     *
     * @param withVacated whether hosts that have returned get their columns back
     */
    UnicastTables onto(Destinations now, Rewiring rewiring, boolean withVacated) {
        List<Run> runs = new ArrayList<>();
        Map<Integer, byte[]> returned = new HashMap<>();
        for (int destination = 0; destination < now.count(); destination++) {
            Slot slot = slot(now, destination, rewiring.formerSwitch(now.switchOf(destination)));
            int former = formerColumn(now, rewiring, destination);
            if (former != NONE) {
                extend(runs, destination, former);
            } else if (withVacated && vacated.containsKey(slot)) {
                returned.put(destination, vacated.get(slot));
            }
        }
        byte[][] rows = new byte[now.graph().switchCount()][];
        Arrays.setAll(rows, sw -> row(now, sw, rewiring, runs, returned));
        return new UnicastTables(now, rows);
    }

    /**
     * The routes that still arrive in a changed fabric. All arrived before, so only lost cables can have broken any.
     */
    Draft intactIn(Destinations now, Rewiring rewiring) {
        Draft draft = Draft.borrowing(onto(now, rewiring, false));
        for (int sw = 0; sw < now.graph().switchCount(); sw++) {
            if (rewiring.formerSwitch(sw) != NONE && !rewiring.lostPorts(sw).isEmpty()) {
                draft.clearRoutesEndingAt(sw);
            }
        }
        return draft;
    }

    /** Where hosts or switches have come or gone nothing can be carried over, so the old usage is not worked out. */
    Usage usageAfter(UnicastTables changed, VlAssignment vls) {
        return changed.destinations().hasColumnsOf(routing.tables().destinations())
                ? Objects.requireNonNull(usage.get()).after(changed, vls)
                : Usage.of(changed, vls);
    }

    private static void extend(List<Run> runs, int destination, int former) {
        Run last = runs.isEmpty() ? null : runs.get(runs.size() - 1);
        if (last != null && last.start + last.length == destination && last.formerStart + last.length == former) {
            runs.set(runs.size() - 1, new Run(last.start, last.formerStart, last.length + 1));
        } else {
            runs.add(new Run(destination, former, 1));
        }
    }

    private byte[] row(Destinations now, int sw, Rewiring rewiring, List<Run> runs, Map<Integer, byte[]> returned) {
        int former = rewiring.formerSwitch(sw);
        if (former == NONE) {
            return UnicastTables.localRow(now, sw);
        }
        BitSet lostPorts = rewiring.lostPorts(sw);
        byte[] formerRow = routing.tables().row(former);
        if (lostPorts.isEmpty()
                && runs.size() == 1
                && runs.get(0).length == formerRow.length
                && formerRow.length == now.count()) {
            return formerRow;
        }
        byte[] row = UnicastTables.localRow(now, sw);
        for (Run run : runs) {
            System.arraycopy(formerRow, run.formerStart, row, run.start, run.length);
        }
        returned.forEach((destination, column) -> row[destination] = column[former]);
        for (int destination = 0; !lostPorts.isEmpty() && destination < row.length; destination++) {
            if (lostPorts.get(Byte.toUnsignedInt(row[destination]))) {
                row[destination] = (byte) UnicastTables.NO_ROUTE;
            }
        }
        UnicastTables.deliverLocally(now, sw, row);
        return row;
    }
}
