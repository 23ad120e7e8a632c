package dev.heddle.ib.port;

/** A monotonic clock. Only differences between its readings mean anything. */
@FunctionalInterface
public interface Ticker {
    Ticker SYSTEM = System::nanoTime;

    long nanos();
}
