package dev.heddle.util.change;

/** Another manager has written to the store since it was read. */
public final class ConflictException extends StoreException {
    private static final long serialVersionUID = 1L;

    public ConflictException() {
        super("another manager is writing to the database: try again");
    }
}
