package dev.heddle.util.change;

import java.util.Objects;

/** The database cannot be used, or what it holds is not known. Nothing was changed, unless a subclass says otherwise. */
public sealed class StoreException extends RuntimeException
        permits ConflictException, DamagedRowException, UnknownOutcomeException {
    private static final long serialVersionUID = 1L;

    public StoreException(String message) {
        super(message);
    }

    public StoreException(String message, Throwable cause) {
        super(message, cause);
    }

    @Override
    public String getMessage() {
        return Objects.requireNonNull(super.getMessage());
    }
}
