package dev.heddle.plan.routing.balance;

import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.forwarding.UnicastTables;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Improves tables in place, one entry at a time, so that they are whole and sound after every move. Its effort is
 * counted in channels looked at and bounded by the size of the tables, so its result is the same on every machine.
 */
public final class LocalSearch {
    /** For each entry of the tables, so that levelling costs about what routing did. */
    private static final double EFFORT = 0.3;

    private static final long MIN_EFFORT = 1_000_000;

    /** A third of all routes may have to leave slow links, where levelling moves a few. */
    private static final int EFFORT_FOR_RATES = 100;

    private final Destinations destinations;
    private final byte[][] rows;
    private final Freedom freedom;
    private final long effort;

    /** @param rows complete for all adapters' LIDs */
    public LocalSearch(Destinations destinations, byte[][] rows, Freedom freedom) {
        this.destinations = destinations;
        this.rows = rows;
        this.freedom = freedom;
        long entries = ((long) rows.length * destinations.count()) >> destinations.lmc();
        effort = Math.max(MIN_EFFORT, (long) (EFFORT * entries));
    }

    /**
     * For an engine that dealt its routes as if all links were equal, and has not yet let go of its tables. On equal
     * links it does nothing.
     */
    public static UnicastTables weighRates(UnicastTables tables, Supplier<Freedom> freedom) {
        if (!SlowLinks.in(tables.destinations()).isEmpty()) {
            byte[][] rows = new byte[tables.graph().switchCount()][];
            Arrays.setAll(rows, tables::row);
            new LocalSearch(tables.destinations(), rows, freedom.get()).balance();
        }
        return tables;
    }

    /** For new tables: relieves all slow links, and lowers the worst load as far as it can. */
    public void balance() {
        BitSet slow = SlowLinks.in(destinations);
        forEachLidOffset(moves -> {
            if (!slow.isEmpty()) {
                Relief.of(slow, moves, EFFORT_FOR_RATES * effort);
            }
            new Levelling(moves, slow.isEmpty() ? effort : 10 * effort).level(0);
        });
    }

    /**
     * For tables in use: moves routes onto the channels that are new or faster, and off those that are slower, until
     * each has its share.
     */
    public void share(BitSet grown, BitSet slowed) {
        forEachLidOffset(moves -> {
            if (!grown.isEmpty()) {
                new Sharing(moves, grown).share();
            }
            if (!slowed.isEmpty()) {
                Relief.of(slowed, moves, EFFORT_FOR_RATES * effort);
            }
        });
    }

    /** Lowers the worst load, as far as it can or until it is low enough. */
    public void level(long enough) {
        forEachLidOffset(moves -> new Levelling(moves, effort).level(enough));
    }

    private void forEachLidOffset(Consumer<Moves> search) {
        for (int offset = 0; offset < 1 << destinations.lmc(); offset++) {
            search.accept(new Moves(destinations, rows, freedom, offset));
        }
    }
}
