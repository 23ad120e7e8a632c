package dev.heddle.manager.sa;

import dev.heddle.ib.mad.MadStatus;
import dev.heddle.ib.sa.Sa;
import dev.heddle.util.change.RefusedException;

/** A request is answered with this status instead of records. */
final class SaException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final int status;

    SaException(MadStatus status, String cause) {
        // Hosts can send bad requests at line rate, so the exception carries no stack trace.
        super(cause, null, false, false);
        this.status = status.code();
    }

    static SaException invalid(String cause) {
        return new SaException(Sa.INVALID_REQUEST, cause);
    }

    static SaException of(RefusedException refusal) {
        return new SaException(
                refusal.reason() == RefusedException.Reason.EXHAUSTED ? Sa.NO_RESOURCES : Sa.INVALID_REQUEST,
                refusal.getMessage());
    }

    MadStatus status() {
        return new MadStatus(status);
    }
}
