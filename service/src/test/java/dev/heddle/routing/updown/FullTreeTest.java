package dev.heddle.routing.updown;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.generate.FabricBuilder;
import dev.heddle.routing.Engine;
import dev.heddle.routing.NextHops;
import dev.heddle.routing.Routing;
import dev.heddle.routing.RoutingTask;
import dev.heddle.routing.Samples;
import dev.heddle.routing.minhop.MinHopEngine;
import dev.heddle.routing.sssp.Priorities;
import dev.heddle.routing.sssp.SsspEngine;
import dev.heddle.topology.Topology;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class FullTreeTest {
    @Test
    void whereATreeCountsAsFullShortestPathsAreSound() {
        int full = 0;
        for (int seed = 0; seed < 60; seed++) {
            RoutingTask task = RoutingTask.of(tree(seed), seed % 3, 1);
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

    /** Some are worn, and some have hosts on a spine, parallel cables or a leaf without hosts. */
    private static Topology tree(int seed) {
        Random random = new Random(seed);
        if (seed % 2 == 0) {
            return Samples.generate("fattree3:6:3,shuffle,fail=0.0" + 3 * random.nextInt(2) + ",seed=" + seed);
        }
        FabricBuilder tree =
                Samples.leavesAndSpines(3 + random.nextInt(4), 2 + random.nextInt(2), 1 + random.nextInt(2), 2);
        tree.switches("bare").link("bare", "spine0").link("bare", "spine1");
        return tree.hosts("spine1", random.nextInt(2)).build();
    }
}
