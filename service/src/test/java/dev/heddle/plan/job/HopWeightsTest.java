package dev.heddle.plan.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.format.generate.TestFabric;
import dev.heddle.ib.Guid;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.traffic.Collective;
import dev.heddle.plan.Planners;
import dev.heddle.plan.routing.PortPreferences;
import dev.heddle.plan.routing.Samples;
import dev.heddle.plan.routing.engine.EngineOptions;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class HopWeightsTest {
    @Test
    void jobsDoNotMoveOntoALinkThatWeightsKeepIdle() {
        TestFabric fabric = Samples.leavesAndSpines(2, 2, 1, 2);
        PortId uplink = fabric.portId("leaf0", 3);
        PortPreferences weights = new PortPreferences(List.of(), List.of(), Map.of(uplink, 5));
        Cluster cluster =
                new Cluster(fabric.build(), Planners.policy().withOptions(EngineOptions.NONE.withPreferences(weights)));
        List<Guid> ranks = Stream.of("leaf0-h0", "leaf1-h0", "leaf0-h1", "leaf1-h1")
                .map(fabric::portGuid)
                .toList();

        cluster.start(Collective.Pattern.RING, ranks);

        assertThat(cluster.paths(cluster.jobs).values()).hasSize(4).noneMatch(path -> path.contains(uplink));
        assertThat(cluster.speeds().speed(0)).isEqualTo(0.5);
    }
}
