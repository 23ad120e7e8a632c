package dev.heddle.plan.routing.repair;

import static dev.heddle.plan.routing.Samples.generate;
import static dev.heddle.plan.routing.Samples.rows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.model.topology.Topology;
import dev.heddle.plan.Planners;
import dev.heddle.plan.RoutePlan;
import dev.heddle.plan.RoutePlan.Origin;
import dev.heddle.plan.RoutePlanner;
import dev.heddle.plan.RoutingPolicy;
import dev.heddle.plan.routing.NextHops;
import dev.heddle.plan.routing.PortCounters;
import dev.heddle.plan.routing.RoutingTask;
import dev.heddle.plan.routing.Samples;
import dev.heddle.plan.routing.completion.Kept;
import dev.heddle.plan.routing.engine.sssp.Fabrics;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class AdoptionTest {
    private static final Topology TREE = generate("fattree3:8,shuffle");
    private static final RoutePlanner AUTO = Planners.of(RoutingPolicy.DEFAULT);

    private static UnicastTables shortestPaths(Topology topology) {
        RoutingTask task = Samples.task(topology, 0, 1);
        return PortCounters.fill(task.destinations(), NextHops.shortest(task.graph(), task.hops()), true);
    }

    private static RouteChanges adopt(RoutePlanner planner, UnicastTables found) {
        RoutePlan plan = planner.adopt(found, RouteNotes.NONE);
        assertThat(plan.origin()).isEqualTo(Origin.ADOPTED);
        return RouteChanges.between(found, plan.routing().tables());
    }

    @Test
    void ourOwnTablesAreKnownAsSuch() {
        RoutePlan before = AUTO.fresh(TREE);
        RoutePlan after = AUTO.adopt(before.routing().tables(), RouteNotes.NONE);
        assertThat(after.origin()).isEqualTo(Origin.ADOPTED);
        assertThat(after.routing().rationale()).isEqualTo(before.routing().rationale());
    }

    @ParameterizedTest
    @CsvSource({"lash, torus:5x5:2", "dfsssp, dragonfly:4:2:2", "torus-2QoS, torus:5x5:2", "nue, random:30:4:2"})
    void aRestartChangesNoEntryOfAnEngineWithVlsEvenAfterARepair(String engine, String spec) {
        RoutePlanner planner = Planners.of(Planners.policy(engine));
        Topology whole = generate(spec);
        RoutePlan plan = planner.fresh(whole);
        assertThat(plan.routing().vls().count()).isGreaterThan(1);
        assertThat(adopt(planner, plan.routing().tables()).total()).isZero();
        plan = planner.repair(plan, whole.without(Set.of(SwitchGraph.of(whole).link(11)), Set.of()));
        assertThat(adopt(planner, plan.routing().tables()).total()).isZero();
    }

    @ParameterizedTest
    @MethodSource("dev.heddle.plan.routing.Samples#seeds")
    void withNotesARestartAfterRepairsKeepsEveryEntryAndSlAndTheEnginesName(int seed) {
        RoutePlanner planner =
                Planners.of(Planners.policy(List.of("auto", "nue", "dfsssp").get(seed % 3)));
        Topology whole = Fabrics.arbitrary(seed);
        RoutePlan before = afterFailures(planner, whole, seed);
        UnicastTables found = before.routing().tables();
        RoutePlan after = planner.adopt(found, RouteNotes.of(before.routing()));
        assertThat(rows(after.routing().tables())).isDeepEqualTo(rows(found));
        assertThat(after.routing().vls().serviceLevels())
                .isDeepEqualTo(before.routing().vls().serviceLevels());
        assertThat(after.engine()).isEqualTo(before.engine());
    }

    @ParameterizedTest
    @MethodSource("dev.heddle.plan.routing.Samples#seeds")
    void aRepairedTreeNeedsNoNotes(int seed) {
        assertThat(adopt(AUTO, afterFailures(AUTO, TREE, seed).routing().tables())
                        .total())
                .isZero();
    }

    @Test
    void notesOnOtherTablesDoNoHarm() {
        RoutePlan other = Planners.of(Planners.policy("nue")).fresh(generate("random:90:4:1"));
        RoutePlan plan = AUTO.adopt(shortestPaths(TREE), RouteNotes.of(other.routing()));
        assertThat(plan.engine()).isEqualTo(Adoption.ENGINE);
        assertThat(plan.routing().vls().isSingle()).isTrue();
    }

    private static RoutePlan afterFailures(RoutePlanner planner, Topology whole, int seed) {
        RoutePlan plan = planner.fresh(whole);
        List<Link> links = whole.links();
        Random random = new Random(seed);
        Set<Link> down = new HashSet<>();
        for (int step = 0; step < 4 && !links.isEmpty(); step++) {
            random.ints(2, 0, links.size()).mapToObj(links::get).forEach(down::add);
            plan = planner.repair(plan, whole.without(down, Set.of()));
        }
        return plan;
    }

    @Test
    void aLinkThatReturnsAfterARestartBringsBackTheTablesFromBefore() {
        RoutePlan first = AUTO.fresh(TREE);
        RoutePlan repaired =
                AUTO.repair(first, TREE.without(Set.of(SwitchGraph.of(TREE).link(40)), Set.of()));
        RoutePlan restarted = AUTO.adopt(repaired.routing().tables(), RouteNotes.NONE);
        assertThat(rows(AUTO.repair(restarted, TREE).routing().tables()))
                .isDeepEqualTo(rows(first.routing().tables()));
    }

    @Test
    void missingSwitchLidsAreCompletedAroundEveryAdapterEntry() {
        RouteChanges changes =
                adopt(AUTO, Kept.ADAPTER_ENTRIES.of(shortestPaths(TREE)).tables());
        assertThat(changes.forAdapters()).isZero();
        assertThat(changes.forSwitches()).isEqualTo(80 * 79);
    }

    @Test
    void switchLidsThatCloseACreditLoopAreRoutedAgain() {
        RouteChanges changes = adopt(AUTO, shortestPaths(TREE));
        assertThat(changes.forAdapters()).isZero();
        assertThat(changes.forSwitches()).isPositive();
    }

    @Test
    void aFewBrokenEntriesAreRepaired() {
        UnicastTables sound =
                Planners.of(Planners.policy("updn")).fresh(TREE).routing().tables();
        Destinations destinations = sound.destinations();
        byte[][] rows = rows(sound);
        Random random = new Random(1);
        for (int i = 0; i < 10; i++) {
            rows[random.nextInt(rows.length)][random.nextInt(destinations.count())] = (byte) random.nextInt(10);
        }
        assertThat(adopt(AUTO, new UnicastTables(destinations, rows)).forAdapters())
                .isLessThan(100);
    }

    @Test
    void blankTablesAndCreditLoopsBetweenAdaptersAreRoutedAfresh() {
        Destinations destinations = AUTO.destinations(TREE);
        assertThat(AUTO.adopt(new UnicastTables(destinations, UnicastTables.localRows(destinations)), RouteNotes.NONE)
                        .origin())
                .isEqualTo(Origin.FRESH);
        UnicastTables looped = shortestPaths(generate("torus:7x7:1"));
        assertThat(AUTO.adopt(looped, RouteNotes.NONE).origin()).isEqualTo(Origin.FRESH);
        assertThat(adopt(Planners.of(RoutingPolicy.DEFAULT.withAllowCreditLoops(true)), looped)
                        .total())
                .isZero();
    }
}
