package dev.heddle.plan.routing.balance;

import static dev.heddle.plan.routing.Samples.generate;
import static dev.heddle.plan.routing.Samples.loads;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.analysis.ChannelLoads;
import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.topology.Topology;
import dev.heddle.plan.Planners;
import dev.heddle.plan.RoutePlan;
import dev.heddle.plan.RoutePlanner;
import dev.heddle.plan.RoutingPolicy;
import dev.heddle.plan.routing.RandomCuts;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LocalSearchTest {
    private static final RoutePlanner AUTO = Planners.of(RoutingPolicy.DEFAULT);

    @ParameterizedTest
    @ValueSource(strings = {"dragonfly:4:2:2", "hyperx:6x6:4", "random:40:6:3"})
    void repairsDoNotDecay(String spec) {
        List<Topology> stages = RandomCuts.of(generate(spec), 30, 2);
        RoutePlan plan = AUTO.fresh(generate(spec));

        for (Topology stage : stages) {
            plan = AUTO.repair(plan, stage);
            assertThat(plan.origin()).isEqualTo(RoutePlan.Origin.REPAIRED);
        }

        assertThat((double) loads(plan.routing()).worst())
                .isLessThan(1.25 * loads(AUTO.fresh(stages.get(29)).routing()).worst());
    }

    /** Without the search, its worst load on this fabric is 1,341. */
    @Test
    void nueHasNoStrayPeakOnADegradedDragonfly() {
        Topology degraded = RandomCuts.of(generate("dragonfly:6:3:3"), 30, 2).get(29);

        assertThat(loads(AUTO.fresh(degraded).routing()).worst()).isLessThan(900);
    }

    @ParameterizedTest
    @ValueSource(strings = {"fattree3:16,fail=0.03,shuffle", "fattree3:16,slow=0.02"})
    void everyLidOfATreeIsLevelledAndKeepsItsOwnWay(String spec) {
        long single = loads(AUTO.fresh(generate(spec)).routing()).worst();

        UnicastTables tables = Planners.of(RoutingPolicy.DEFAULT.withLmc(2))
                .fresh(generate(spec))
                .routing()
                .tables();

        for (int offset = 0; offset < 4; offset++) {
            assertThat((double) ChannelLoads.ofLidOffset(tables, offset).worst())
                    .isLessThan(1.2 * single);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {8, 16})
    void aPortsLidsLeaveEachLeafByDifferentCablesEvenIfOneIsSlow(int radix) {
        RoutePlan plan =
                Planners.of(RoutingPolicy.DEFAULT.withLmc(2)).fresh(generate("fattree2:" + radix + ",slow=0.03"));
        UnicastTables tables = plan.routing().tables();
        Destinations destinations = tables.destinations();

        assertThat(loads(plan.routing()).worst()).isLessThan(2L * destinations.adapters().length);
        for (int leaf = 0; leaf < tables.graph().switchCount(); leaf++) {
            int sw = leaf;
            for (int base : destinations.adapters()) {
                if (destinations.adapterCount(sw) > 0 && destinations.switchOf(base) != sw) {
                    assertThat(IntStream.range(base, base + 4).map(lid -> tables.port(sw, lid)))
                            .doesNotHaveDuplicates();
                }
            }
        }
    }
}
