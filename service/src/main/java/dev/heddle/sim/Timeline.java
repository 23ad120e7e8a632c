package dev.heddle.sim;

import dev.heddle.ib.port.Ticker;
import java.time.Duration;
import java.util.List;
import java.util.PriorityQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The clock, the events that wait for it, and the one lock of a simulation. It has no thread: due events are run by
 * whoever next calls in or waits.
 */
final class Timeline implements Ticker {
    static final int NO_CLIENT = 0;

    /** Parties have timers of their own, so simulated time never leaps further than this between their steps. */
    private static final long PARTY_TICK = Duration.ofMillis(25).toNanos();

    private record Event(long due, long order, Runnable action) implements Comparable<Event> {
        @Override
        public int compareTo(Event other) {
            return due != other.due ? Long.compare(due, other.due) : Long.compare(order, other.order);
        }
    }

    private static final class Party {
        final Runnable step;
        boolean busy;

        Party(Runnable step) {
            this.step = step;
        }
    }

    private final boolean simulated;
    private final long origin;
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition news = lock.newCondition();
    private final PriorityQueue<Event> events = new PriorityQueue<>();
    private final List<Party> parties = new CopyOnWriteArrayList<>();
    private long virtualNow;
    private long scheduled;
    private long nextPartyTick;
    private int waiter;

    Timeline(boolean simulated) {
        this.simulated = simulated;
        this.origin = simulated ? 0 : System.nanoTime();
    }

    @Override
    public long nanos() {
        return simulated ? virtualNow : System.nanoTime() - origin;
    }

    /** Works on a fabric that is up to date, with no other thread in it. */
    <T extends @Nullable Object> T call(Supplier<T> work) {
        lock.lock();
        try {
            if (lock.getHoldCount() == 1) {
                runDueEvents();
            }
            return work.get();
        } finally {
            lock.unlock();
        }
    }

    void run(Runnable work) {
        call(() -> {
            work.run();
            return true;
        });
    }

    void schedule(long delay, Runnable action) {
        Event event = new Event(nanos() + delay, scheduled++, action);
        events.add(event);
        if (event.equals(events.peek())) {
            news.signalAll();
        }
    }

    /** Like {@link #schedule}, but without a delay the action runs within this call. */
    void after(long delay, Runnable action) {
        if (delay == 0) {
            action.run();
        } else {
            schedule(delay, action);
        }
    }

    /** Wakes whoever waits. News for any client but the one whose wait brought it has the parties stepped. */
    void wake(int client) {
        news.signalAll();
        if (client != waiter) {
            nextPartyTick = 0;
        }
    }

    Runnable addParty(Runnable step) {
        if (!simulated) {
            throw new IllegalStateException("on real time each party runs on a thread of its own");
        }
        Party party = new Party(step);
        parties.add(party);
        nextPartyTick = 0;
        return () -> parties.remove(party);
    }

    /** Lets events and parties run until the condition holds or the time is up. The caller holds the lock. */
    boolean await(int client, BooleanSupplier condition, long wait) {
        long deadline = nanos() + Math.min(wait, Long.MAX_VALUE / 4);
        do {
            waiter = client;
            runDueEvents();
            waiter = NO_CLIENT;
            if (condition.getAsBoolean()) {
                return true;
            }
        } while (nanos() < deadline && waitOnce(deadline));
        return false;
    }

    private boolean waitOnce(long deadline) {
        Event next = events.peek();
        long until = next == null ? deadline : Math.min(deadline, next.due);
        if (!simulated) {
            return sleep(until - nanos());
        }
        if (parties.isEmpty()) {
            virtualNow = until;
        } else if (virtualNow >= nextPartyTick) {
            stepParties();
        } else {
            virtualNow = Math.min(until, nextPartyTick);
        }
        return true;
    }

    @SuppressWarnings("WaitNotInLoop") // The loop is in await.
    private boolean sleep(long nanos) {
        try {
            news.await(nanos, TimeUnit.NANOSECONDS);
            return true;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    private void stepParties() {
        nextPartyTick = virtualNow + PARTY_TICK;
        for (Party party : parties) {
            if (!party.busy && parties.contains(party)) {
                party.busy = true;
                try {
                    party.step.run();
                } finally {
                    party.busy = false;
                }
            }
        }
    }

    private void runDueEvents() {
        if (events.isEmpty()) {
            return;
        }
        long now = nanos();
        while (!events.isEmpty() && events.element().due <= now) {
            events.remove().action.run();
        }
    }
}
