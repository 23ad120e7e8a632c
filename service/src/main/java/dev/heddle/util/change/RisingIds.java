package dev.heddle.util.change;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.time.InstantSource;

/**
 * Ids that rise across restarts and failovers without asking the database. A manager's first run counts from 1, and
 * any later one from the time in milliseconds. Managers that share a history follow the clock throughout, each with
 * a remainder of its own, so that their ids are in the order of time and never meet.
 */
public final class RisingIds {
    private final InstantSource clock;

    @GuardedBy("this")
    private long last;

    @GuardedBy("this")
    private int seat;

    @GuardedBy("this")
    private int seats = 1;

    public RisingIds(InstantSource clock) {
        this.clock = clock;
    }

    public synchronized long next() {
        long id = seats == 1 ? last + 1 : Math.max(last + 1, clock.millis());
        last = id + Math.floorMod(seat - id, seats);
        return last;
    }

    /** Goes on from the clock, since an earlier run may have given out ids that it did not live to store. */
    public synchronized void followEarlierRun() {
        pass(clock.millis());
    }

    /** Whether the ids still count from 1. */
    public synchronized boolean isFirstRun() {
        return last < clock.millis() / 2;
    }

    public synchronized void pass(long id) {
        last = Math.max(last, id);
    }

    /** @param ownSeat this manager's place among those that share the history, from 0 */
    public synchronized void share(int ownSeat, int managers) {
        seat = ownSeat;
        seats = managers;
    }
}
