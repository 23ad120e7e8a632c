package dev.heddle.plan.routing.engine.sssp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.analysis.ChannelLoads;
import dev.heddle.format.generate.FabricSpec;
import dev.heddle.format.generate.TestFabric;
import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.plan.routing.Routes;
import dev.heddle.plan.routing.RoutingTask;
import dev.heddle.plan.routing.Samples;
import dev.heddle.verify.Scope;
import dev.heddle.verify.Verifier;
import java.util.List;
import org.junit.jupiter.api.Test;

class SsspEngineTest {
    @Test
    void takesShortestPathsToEveryAdapter() {
        for (int seed = 0; seed < 60; seed++) {
            RoutingTask task = Samples.task(Fabrics.arbitrary(seed), seed % 3, 1);
            UnicastTables tables = new SsspEngine(Priorities.NONE).route(task).tables();
            for (int destination = 0; destination < task.destinations().count(); destination++) {
                int sink = task.destinations().switchOf(destination);
                for (int sw = 0; sw < task.graph().switchCount(); sw++) {
                    if (!task.destinations().isSwitch(destination)
                            && task.hops().connected(sw, sink)) {
                        assertThat(Fabrics.path(tables, sw, destination).size())
                                .isEqualTo(task.hops().between(sw, sink));
                    }
                }
            }
        }
    }

    /** By its own ports alone, the source would send half of its traffic by the way that the crowd must use. */
    @Test
    void avoidsLoadThatLiesSeveralHopsAway() {
        TestFabric fabric = new TestFabric().switches("source", "busy", "quiet", "sink");
        fabric.link("source", "busy")
                .link("source", "quiet")
                .link("busy", "sink")
                .link("quiet", "sink");
        fabric.hosts("source", 1).hosts("busy", 8).hosts("sink", 8);
        RoutingTask task = Samples.task(fabric.build(), 0, 1);
        UnicastTables tables = new SsspEngine(Priorities.NONE).route(task).tables();
        int source = task.graph().indexOf(fabric.guid("source"));
        int sink = task.graph().indexOf(fabric.guid("sink"));

        Destinations destinations = task.destinations();
        for (int destination = destinations.firstAdapter(sink); destination < destinations.end(sink); destination++) {
            assertThat(task.graph().target(tables.channel(source, destination)))
                    .isEqualTo(task.graph().indexOf(fabric.guid("quiet")));
        }
    }

    @Test
    void loadsAllChannelsOfAFullTreeAlike() {
        RoutingTask task = Fabrics.task("fattree2:12", 1);
        ChannelLoads loads =
                ChannelLoads.of(new SsspEngine(Priorities.NONE).route(task).tables());
        assertThat(loads.worst()).isEqualTo(72 - 6);
    }

    @Test
    void leavesTheCreditLoopOfARing() {
        Routes routes = new SsspEngine(Priorities.NONE).route(Fabrics.task("torus:7:1", 8));
        var verdict = Verifier.verify(routes.tables(), routes.vls(), Scope.ADAPTERS);
        assertThat(verdict.isSound()).isFalse();
        assertThat(verdict.permits(true)).isTrue();
    }

    @Test
    void sendsTheLidsOfOnePortDifferentWays() {
        // Large enough that only some adapters are rebalanced.
        RoutingTask task =
                Samples.task(FabricSpec.parse("fattree3:14,fail=0.02").topology(), 1, 1);
        assertThat(Fabrics.diversity(new SsspEngine(Priorities.NONE).route(task).tables()))
                .isEqualTo(1);
    }

    @Test
    void keepsRoutesToIoNodesApart() {
        TestFabric fabric = new TestFabric().switches("a", "b").link("a", "b").link("a", "b");
        fabric.hosts("a", 3).host("io1", "b").host("compute", "b").host("io2", "b");
        RoutingTask task = Samples.task(fabric.build(), 0, 1);
        int from = task.graph().indexOf(fabric.guid("a"));
        int io1 = task.destinations().indexOf(fabric.portGuid("io1"));
        int io2 = task.destinations().indexOf(fabric.portGuid("io2"));
        Priorities priorities = Priorities.of(List.of(), List.of(fabric.portGuid("io1"), fabric.guid("io2")));

        UnicastTables unaware = new SsspEngine(Priorities.NONE).route(task).tables();
        UnicastTables aware = new SsspEngine(priorities).route(task).tables();

        assertThat(unaware.port(from, io1)).isEqualTo(unaware.port(from, io2));
        assertThat(aware.port(from, io1)).isNotEqualTo(aware.port(from, io2));
    }
}
