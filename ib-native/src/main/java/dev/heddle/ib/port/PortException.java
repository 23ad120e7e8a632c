package dev.heddle.ib.port;

/** A port cannot do what was asked. The message is one line that names the cause and, where there is one, the cure. */
public sealed class PortException extends RuntimeException permits PortLostException {
    private static final long serialVersionUID = 1L;

    public PortException(String message) {
        super(message);
    }

    public PortException(String message, Throwable cause) {
        super(message, cause);
    }
}
