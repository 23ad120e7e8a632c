package dev.heddle.plan.routing.repair;

import static dev.heddle.plan.routing.Samples.generate;
import static dev.heddle.plan.routing.Samples.loads;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Sets;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.model.topology.Topology;
import dev.heddle.plan.Planners;
import dev.heddle.plan.RoutePlan;
import dev.heddle.plan.RoutePlanner;
import dev.heddle.plan.RoutingPolicy;
import dev.heddle.plan.routing.engine.sssp.Fabrics;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class StillnessTest {
    private static final RoutePlanner AUTO = Planners.of(RoutingPolicy.DEFAULT);
    private static final Topology TREE = generate("fattree2:36");
    private static final SwitchGraph GRAPH = SwitchGraph.of(TREE);
    private static final int[] SPINES = IntStream.range(0, GRAPH.switchCount())
            .filter(sw -> GRAPH.degree(sw) == 36)
            .toArray();

    private static Link cable(int spine, int place) {
        return GRAPH.link(GRAPH.firstChannel(SPINES[spine]) + place);
    }

    /** A drained switch keeps one cable, by which it is managed. */
    private static Set<Link> drained(int spine) {
        return IntStream.range(1, 36).mapToObj(place -> cable(spine, place)).collect(Collectors.toSet());
    }

    private static Topology without(Set<Link> some, Set<Link> others) {
        return TREE.without(Sets.union(some, others), Set.of());
    }

    private static long moved(RoutePlan before, RoutePlan after) {
        return RouteChanges.between(before.routing().tables(), after.routing().tables())
                .total();
    }

    @Test
    void deadCablesThatComeBackWithADrainedSpineCostNoMoreThanTheirShare() {
        Set<Link> dead = Set.of(cable(3, 5), cable(3, 20));
        RoutePlan first = AUTO.fresh(without(dead, Set.of()));
        RoutePlan away = AUTO.repair(first, without(dead, drained(3)));

        RoutePlan back = AUTO.repair(away, TREE);

        assertThat((double) moved(away, back)).isLessThan(1.3 * moved(first, away));
        assertThat(loads(back.routing()).worst()).isLessThan(730);
    }

    @Test
    void aNewCableElsewhereDoesNotMakeADrainedSpinesRoutesForgotten() {
        Set<Link> dead = Set.of(cable(7, 5));
        RoutePlan first = AUTO.fresh(without(dead, Set.of()));
        RoutePlan away = AUTO.repair(first, without(dead, drained(3)));
        RoutePlan mended = AUTO.repair(away, without(Set.of(), drained(3)));

        RoutePlan back = AUTO.repair(mended, TREE);

        assertThat(moved(first, back)).isLessThan(moved(first, away) / 4);
    }

    @Test
    void aFirmwareRoundLeavesNearlyAllRoutesWhereTheyWere() {
        Set<Link> dead = new HashSet<>(Set.of(cable(3, 5), cable(3, 20), cable(11, 9)));
        RoutePlan first = AUTO.fresh(without(dead, Set.of()));
        RoutePlan plan = first;

        for (int spine = 0; spine < SPINES.length; spine++) {
            plan = AUTO.repair(plan, without(dead, drained(spine)));
            dead.removeAll(drained(spine));
            plan = AUTO.repair(plan, without(dead, Set.of()));
        }

        assertThat(moved(first, plan)).isLessThan(first.routing().tables().entries() / 50);
    }

    @Test
    void aCableThatReturnsMovesNoRouteThatAnotherCutHasPlaced() {
        Set<Link> others = Set.of(cable(1, 4), cable(2, 4), cable(5, 4), cable(5, 9));
        Link returning = cable(0, 4);
        RoutePlan plan = AUTO.repair(AUTO.fresh(TREE), without(Set.of(returning), Set.of()));
        RoutePlan before = AUTO.repair(plan, without(Set.of(returning), others));

        UnicastTables after =
                AUTO.repair(before, without(Set.of(), others)).routing().tables();

        for (int sw = 0; sw < GRAPH.switchCount(); sw++) {
            for (int destination = 0; destination < after.destinations().count(); destination++) {
                if (after.port(sw, destination) != before.routing().tables().port(sw, destination)) {
                    assertThat(Fabrics.path(after, sw, destination).stream().map(after.graph()::link))
                            .contains(returning);
                }
            }
        }
    }
}
