package dev.heddle.web.rpc;

import io.grpc.Context;

/** Who made the current call, for the event that records a change. */
public final class Caller {
    public static final String ANONYMOUS = "anonymous";

    private static final Context.Key<String> NAME = Context.keyWithDefault("caller", ANONYMOUS);

    private Caller() {}

    /** The name of the caller's token or certificate, or {@code anonymous} where no credentials are configured. */
    public static String name() {
        return NAME.get();
    }

    /** The current context, with the caller known. */
    public static Context known(String name) {
        return Context.current().withValue(NAME, name);
    }
}
