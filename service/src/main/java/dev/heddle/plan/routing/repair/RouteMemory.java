package dev.heddle.plan.routing.repair;

import com.google.common.collect.Streams;
import dev.heddle.ib.Guid;
import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.model.topology.Topology;
import dev.heddle.plan.routing.Hosts;
import dev.heddle.plan.routing.Rationale;
import dev.heddle.plan.routing.Routing;
import dev.heddle.plan.routing.completion.RouteCompleter;
import dev.heddle.plan.routing.usage.Usage;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What repairs need to know of the past. It is immutable, and holds at most five sets of tables:
 *
 * <ul>
 *   <li>the routes in force;
 *   <li>the baseline, from when every known cable was last in place at its best rate;
 *   <li>a former baseline, if a new cable ended it while some of its own were away;
 *   <li>the routes of the last two states in between, as a link that retrains may be seen down on its way.
 * </ul>
 */
public final class RouteMemory {
    private static final int MAX_GROWTH = 2;

    /** Larger tables take so much heap that only the baseline is kept. */
    private static final long MAX_ENTRIES_OF_EXTRAS = 32_000_000;

    private static final int MAX_RECENT = 2;

    /** The fabric as the engine saw it, and what the engine said. */
    private record Original(int switches, int hosts, Rationale rationale) {}

    private final Original original;
    private final KnownRoutes current;
    private final KnownRoutes baseline;

    private final @Nullable KnownRoutes formerBaseline;
    private final List<KnownRoutes> recent;

    private RouteMemory(
            Original original,
            KnownRoutes current,
            KnownRoutes baseline,
            @Nullable KnownRoutes formerBaseline,
            List<KnownRoutes> recent) {
        this.original = original;
        this.current = current;
        this.baseline = baseline;
        boolean hasRoom = current.routing().tables().entries() <= MAX_ENTRIES_OF_EXTRAS;
        this.formerBaseline = hasRoom ? formerBaseline : null;
        this.recent = hasRoom ? recent : List.of();
    }

    public static RouteMemory of(Routing routing) {
        Destinations destinations = routing.tables().destinations();
        KnownRoutes known = new KnownRoutes(routing);
        return new RouteMemory(
                new Original(destinations.graph().switchCount(), hosts(destinations), routing.rationale()),
                known,
                known,
                null,
                List.of());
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

    /** The routes that a cable that returns may bring back, the baseline first. */
    List<KnownRoutes> past() {
        return Streams.concat(Stream.of(baseline), recent.stream(), Stream.ofNullable(formerBaseline))
                .toList();
    }

    /** The memory once these routes are in force. */
    RouteMemory after(Routing repaired) {
        SwitchGraph graph = repaired.tables().graph();

        Rewiring sinceBaseline = new Rewiring(baseline.graph(), graph);
        KnownRoutes next = Stream.concat(Stream.of(current), past().stream())
                .filter(known -> new Rewiring(known.graph(), graph).isNone())
                .findFirst()
                .map(known -> known.succeededBy(repaired))
                .orElseGet(() -> new KnownRoutes(repaired));
        if (sinceBaseline.isNone()) {
            return new RouteMemory(original, next, next, formerBaseline, List.of());
        }
        if (!sinceBaseline.grown().isEmpty()) {
            return new RouteMemory(original, next, next, baselineWithMostAway(graph), List.of());
        }
        List<KnownRoutes> lately = Stream.concat(Stream.of(current), recent.stream())
                .filter(known -> !known.equals(baseline) && !new Rewiring(known.graph(), graph).isNone())
                .limit(MAX_RECENT)
                .toList();
        return new RouteMemory(original, next, baseline, formerBaseline, lately);
    }

    /** Of the two baselines, the one with more cables away; none if neither has any. */
    private @Nullable KnownRoutes baselineWithMostAway(SwitchGraph graph) {
        int losses = new Rewiring(baseline.graph(), graph).losses();
        int formerLosses = formerBaseline == null ? 0 : new Rewiring(formerBaseline.graph(), graph).losses();
        return formerLosses > losses ? formerBaseline : losses > 0 ? baseline : null;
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
