package dev.heddle.plan.routing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.analysis.ChannelLoads;
import dev.heddle.format.generate.FabricSpec;
import dev.heddle.format.generate.TestFabric;
import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.topology.HopMatrix;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.model.topology.Topology;
import dev.heddle.plan.routing.completion.Completion;
import dev.heddle.verify.Verdict;
import dev.heddle.verify.Verifier;
import java.util.stream.IntStream;

/** Trees as people own them, and short ways to route and measure a fabric. */
public final class Samples {
    private Samples() {}

    /** The seeds of property tests. Set {@code heddle.seeds} for a longer run. */
    public static IntStream seeds() {
        return IntStream.range(0, Integer.getInteger("heddle.seeds", 40));
    }

    public static Topology generate(String spec) {
        return FabricSpec.parse(spec).topology();
    }

    public static RoutingTask task(Topology topology, int lmc, int maxVls) {
        SwitchGraph graph = SwitchGraph.of(topology);
        return new RoutingTask(Destinations.of(graph, lmc), HopMatrix.of(graph), maxVls, Progress.IGNORED);
    }

    /** Two levels, named leaf0 and spine0 onwards. */
    public static TestFabric leavesAndSpines(int leaves, int spines, int parallel, int hosts) {
        TestFabric builder = new TestFabric();
        IntStream.range(0, spines).forEach(spine -> builder.switches("spine" + spine));
        for (int leaf = 0; leaf < leaves; leaf++) {
            builder.switches("leaf" + leaf).hosts("leaf" + leaf, hosts);
            for (int cable = 0; cable < spines * parallel; cable++) {
                builder.link("leaf" + leaf, "spine" + cable % spines);
            }
        }
        return builder;
    }

    /** Four pods of three leaves and three spines, under nine cores, with an aggregation node on every switch. */
    public static TestFabric podsWithAggregationNodes() {
        TestFabric builder = new TestFabric();
        IntStream.range(0, 9).forEach(core -> builder.switches("core" + core).aggregationNode("core" + core));
        for (int i = 0; i < 12; i++) {
            builder.switches("spine" + i, "leaf" + i).hosts("leaf" + i, 3);
            builder.aggregationNode("spine" + i).aggregationNode("leaf" + i);
        }
        for (int i = 0; i < 12; i++) {
            for (int k = 0; k < 3; k++) {
                builder.link("leaf" + i, "spine" + (i / 3 * 3 + k)).link("spine" + i, "core" + (i % 3 * 3 + k));
            }
        }
        return builder;
    }

    /** Routes, completes, and insists that the result is sound. */
    public static Routing soundly(Engine engine, RoutingTask task) {
        Routing routing = Completion.complete(task, engine.route(task));
        assertThat(verdict(routing).summary()).startsWith("sound");
        return routing;
    }

    public static Routing soundly(Engine engine, Topology topology) {
        return soundly(engine, task(topology, 0, 1));
    }

    public static Verdict verdict(Routing routing) {
        return Verifier.verify(routing.tables(), routing.vls(), routing.floodTree());
    }

    public static ChannelLoads loads(Routing routing) {
        return ChannelLoads.of(routing.tables());
    }

    public static double stretch(Routing routing) {
        return loads(routing).stretch(HopMatrix.of(routing.tables().graph()));
    }

    /** A copy to plant faults in, or to compare. */
    public static byte[][] rows(UnicastTables tables) {
        return IntStream.range(0, tables.graph().switchCount())
                .mapToObj(sw -> tables.row(sw).clone())
                .toArray(byte[][]::new);
    }
}
