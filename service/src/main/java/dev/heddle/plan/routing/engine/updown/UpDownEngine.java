package dev.heddle.plan.routing.engine.updown;

import dev.heddle.ib.Guid;
import dev.heddle.model.forwarding.VlAssignment;
import dev.heddle.plan.routing.Engine;
import dev.heddle.plan.routing.NextHops;
import dev.heddle.plan.routing.OrderedCounters;
import dev.heddle.plan.routing.PortPreferences;
import dev.heddle.plan.routing.Rationale;
import dev.heddle.plan.routing.Routes;
import dev.heddle.plan.routing.RoutingTask;
import dev.heddle.plan.routing.Tiers;
import dev.heddle.plan.routing.balance.Freedom;
import dev.heddle.plan.routing.balance.LocalSearch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/** Up/down routing (Schroeder et al., 1991), ranked from root switches. It is sound on any fabric, on one VL. */
public final class UpDownEngine implements Engine {
    public static final String NAME = "updn";

    private final List<Guid> givenRoots;
    private final PortPreferences preferences;

    public UpDownEngine(List<Guid> givenRoots) {
        this(givenRoots, PortPreferences.NONE);
    }

    /** @param givenRoots a component of the fabric that has none of these finds its own roots */
    public UpDownEngine(List<Guid> givenRoots, PortPreferences preferences) {
        this.givenRoots = List.copyOf(givenRoots);
        this.preferences = preferences;
    }

    @Override
    public Routes route(RoutingTask task) {
        BitSet given = Roots.named(task.destinations(), givenRoots);
        RootFinder finder = new RootFinder(task);
        List<RootFinder.Found> found = new ArrayList<>();
        for (int[] component : Tiers.components(task.graph(), task.hops())) {
            int[] listed = Arrays.stream(component).filter(given::get).toArray();
            found.add(listed.length > 0 ? new RootFinder.Found(listed, "in the root list") : finder.find(component));
        }
        int[] roots = found.stream()
                .flatMapToInt(component -> IntStream.of(component.roots()))
                .toArray();
        String explanation =
                (given.isEmpty() && !givenRoots.isEmpty() ? "No listed root is in the fabric. " : "") + explain(found);
        return route(
                task,
                Tiers.belowRoots(task.graph(), roots),
                preferences,
                new Rationale(NAME, explanation, "", Roots.guids(task.graph(), roots), List.of()));
    }

    private static String explain(List<RootFinder.Found> found) {
        if (found.size() != 1) {
            return found.isEmpty()
                    ? "There is no switch to route."
                    : "Ranked each of the fabric's " + found.size() + " components from its own roots.";
        }
        int count = found.get(0).roots().length;
        return "Ranked from the " + (count == 1 ? "switch " : count + " switches ")
                + found.get(0).reason() + ".";
    }

    static Routes route(RoutingTask task, int[] heights, PortPreferences preferences, Rationale rationale) {
        Orientation orientation = new Orientation(task.destinations(), heights);
        NextHops nextHops = orientation.nextHops();
        return new Routes(
                LocalSearch.weighRates(
                        OrderedCounters.fill(task.destinations(), nextHops, true, preferences, null),
                        () -> Freedom.among(nextHops, task.destinations())),
                VlAssignment.SINGLE,
                orientation.floodTree(),
                rationale);
    }
}
