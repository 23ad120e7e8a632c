package dev.heddle.manager.counters;

import dev.heddle.model.topology.PortId;
import java.time.Instant;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * One thing that is wrong with a link.
 *
 * @param port the end that shows it
 * @param amount larger is worse, among symptoms of one kind
 * @param start by the link's record, if that tells
 * @param usual of a degraded link, whether most links of its sort run just so, and it was never seen to run faster
 */
public record Symptom(
        Kind kind,
        PortId port,
        double amount,
        String detail,
        @Nullable Instant start,
        boolean usual) {
    static final Comparator<Symptom> WORST_FIRST = Comparator.comparing(Symptom::usual)
            .thenComparing(Symptom::kind)
            .thenComparing(Symptom::amount, Comparator.reverseOrder());

    Symptom(Kind kind, PortId port, double amount, String detail) {
        this(kind, port, amount, detail, null, false);
    }

    Symptom since(@Nullable Instant time) {
        return new Symptom(kind, port, amount, detail, time, usual);
    }

    Symptom asUsual() {
        return new Symptom(kind, port, amount, detail, start, true);
    }

    /** From worst to mildest. */
    public enum Kind {
        /** The amount is how often the link went down recently. */
        FLAPPING,
        /** The amount is the recent errors. */
        ERRORS,
        /** The amount is the share of its rate that the link has lost. */
        DEGRADED,
        /** The amount is PortXmitWait ticks a second. */
        CONGESTED
    }
}
