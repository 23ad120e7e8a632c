package dev.heddle.subnet;

import dev.heddle.ib.port.Ticker;
import java.time.InstantSource;

/**
 * The time that a subnet lives in.
 *
 * @param threaded whether the subnet runs threads of its own; without them its owner calls its step methods
 */
public record Timing(Ticker ticker, InstantSource clock, boolean threaded) {
    public static final Timing REAL = new Timing(Ticker.SYSTEM, InstantSource.system(), true);

    public static Timing stepped(Ticker ticker, InstantSource clock) {
        return new Timing(ticker, clock, false);
    }
}
