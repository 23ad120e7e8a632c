package dev.heddle.manager.subnet;

import dev.heddle.ib.port.Ticker;
import dev.heddle.manager.sweep.Computation;
import java.time.InstantSource;

/**
 * The time that a subnet lives in.
 *
 * @param threaded whether the subnet runs threads of its own; without them its owner calls its step methods
 */
public record Timing(Ticker ticker, InstantSource clock, boolean threaded, Computation planning) {
    public static final Timing REAL = new Timing(Ticker.SYSTEM, InstantSource.system(), true, Computation.DIRECT);

    public static Timing stepped(Ticker ticker, InstantSource clock) {
        return new Timing(ticker, clock, false, Computation.DIRECT);
    }

    public Timing planningOn(Computation other) {
        return new Timing(ticker, clock, threaded, other);
    }
}
