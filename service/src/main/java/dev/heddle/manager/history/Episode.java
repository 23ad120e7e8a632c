package dev.heddle.manager.history;

import java.time.Instant;
import java.util.List;

/**
 * A time during which something was wrong with a link.
 *
 * @param last when it was last seen to go on, which is its end once it is over
 * @param amount as its kind says
 * @param jobs the first of those whose flows crossed the link when it began
 */
public record Episode(
        Kind kind, Instant start, Instant last, boolean over, double amount, String detail, List<String> jobs) {
    /** Their names are stored. */
    public enum Kind {
        DOWN,
        /** Below the best rate that the link has had. The amount is the share of it that is lost. */
        SLOW,
        /** The amount is the sum of all that were reported. It ends by itself after ten quiet minutes. */
        ERRORS,
        /** The amount is the most ticks of waiting a second. It ends by itself after ten quiet minutes. */
        CONGESTED,
        /** Kept out of routing because it flaps or cannot be configured. */
        HELD,
        /** Kept out of routing because of its errors. */
        HELD_FOR_ERRORS;

        boolean endsWhenQuiet() {
            return this == ERRORS || this == CONGESTED;
        }
    }

    /** Whether it went on at or after this time. */
    public boolean lastedUntil(Instant time) {
        return !over || !last.isBefore(time);
    }

    Episode continued(Instant now, double more, String words) {
        double total =
                switch (kind) {
                    case ERRORS -> amount + more;
                    case CONGESTED -> Math.max(amount, more);
                    default -> more;
                };
        return new Episode(kind, start, now, false, total, words, jobs);
    }

    Episode endedAt(Instant end) {
        return new Episode(kind, start, end, true, amount, detail, jobs);
    }

    Episode hitting(List<String> ids) {
        return new Episode(kind, start, last, over, amount, detail, ids);
    }
}
