package dev.heddle.plan.routing.engine.updown;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.format.generate.TestFabric;
import dev.heddle.model.topology.Topology;
import dev.heddle.plan.routing.Engine;
import dev.heddle.plan.routing.NextHops;
import dev.heddle.plan.routing.Routing;
import dev.heddle.plan.routing.RoutingTask;
import dev.heddle.plan.routing.Samples;
import dev.heddle.plan.routing.engine.minhop.MinHopEngine;
import dev.heddle.plan.routing.engine.sssp.Priorities;
import dev.heddle.plan.routing.engine.sssp.SsspEngine;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class FullTreeTest {
    @Test
    void whereATreeCountsAsFullShortestPathsAreSound() {
        int full = 0;
        for (int seed = 0; seed < 60; seed++) {
            RoutingTask task = Samples.task(tree(seed), seed % 3, 1);
            if (FullTree.of(task, () -> NextHops.shortest(task.graph(), task.hops()))
                    .isPresent()) {
                full++;
                for (Engine engine : List.of(new MinHopEngine(), new SsspEngine(Priorities.NONE))) {
                    Routing routing = Samples.soundly(engine, task);
                    assertThat(Samples.stretch(routing)).as("seed %d", seed).isEqualTo(1);
                }
            }
        }
        assertThat(full).isBetween(15, 59);
    }

    /** Some are degraded, and some have hosts on a spine, parallel cables or a leaf without hosts. */
    private static Topology tree(int seed) {
        Random random = new Random(seed);
        if (seed % 2 == 0) {
            return Samples.generate("fattree3:6:3,shuffle,fail=0.0" + 3 * random.nextInt(2) + ",seed=" + seed);
        }
        TestFabric tree =
                Samples.leavesAndSpines(3 + random.nextInt(4), 2 + random.nextInt(2), 1 + random.nextInt(2), 2);
        tree.switches("bare").link("bare", "spine0").link("bare", "spine1");
        return tree.hosts("spine1", random.nextInt(2)).build();
    }
}
