package dev.heddle.plan;

import static dev.heddle.plan.routing.Samples.generate;
import static dev.heddle.plan.routing.Samples.rows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.format.generate.TestFabric;
import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.model.fabric.Fabric;
import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.model.topology.Topology;
import dev.heddle.plan.multicast.RootMeasure;
import dev.heddle.plan.multicast.TreeRequest;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RehearsalTest {
    /** Every cut of the line splits it. */
    @ParameterizedTest
    @CsvSource({"fattree3:4,auto", "mesh:5:1,auto", "torus:4x3:1,torus-2QoS", "dragonfly:3:1:1,dfsssp"})
    void aRealRepairIsTheSameAfterIt(String spec, String engine) {
        Topology topology = generate(spec);
        SubnetPlanner planner = SubnetPlanner.unobserved();
        Set<Guid> hosts = topology.endPorts().stream()
                .filter(port -> !port.node().isSwitch())
                .map(EndPort::guid)
                .collect(Collectors.toSet());
        List<TreeRequest> groups = List.of(new TreeRequest(new Lid(Lid.FIRST_MULTICAST), 0, hosts, Set.of()));
        SubnetPolicy policy = SubnetPolicy.of(Planners.policy(engine), RootMeasure.MAX_HOPS, groups);
        SubnetPlan whole = planner.plan(Fabric.EMPTY, topology, policy, null);
        Plan plan = whole.forwarding();
        Topology degraded =
                topology.without(Set.of(plan.routing().tables().graph().link(1)), Set.of());
        Plan unrehearsed = planner.plan(Fabric.EMPTY, degraded, policy, whole).forwarding();
        byte[][] inForce = rows(plan.routing().tables());

        AtomicInteger pauses = new AtomicInteger();
        Rehearsal.ofRepairs(Fabric.EMPTY, whole, pauses::incrementAndGet);

        assertThat(pauses)
                .as("it gives way within cuts too")
                .hasValueGreaterThan(cuts(topology).size());
        Plan rehearsed = planner.plan(Fabric.EMPTY, degraded, policy, whole).forwarding();
        assertThat(rows(plan.routing().tables())).isDeepEqualTo(inForce);
        assertThat(rows(rehearsed.routing().tables()))
                .isDeepEqualTo(rows(unrehearsed.routing().tables()));
        topology.switches().forEach(sw -> assertThat(rehearsed.mft(sw.guid())).isEqualTo(unrehearsed.mft(sw.guid())));
    }

    @Test
    void aLargerFabricGetsFewerCuts() {
        assertThat(cuts(generate("fattree3:6"))).hasSize(6).doesNotHaveDuplicates();
        assertThat(cuts(generate("torus:30x30:20"))).hasSize(2);
    }

    @Test
    void withoutCablesBetweenSwitchesThereIsNothingToCut() {
        assertThat(cuts(Topology.EMPTY)).isEmpty();
        assertThat(cuts(new TestFabric().switches("s").hosts("s", 2).build())).isEmpty();
    }

    private static List<Link> cuts(Topology topology) {
        return Rehearsal.cuts(Destinations.of(SwitchGraph.of(topology), 0));
    }
}
