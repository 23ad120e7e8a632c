package dev.heddle.plan.multicast;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.format.TopologyReader;
import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.Topology;
import dev.heddle.plan.Planners;
import dev.heddle.plan.RoutePlan;
import dev.heddle.plan.RoutingPolicy;
import dev.heddle.rig.Prerequisites;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class RootSearchTest {
    @Test
    void aGroupWithHundredsOfUnsafeRootsGetsATreeAfterBoundedWork() {
        Topology selene = TopologyReader.read(Prerequisites.siteFile("fabrics/selene-compute.topo"))
                .topology();
        RoutePlan routes = Planners.of(RoutingPolicy.DEFAULT).fresh(selene);
        Set<Guid> hosts = selene.endPorts().stream()
                .filter(port -> !port.node().isSwitch() && !port.node().isAggregationNode())
                .map(EndPort::guid)
                .collect(Collectors.toSet());
        TreeRequest broadcast = new TreeRequest(new Lid(Lid.FIRST_MULTICAST), 0, hosts, Set.of());

        MulticastPlan plan = MulticastPlanner.plan(
                routes.routing(), routes.hops(), List.of(broadcast), RootMeasure.MAX_HOPS, MulticastPlan.EMPTY);

        assertThat(plan.routingIndex().ledger().work()).isBetween(1_000_000L, 2_000_000L);
        assertThat(routes.proof().withTrees(plan.forwarding()).verdict().findings())
                .isEmpty();
    }
}
