package dev.heddle.ib.mad;

/** The bytes are not what their header claims. No decoder throws anything else. */
public final class MalformedMadException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public MalformedMadException(String message) {
        // The fabric can cause these at line rate, so they carry no stack trace.
        super(message, null, false, false);
    }
}
