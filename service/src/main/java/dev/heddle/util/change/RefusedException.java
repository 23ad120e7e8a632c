package dev.heddle.util.change;

import java.util.Objects;

/** A change that cannot be made. Nothing has changed, and the message says why in the operator's terms. */
public final class RefusedException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** The kinds of refusal that a caller can act on differently. */
    public enum Reason {
        INVALID,
        NOT_FOUND,
        ALREADY_EXISTS,
        /** The request is well formed, but the present state does not allow it. */
        NOT_ALLOWED,
        /** Only the master may make the change. */
        NOT_MASTER,
        /** The etag is not the current one. */
        STALE,
        EXHAUSTED
    }

    private final Reason reason;

    public RefusedException(Reason reason, String message) {
        // Hosts can cause these at line rate, so they carry no stack trace.
        super(message, null, false, false);
        this.reason = reason;
    }

    public Reason reason() {
        return reason;
    }

    @Override
    public String getMessage() {
        return Objects.requireNonNull(super.getMessage());
    }
}
