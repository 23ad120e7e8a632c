package dev.heddle.plan.routing.repair;

import dev.heddle.ib.Guid;
import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.topology.Topology;
import dev.heddle.plan.routing.Hosts;
import dev.heddle.plan.routing.Rationale;
import dev.heddle.plan.routing.Routing;
import dev.heddle.plan.routing.completion.RouteCompleter;
import dev.heddle.plan.routing.usage.Usage;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/**
 * What repairs need to know of the past: the routes in force, and the baseline, which is those from when every known
 * cable was last in place. It is immutable, and holds at most these two sets of tables.
 */
public final class RouteMemory {
    private static final int MAX_GROWTH = 2;

    /** The fabric as the engine saw it, and what the engine said. */
    private record Original(int switches, int hosts, Rationale rationale) {}

    private final Original original;
    private final KnownRoutes current;
    private final KnownRoutes baseline;

    private RouteMemory(Original original, KnownRoutes current, KnownRoutes baseline) {
        this.original = original;
        this.current = current;
        this.baseline = baseline;
    }

    public static RouteMemory of(Routing routing) {
        Destinations destinations = routing.tables().destinations();
        KnownRoutes known = new KnownRoutes(routing);
        return new RouteMemory(
                new Original(destinations.graph().switchCount(), hosts(destinations), routing.rationale()),
                known,
                known);
    }

    private static int hosts(Destinations destinations) {
        return Arrays.stream(Hosts.perSwitch(destinations)).sum();
    }

    /**
     * Whether most of the fabric was not there when it was routed, as when a cluster is being switched on. The engine
     * could not see its shape then, so patching those routes would serve it badly for good.
     */
    public boolean isOutgrownBy(Destinations destinations) {
        return isOutgrownBy(destinations.graph().switchCount())
                || (destinations.count() > MAX_GROWTH * original.hosts
                        && hosts(destinations) > MAX_GROWTH * original.hosts);
    }

    public boolean isOutgrownBy(long switches) {
        return switches > (long) MAX_GROWTH * original.switches;
    }

    /** Does now the part of the next repair that reads every entry and does not depend on what fails. */
    public void prepareForRepair() {
        if (RouteCompleter.understands(current.routing().vls())) {
            var unused = current.usage().get();
        }
    }

    /** Of the routes in force. It is worked out once, and must not be changed. */
    public Usage usage() {
        return Objects.requireNonNull(current.usage().get());
    }

    KnownRoutes current() {
        return current;
    }

    KnownRoutes baseline() {
        return baseline;
    }

    RouteMemory with(KnownRoutes newCurrent, KnownRoutes newBaseline) {
        return new RouteMemory(original, newCurrent, newBaseline);
    }

    /** The engine's rationale, less the switches and hosts that are gone. */
    Rationale rationaleFor(Topology topology) {
        Rationale given = original.rationale;
        List<Guid> roots = given.roots().stream()
                .filter(root -> topology.node(root).isPresent())
                .toList();
        List<Guid> hostOrder = given.hostOrder().stream()
                .filter(host -> topology.endPort(host).isPresent())
                .toList();
        return new Rationale(given.engine(), given.explanation(), given.shape(), roots, hostOrder);
    }
}
