package dev.heddle.manager.sweep.discover;

/** The manager's own node cannot be read, so nothing can be said of the fabric. */
public final class LocalPortException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    LocalPortException(String cause) {
        super("the manager's own port cannot be read (" + cause + "); check the adapter, and the M_Key if one is set");
    }
}
