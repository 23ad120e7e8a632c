package dev.heddle.plan.routing.balance;

import static dev.heddle.model.topology.SwitchGraph.NONE;

import dev.heddle.analysis.ChannelLoads;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.topology.SwitchGraph;
import java.util.Arrays;

/**
 * Moves routes off one channel at a time, onto ways that stay within a limit. A route may leave at the channel's own
 * switch or at any before it. The nearest is tried first, since one entry there moves the most and keeps a
 * destination's traffic together.
 */
final class Shedding {
    /** How far from a route a move may look, from the least disruptive. */
    enum Range {
        OWN_SWITCH,
        UPSTREAM,
        DETOUR
    }

    private static final long BLOCKED = Long.MAX_VALUE;

    /** An option's key holds its extra hops above its peak load, so that the shorter way wins. */
    private static final int LOAD_BITS = 48;

    private final Moves moves;
    private final UnicastTables tables;
    private final SwitchGraph graph;
    private final ChannelLoads loads;
    private final Freedom freedom;

    /** By switch on the route at hand, its hops to the destination; -1 for the others. */
    private final int[] hopsLeft;

    /** The switches that send through the channel, each before those that feed it. */
    private final int[] senders;

    /** By place among the senders: the place after the last that feeds it, and the paths through it. */
    private final int[] ends;

    private final int[] paths;
    private final long[] options = new long[UnicastTables.NO_ROUTE];

    private long effort;
    private int busy;
    private long limit;
    private int maxDetour;
    private long leastRefused;
    private boolean stuck;

    Shedding(Moves moves) {
        this.moves = moves;
        tables = moves.tables();
        graph = tables.graph();
        loads = moves.loads();
        freedom = moves.freedom();
        hopsLeft = new int[graph.switchCount()];
        Arrays.fill(hopsLeft, -1);
        senders = new int[graph.switchCount()];
        ends = new int[senders.length];
        paths = new int[senders.length];
    }

    /** How many channels were looked at: a measure of work that is the same on every machine. */
    long effort() {
        return effort;
    }

    /** From now on, tells of the moves that are refused. */
    void noteStuck() {
        stuck = true;
    }

    /**
     * Moves routes until the channel's load is within the limit.
     *
     * @param newLimit the load that no channel may pass by taking a route
     * @return a load below which a higher limit would move no more
     */
    long shed(int channel, long newLimit, Range range) {
        busy = channel;
        limit = newLimit;
        maxDetour = range == Range.DETOUR ? freedom.maxDetour() : 0;
        leastRefused = BLOCKED;
        if (loads.load(busy) <= limit || (range == Range.DETOUR && maxDetour == 0)) {
            return leastRefused;
        }
        int[] columns = moves.columns();
        byte[] row = tables.row(graph.source(busy));
        byte port = (byte) graph.port(busy);
        effort += columns.length / Long.SIZE;
        for (int destination : columns) {
            if (row[destination] == port && loads.load(busy) > limit) {
                shedRoutesTo(destination, range);
            }
        }
        return leastRefused;
    }

    private void shedRoutesTo(int destination, Range range) {
        int count = listSenders(graph.source(busy), destination, 0);
        int last = range == Range.OWN_SWITCH ? 1 : count;
        for (int place = 0; place < last && loads.load(busy) > limit; ) {
            boolean done = paths[place] == 0 || divert(senders[place], destination, paths[place]);
            place = done ? ends[place] : place + 1;
        }
    }

    private int listSenders(int sw, int destination, int place) {
        senders[place] = sw;
        paths[place] = ChannelLoads.demand(tables.destinations(), sw);
        int end = place + 1;
        if (freedom.isTransit(sw)) {
            effort += graph.degree(sw);
            for (int channel = graph.firstChannel(sw); channel < graph.endChannel(sw); channel++) {
                if (tables.isFedBy(channel, destination)) {
                    int feeder = end;
                    end = listSenders(graph.target(channel), destination, feeder);
                    paths[place] += paths[feeder];
                }
            }
        }
        ends[place] = end;
        return end;
    }

    private boolean divert(int sw, int destination, int demand) {
        int length = tables.length(sw, destination);
        mark(sw, destination, length);
        int first = graph.firstChannel(sw);
        int present = tables.channel(sw, destination);
        int degree = graph.degree(sw);
        effort += degree + 2L * length;
        for (int i = 0; i < degree; i++) {
            boolean offered = first + i != present && freedom.offers(destination, first + i);
            options[i] = offered ? judge(destination, first + i, demand, length) : BLOCKED;
        }
        mark(sw, destination, -1);
        for (int best = least(degree); options[best] != BLOCKED; best = least(degree)) {
            effort += degree;
            if (moves.tryMove(destination, first + best, demand)) {
                return true;
            }
            if (stuck) {
                freedom.noteStuck(destination, first + best, demand);
            }
            options[best] = BLOCKED;
        }
        return false;
    }

    private void mark(int start, int destination, int length) {
        int left = length;
        for (int sw = start; sw != NONE; sw = graph.neighbour(sw, tables.port(sw, destination))) {
            hopsLeft[sw] = Math.max(left--, -1);
        }
    }

    /** Only the channels before a way joins the present route gain load, and it must join beyond the busy channel. */
    private long judge(int destination, int first, int demand, int length) {
        long peak = 0;
        int hops = 1;
        for (int channel = first; channel != NONE && hops <= length + maxDetour; hops++) {
            effort++;
            peak = Math.max(peak, loads.loadWith(channel, demand));
            if (peak > limit) {
                leastRefused = Math.min(leastRefused, peak);
                return BLOCKED;
            }
            int left = hopsLeft[graph.target(channel)];
            if (left >= 0) {
                boolean fits = left < hopsLeft[graph.source(busy)] && hops + left <= length + maxDetour;
                return fits ? (long) (hops + left) << LOAD_BITS | peak : BLOCKED;
            }
            channel = tables.channel(graph.target(channel), destination);
        }
        return BLOCKED;
    }

    private int least(int count) {
        int best = 0;
        for (int i = 1; i < count; i++) {
            best = options[i] < options[best] ? i : best;
        }
        return best;
    }
}
