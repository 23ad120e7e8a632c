package dev.heddle.plan.routing.balance;

import static dev.heddle.model.topology.SwitchGraph.NONE;

import dev.heddle.analysis.ChannelLoads;
import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.topology.SwitchGraph;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Changes entries for the LIDs at one offset from their ports' base LIDs, keeps their loads in step, and can take the
 * changes back. Each offset is balanced by itself, since a job may use only one.
 */
final class Moves {
    /** @param traded the LID of the same port that took the channel in exchange, or NONE */
    private record Move(int destination, int from, int paths, int traded) {}

    private final byte[][] rows;
    private final UnicastTables tables;
    private final Destinations destinations;
    private final SwitchGraph graph;
    private final Freedom freedom;
    private final int lidOffset;
    private final int[] columns;
    private final ChannelLoads loads;
    private final List<Move> made = new ArrayList<>();

    Moves(Destinations destinations, byte[][] rows, Freedom freedom, int lidOffset) {
        this.rows = rows;
        this.destinations = destinations;
        this.freedom = freedom;
        this.lidOffset = lidOffset;
        tables = new UnicastTables(destinations, rows);
        graph = destinations.graph();
        columns = destinations.adapters(lidOffset);
        loads = ChannelLoads.ofLidOffset(tables, lidOffset);
    }

    UnicastTables tables() {
        return tables;
    }

    ChannelLoads loads() {
        return loads;
    }

    Freedom freedom() {
        return freedom;
    }

    /** The destinations whose entries may change. */
    int[] columns() {
        return columns;
    }

    /**
     * Makes the channel its source's entry, unless that is unsafe or brings the port's LIDs closer together.
     *
     * @param channel its route must arrive without coming back to its source
     * @param paths those for the destination that start at the source or pass through it
     */
    boolean tryMove(int destination, int channel, int paths) {
        int present = tables.channel(graph.source(channel), destination);
        boolean apart = keepsLidsApart(destination, present, channel);
        int traded = apart ? NONE : partnerFor(destination, present, channel);
        if (!(apart || traded != NONE) || !freedom.admits(destination, channel)) {
            return false;
        }
        if (traded != NONE && !freedom.admits(traded, present)) {
            return false;
        }
        shift(destination, present, channel, paths, traded);
        made.add(new Move(destination, present, paths, traded));
        return true;
    }

    private void shift(int destination, int from, int to, int paths, int traded) {
        loads.addAlong(destination, from, -paths);
        rows[graph.source(to)][destination] = (byte) graph.port(to);
        loads.addAlong(destination, to, paths);
        if (traded != NONE) {
            rows[graph.source(from)][traded] = (byte) graph.port(from);
        }
    }

    /** Whether no more of the port's other LIDs take the new cable, or go to its switch, than did with the old. */
    private boolean keepsLidsApart(int destination, int from, int to) {
        int onCable = 0;
        int toSwitch = 0;
        int base = destination - lidOffset;
        for (int other = base; other < base + (1 << destinations.lmc()); other++) {
            int channel = other == destination ? NONE : tables.channel(graph.source(from), other);
            if (channel != NONE) {
                onCable += (channel == to ? 1 : 0) - (channel == from ? 1 : 0);
                toSwitch += (graph.target(channel) == graph.target(to) ? 1 : 0)
                        - (graph.target(channel) == graph.target(from) ? 1 : 0);
            }
        }
        return onCable <= 0 && toSwitch <= 0;
    }

    /**
     * Where a port has as many LIDs as the switch has ways, a LID can move only by trading places. Lower LIDs carry
     * more traffic, so they trade with higher ones, which are balanced after them.
     */
    private int partnerFor(int destination, int from, int to) {
        int sw = graph.source(from);
        int lids = 1 << destinations.lmc();
        for (int other = destination - lidOffset + lids - 1; other > destination; other--) {
            if (tables.channel(sw, other) == to
                    && freedom.offers(other, from)
                    && tables.length(graph.target(from), other) < tables.length(sw, other)
                    && ways(sw, destination) <= lids) {
                return other;
            }
        }
        return NONE;
    }

    private long ways(int sw, int destination) {
        int length = tables.length(sw, destination);
        return IntStream.range(graph.firstChannel(sw), graph.endChannel(sw))
                .filter(channel -> freedom.offers(destination, channel))
                .map(graph::target)
                .distinct()
                .filter(next -> tables.length(next, destination) < length)
                .count();
    }

    int count() {
        return made.size();
    }

    /** Takes back the latest moves, until so many are left. */
    void undoTo(int count) {
        while (made.size() > count) {
            Move move = made.remove(made.size() - 1);
            int present = tables.channel(graph.source(move.from), move.destination);
            shift(move.destination, present, move.from, move.paths, move.traded);
        }
    }
}
