package dev.heddle.util.change;

import java.time.Instant;

/**
 * A revision is the time of its change, or one more than the last if the clock has gone back. So none is given out
 * twice, even by a database that was restored or replaced, and those of two databases can be compared.
 */
public final class Revisions {
    private static final int BITS_WITHIN_A_MILLISECOND = 20;

    private Revisions() {}

    static long after(long last, Instant now) {
        return Math.max(last + 1, now.toEpochMilli() << BITS_WITHIN_A_MILLISECOND);
    }

    public static String etag(long revision) {
        return Long.toHexString(revision);
    }
}
