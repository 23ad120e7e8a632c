package dev.heddle.ib.port;

import dev.heddle.ib.mad.Mad;
import java.util.Arrays;

/**
 * One entry of a port's receive queue. The receiver owns the array.
 *
 * @param status 0 for a MAD that arrived; {@link #TIMED_OUT} for one of our own that went unanswered, of which only
 *     the 24-byte header can be relied on
 */
public record Delivery(int status, Address from, byte[] mad) {
    public static final int TIMED_OUT = 110;

    public static Delivery of(Address from, byte[] mad) {
        return new Delivery(0, from, mad);
    }

    public static Delivery timedOut(Address to, byte[] sent) {
        return new Delivery(TIMED_OUT, to, Arrays.copyOf(sent, Mad.HEADER_SIZE));
    }
}
