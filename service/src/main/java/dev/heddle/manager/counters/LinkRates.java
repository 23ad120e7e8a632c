package dev.heddle.manager.counters;

import dev.heddle.ib.perf.PortCounter;
import dev.heddle.model.topology.Link;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/**
 * What a link carries. A figure is absent where neither end could measure it.
 *
 * @param aWait PortXmitWait ticks a second at the end {@code a}
 */
public record LinkRates(OptionalDouble aToBGbps, OptionalDouble bToAGbps, OptionalDouble aWait, OptionalDouble bWait) {
    private static final double GBPS_PER_BYTE = Byte.SIZE / 1e9;

    /** Between the last two polls. */
    public static LinkRates of(Link link, Readings readings) {
        Reading a = readings.of(link.a()).orElse(null);
        Reading b = readings.of(link.b()).orElse(null);
        return new LinkRates(
                gbps(a, b), gbps(b, a), rate(a, PortCounter.TRANSMIT_WAIT), rate(b, PortCounter.TRANSMIT_WAIT));
    }

    /** That of the busier direction. */
    public OptionalDouble gbps() {
        return higher(aToBGbps, bToAGbps);
    }

    /** That of the end that waits more. */
    public OptionalDouble waitTicks() {
        return higher(aWait, bWait);
    }

    /** What one end sends the other receives, so either can tell. */
    private static OptionalDouble gbps(@Nullable Reading from, @Nullable Reading to) {
        OptionalDouble sent = rate(from, PortCounter.TRANSMIT_DATA);
        OptionalDouble bytes = sent.isPresent() ? sent : rate(to, PortCounter.RECEIVE_DATA);
        return bytes.isPresent() ? OptionalDouble.of(bytes.getAsDouble() * GBPS_PER_BYTE) : bytes;
    }

    private static OptionalDouble rate(@Nullable Reading reading, PortCounter counter) {
        return reading == null ? OptionalDouble.empty() : reading.rate(counter);
    }

    private static OptionalDouble higher(OptionalDouble one, OptionalDouble other) {
        return one.isEmpty() || (other.isPresent() && other.getAsDouble() > one.getAsDouble()) ? other : one;
    }
}
