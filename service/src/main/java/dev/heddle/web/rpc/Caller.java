package dev.heddle.web.rpc;

import dev.heddle.api.v1.ErrorReason;
import dev.heddle.ib.PKey;
import io.grpc.Context;
import io.grpc.StatusRuntimeException;
import java.util.Optional;

/** Who made the current call, for the event that records a change, and how far it is confined. */
public final class Caller {
    public static final String ANONYMOUS = "anonymous";

    private static final Context.Key<String> NAME = Context.keyWithDefault("caller", ANONYMOUS);
    private static final Context.Key<Optional<AccessScope>> SCOPE = Context.keyWithDefault("scope", Optional.empty());

    private Caller() {}

    /** The name of the caller's token or certificate, or {@code anonymous} where no credentials are configured. */
    public static String name() {
        return NAME.get();
    }

    /** Empty unless the caller is confined. */
    static Optional<AccessScope> scope() {
        return SCOPE.get();
    }

    static boolean mayChange(PKey partition) {
        return scope().map(scope -> scope.covers(partition)).orElse(true);
    }

    /** Refuses a confined caller a change to a partition outside its scope, or to a group or service in one. */
    static void requireScope(String field, PKey partition) {
        if (!mayChange(partition)) {
            throw outOfScope(field, partition.isValid() ? "partition " + partition.limited() : "what has no P_Key");
        }
    }

    /** For a caller that is confined. */
    static StatusRuntimeException outOfScope(String field, String what) {
        return Errors.of(
                ErrorReason.PERMISSION_DENIED, field, scope().orElseThrow().refusal(what));
    }

    /** The current context, with the caller known. */
    public static Context known(String name, Optional<AccessScope> scope) {
        return Context.current().withValues(NAME, name, SCOPE, scope);
    }
}
