package dev.heddle.policy.cabling;

import org.jspecify.annotations.Nullable;

/**
 * One cable that is not as planned.
 *
 * @param expected absent for an extra cable
 * @param actual absent for a missing one
 */
public record CablingFault(
        Kind kind, @Nullable Cable expected, @Nullable Cable actual, String message) {
    public enum Kind {
        MISSING,
        EXTRA,
        /** The cable has one end where it should, or joins the right nodes by other ports. */
        MOVED,
        SLOW
    }

    static CablingFault missing(Cable expected) {
        return new CablingFault(Kind.MISSING, expected, null, "no link from " + expected);
    }

    static CablingFault extra(Cable actual) {
        return new CablingFault(Kind.EXTRA, null, actual, "unplanned link from " + actual);
    }

    static CablingFault moved(Cable expected, Cable actual) {
        return new CablingFault(
                Kind.MOVED, expected, actual, "the cable from " + actual + " should go from " + expected);
    }

    static CablingFault slow(Cable expected, Cable actual) {
        return new CablingFault(
                Kind.SLOW,
                expected,
                actual,
                "the link from " + actual + " runs at " + actual.rate() + ", not " + expected.rate());
    }
}
