package dev.heddle.ib.port;

/** The adapter was reset or removed. What was open on it stays dead, even when the adapter is back. */
public final class PortLostException extends PortException {
    private static final long serialVersionUID = 1L;

    public PortLostException(String message) {
        super(message);
    }
}
