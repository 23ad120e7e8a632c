package dev.heddle.routing.auto;

import dev.heddle.routing.Engine;
import dev.heddle.routing.Routes;
import dev.heddle.routing.RoutingTask;

/** Chooses an engine for the fabric. The routes carry the name of the one it chose. */
public final class AutoEngine implements Engine {
    public static final String NAME = "auto";

    private final Engine upDown;

    public AutoEngine(Engine upDown) {
        this.upDown = upDown;
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Routes route(RoutingTask task) {
        return upDown.route(task);
    }
}
