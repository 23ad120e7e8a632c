package dev.heddle.ib.mad;

/** The bytes are not what their header claims. No decoder throws anything else. */
public final class MalformedMadException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public MalformedMadException(String message) {
        // The fabric can send malformed MADs at line rate, so the exception carries no stack trace.
        super(message, null, false, false);
    }
}
