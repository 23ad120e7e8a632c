package dev.heddle.util.change;

/** The database works, but holds a row that Heddle cannot have written. */
public final class DamagedRowException extends StoreException {
    private static final long serialVersionUID = 1L;

    public DamagedRowException(String message, Throwable cause) {
        super(message, cause);
    }
}
