package dev.heddle.sim;

import dev.heddle.ib.mad.MadStatus;

/** Ends an agent's work on a request with an error status. */
final class Refused extends RuntimeException {
    private static final long serialVersionUID = 1L;

    final SimRefusal.Kind kind;
    final String reason;
    private final int status;

    Refused(SimRefusal.Kind kind, MadStatus status, String reason) {
        super(reason, null, false, false);
        this.kind = kind;
        this.reason = reason;
        this.status = status.code();
    }

    static Refused invalid(String reason) {
        return new Refused(SimRefusal.Kind.INVALID_VALUE, MadStatus.INVALID_VALUE, reason);
    }

    static Refused unsupported(String reason) {
        return new Refused(SimRefusal.Kind.UNSUPPORTED, MadStatus.UNSUPPORTED_ATTRIBUTE, reason);
    }

    MadStatus status() {
        return new MadStatus(status);
    }
}
