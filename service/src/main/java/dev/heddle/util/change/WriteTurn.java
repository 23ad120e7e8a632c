package dev.heddle.util.change;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/** Lets one stored change through at a time. Behind a slow database the others fail promptly instead of piling up. */
public final class WriteTurn {
    private static final Duration MAX_WAIT = Duration.ofSeconds(5);

    private final ReentrantLock lock = new ReentrantLock(true);

    /** @throws StoreException if the turn does not come within five seconds */
    public <T> T take(Supplier<T> change) {
        try {
            if (!lock.tryLock(MAX_WAIT.toMillis(), TimeUnit.MILLISECONDS)) {
                throw new StoreException("the database is still busy with earlier changes: try again");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new StoreException("interrupted while waiting for the database", e);
        }
        try {
            return change.get();
        } finally {
            lock.unlock();
        }
    }
}
