package dev.heddle.plan.routing.repair;

import dev.heddle.plan.routing.Routing;
import java.util.Optional;

/** One way to keep a fabric's routes. Its result is yet to be verified, and is empty if this way does not work. */
@FunctionalInterface
public interface Attempt {
    Optional<Routing> run();
}
