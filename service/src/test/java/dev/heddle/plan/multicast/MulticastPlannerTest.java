package dev.heddle.plan.multicast;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.format.generate.TestFabric;
import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.model.Values;
import dev.heddle.model.forwarding.SlToVlMap;
import dev.heddle.model.forwarding.VlAssignment;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.Topology;
import dev.heddle.plan.multicast.RootedTree.Reason;
import dev.heddle.plan.routing.Routing;
import dev.heddle.verify.SampleRoutes;
import dev.heddle.verify.Scope;
import dev.heddle.verify.Verifier;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MulticastPlannerTest {
    private static final Lid MLID = new Lid(0xC000);

    private TestFabric fabric = twoLevelTree();
    private SampleRoutes routes;
    private Routing routing;
    private MulticastPlan plan = MulticastPlan.EMPTY;
    private RootMeasure measure = RootMeasure.MAX_HOPS;

    /** Spines x, y and z, leaves a to d, and above them a switch for the sample routes to rank from. */
    private static TestFabric twoLevelTree() {
        TestFabric builder = new TestFabric().switches("top", "x", "y", "z", "a", "b", "c", "d");
        for (String spine : List.of("x", "y", "z")) {
            Stream.of("top", "a", "b", "c", "d").forEach(other -> builder.link(spine, other));
        }
        Stream.of("a", "b", "c", "d").forEach(leaf -> builder.hosts(leaf, 4));
        return builder;
    }

    private void route(Topology topology) {
        routes = SampleRoutes.upDown(topology, 0, new Random(1));
        routing = routes.routing();
    }

    private Set<Guid> ports(String... names) {
        return Stream.of(names).map(fabric::portGuid).collect(toSet());
    }

    private TreeRequest group(int number, String... receivers) {
        return new TreeRequest(MLID.plus(number), 0, ports(receivers), Set.of());
    }

    private GroupTree plan(TreeRequest... groups) {
        if (routing == null) {
            route(fabric.build());
        }
        plan = MulticastPlanner.plan(routing, routes.hops, List.of(groups), measure, plan);
        assertThat(Verifier.prove(routing.tables(), routing.vls(), routing.floodTree(), Scope.ALL_PORTS)
                        .withTrees(plan.forwarding())
                        .verdict()
                        .findings())
                .isEmpty();
        return plan.tree(MLID).orElse(null);
    }

    private RootedTree only(GroupTree tree) {
        assertThat(tree.components()).hasSize(1);
        return tree.components().get(0);
    }

    @Test
    void groupsSpreadOverTheSpines() {
        plan(IntStream.range(0, 9).mapToObj(i -> group(i, "a-h0", "b-h0")).toArray(TreeRequest[]::new));

        for (String spine : List.of("x", "y", "z")) {
            assertThat(plan.table(fabric.guid(spine)).entries()).hasSize(3);
        }
        assertThat(only(plan.trees().get(0)).explanation()).isEqualTo("It has the least maximum hops to a member (2).");
    }

    @Test
    void onlyTheAverageIsWeightedByMembers() {
        TreeRequest lopsided = group(0, "a-h0", "a-h1", "a-h2", "b-h0");
        assertThat(only(plan(lopsided)).root()).isEqualTo(fabric.guid("x"));

        measure = RootMeasure.AVERAGE_HOPS;
        RootedTree tree = only(plan(lopsided));

        assertThat(tree.root()).isEqualTo(fabric.guid("a"));
        assertThat(tree.score()).isEqualTo(1.5);
        assertThat(tree.depth()).isEqualTo(3);
    }

    @Test
    void aJoinChangesOnlyItsOwnBranch() {
        TreeRequest other = group(1, "c-h0", "d-h0");
        RootedTree before = only(plan(group(0, "a-h0", "b-h0"), other));
        MulticastPlan former = plan;

        RootedTree after = only(plan(group(0, "a-h0", "b-h0", "c-h1"), other));

        assertThat(after.edges()).hasSize(3).containsAll(before.edges());
        assertThat(plan.tree(other.mlid()).orElseThrow())
                .isSameAs(former.tree(other.mlid()).orElseThrow());
        assertThat(plan.tables().keySet())
                .filteredOn(sw -> !plan.table(sw).equals(former.table(sw)))
                .containsExactlyInAnyOrder(before.root(), fabric.guid("c"));
    }

    @Test
    void theRootMovesWhenAJoinMakesAnotherBetter() {
        assertThat(only(plan(group(0, "a-h0"))).root()).isEqualTo(fabric.guid("a"));
        assertThat(only(plan(group(0, "a-h0", "b-h0"))).depth()).isEqualTo(2);
        assertThat(only(plan(group(0, "b-h0"))).edges()).isEmpty();

        plan();

        assertThat(plan.tables()).isEmpty();
    }

    @Test
    void aRepairKeepsTheTreesThatTheCutMissed() {
        TreeRequest[] groups = {group(0, "a-h0", "b-h0"), group(1, "a-h0", "b-h0")};
        RootedTree.Edge edge = only(plan(groups)).edges().get(0);
        GroupTree missed = plan.trees().get(1);

        route(fabric.build().without(Set.of(new Link(edge.parent(), edge.child())), Set.of()));

        assertThat(only(plan(groups)).edges()).hasSize(2).doesNotContain(edge);
        assertThat(plan.trees().get(1)).isEqualTo(missed);
    }

    @Test
    void aSendOnlyMemberGetsABranchButNoCopy() {
        GroupTree tree = plan(new TreeRequest(MLID, 0, ports("a-h0"), ports("b-h0")));

        assertThat(tree.forwarding().portsOf(fabric.guid("b"))).isEqualTo(Values.portSet(1));
    }

    @Test
    void groupsThatShareAnMlidShareATree() {
        GroupTree tree = plan(group(0, "a-h0"), group(0, "b-h0"), new TreeRequest(MLID, 0, Set.of(), ports("a-h0")));

        assertThat(tree.forwarding().receivers()).isEqualTo(ports("a-h0", "b-h0"));
        assertThat(tree.forwarding().sendOnly()).isEmpty();
    }

    @Test
    void switchesWithSmallTablesAreAvoided() {
        route(SampleRoutes.withMulticastCapacity(fabric.build(), ports("x", "y", "c"), 0));

        GroupTree tree = plan(group(0, "a-h0", "b-h0", "c-h0"));

        assertThat(only(tree).root()).isEqualTo(fabric.guid("z"));
        assertThat(tree.unserved()).containsExactly(fabric.portGuid("c-h0"));
    }

    @Test
    void eachComponentOfASplitFabricHasItsTree() {
        route(fabric.build().without(Set.of(), ports("x", "y", "z")));

        assertThat(plan(group(0, "a-h0", "a-h1", "b-h0")).components())
                .extracting(RootedTree::root)
                .containsExactly(fabric.guid("a"), fabric.guid("b"));
    }

    @Test
    void hostsBackToBackNeedNoTree() {
        fabric = new TestFabric().adapter("a").adapter("b").link("a", "b");

        GroupTree tree = plan(group(0, "a", "b"));

        assertThat(tree.components()).isEmpty();
        assertThat(tree.unserved()).isEmpty();
    }

    @Test
    void anUnsafeRootIsPassedOver() {
        // Unicast turns at every switch of the ring but s3, the best root.
        fabric = SampleRoutes.ring(new TestFabric(), 6);

        RootedTree tree = only(plan(group(0, "s2-h0", "s4-h0")));

        assertThat(tree.reason()).isEqualTo(Reason.BEST_SAFE_SCORE);
        assertThat(tree.root()).isEqualTo(fabric.guid("s0"));
        assertThat(tree.betterRoots()).isEqualTo(1);
    }

    @Test
    void aRoutingWithAllowedCreditLoopsStillGetsTrees() {
        fabric = SampleRoutes.ring(new TestFabric(), 6);
        SampleRoutes circular = SampleRoutes.shortest(fabric.build(), 0, new Random(1));

        plan = MulticastPlanner.plan(
                circular.routing(), circular.hops, List.of(group(0, "s2-h0", "s4-h0")), measure, plan);

        assertThat(only(plan.trees().get(0)).root()).isEqualTo(fabric.guid("s3"));
    }

    @Test
    void onSeveralVlsATreeIsPlannedForTheLevelThatHostsAreTold() {
        fabric = SampleRoutes.ring(new TestFabric().virtualLanes(2), 3);
        route(fabric.build());
        TreeRequest request = new TreeRequest(MLID, 1, ports("s0-h0", "s1-h0"), Set.of());
        assertThat(plan(request).forwarding().serviceLevel()).isOne();

        routing = routes.routing(new VlAssignment(2, new byte[0][], new SlToVlMap.ByServiceLevel(2)));

        assertThat(plan(request).forwarding().serviceLevel()).isZero();
    }
}
