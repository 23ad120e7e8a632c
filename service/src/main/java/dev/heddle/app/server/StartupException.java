package dev.heddle.app.server;

import org.jspecify.annotations.Nullable;

/** Why Heddle cannot start, in one line for the operator. */
public final class StartupException extends RuntimeException {
    private static final long serialVersionUID = 1;

    StartupException(String reason) {
        this(reason, null);
    }

    StartupException(String reason, @Nullable Throwable cause) {
        super(reason.strip().replaceAll("\\s*\\R\\s*", " "), cause);
    }
}
