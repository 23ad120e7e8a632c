package dev.heddle.plan.routing;

/** A routing algorithm. It is a pure function of its task and settings, so one engine may serve many fabrics. */
public interface Engine {
    /** @throws UnfitFabricException if the algorithm cannot route this fabric within the task's limits */
    Routes route(RoutingTask task);
}
