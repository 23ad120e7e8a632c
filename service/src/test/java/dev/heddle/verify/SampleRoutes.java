package dev.heddle.verify;

import dev.heddle.format.generate.TestFabric;
import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.forwarding.SpanningTree;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.forwarding.VlAssignment;
import dev.heddle.model.topology.HopMatrix;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.model.topology.SwitchTraits;
import dev.heddle.model.topology.Topology;
import dev.heddle.plan.routing.Rationale;
import dev.heddle.plan.routing.Routing;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Random;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Plain routings for tests, which owe nothing to the engines. The rows may be changed to plant a fault. */
public final class SampleRoutes {
    public final SwitchGraph graph;
    public final Destinations destinations;
    public final HopMatrix hops;
    public final byte[][] rows;
    public final UnicastTables tables;
    public final SpanningTree floodTree;

    /** The depth of each switch below the lowest switch of its component. */
    private final int[] depth;

    private SampleRoutes(Topology topology, int lmc) {
        graph = SwitchGraph.of(topology);
        destinations = Destinations.of(graph, lmc);
        hops = HopMatrix.of(graph);
        rows = UnicastTables.localRows(destinations);
        tables = new UnicastTables(destinations, rows);
        depth = switches()
                .map(sw -> hops.between(
                        sw,
                        switches()
                                .filter(root -> hops.connected(root, sw))
                                .min()
                                .orElseThrow()))
                .toArray();
        floodTree = new SpanningTree(
                graph,
                switches()
                        .map(sw -> channels(sw)
                                .filter(channel -> depth[graph.target(channel)] < depth[sw])
                                .findFirst()
                                .orElse(SwitchGraph.NONE))
                        .toArray());
    }

    /** Shortest paths chosen at random, which on most fabrics with a cycle have a credit loop. */
    public static SampleRoutes shortest(Topology topology, int lmc, Random random) {
        SampleRoutes routes = new SampleRoutes(topology, lmc);
        for (int last = 0; last < routes.graph.switchCount(); last++) {
            byte[] distance = routes.hops.row(last);
            SwitchGraph graph = routes.graph;
            routes.fill(
                    last, random, channel -> distance[graph.target(channel)] == distance[graph.source(channel)] - 1);
        }
        return routes;
    }

    /** Paths that never go up after going down, and so are sound. */
    public static SampleRoutes upDown(Topology topology, int lmc, Random random) {
        SampleRoutes routes = new SampleRoutes(topology, lmc);
        routes.switches().forEach(last -> routes.fillUpDown(last, random));
        return routes;
    }

    private void fillUpDown(int last, Random random) {
        Comparator<Integer> downwards =
                Comparator.<Integer>comparingInt(sw -> depth[sw]).thenComparingInt(sw -> sw);
        IntPredicate down = channel -> downwards.compare(graph.source(channel), graph.target(channel)) < 0;
        int far = 1000;
        int[] cost = new int[graph.switchCount()];
        Arrays.fill(cost, far);
        cost[last] = 0;
        switches()
                .boxed()
                .sorted(downwards.reversed())
                .forEach(sw -> channels(sw)
                        .filter(down)
                        .forEach(channel -> cost[sw] = Math.min(cost[sw], cost[graph.target(channel)] + 1)));
        int[] descent = cost.clone();
        switches()
                .boxed()
                .filter(sw -> descent[sw] == far)
                .sorted(downwards)
                .forEach(sw -> channels(sw)
                        .filter(down.negate())
                        .forEach(channel -> cost[sw] = Math.min(cost[sw], cost[graph.target(channel)] + 1)));
        fill(last, random, channel -> {
            int from = graph.source(channel);
            int to = graph.target(channel);
            return descent[from] < far
                    ? down.test(channel) && descent[to] == descent[from] - 1
                    : !down.test(channel) && cost[to] == cost[from] - 1;
        });
    }

    private void fill(int last, Random random, IntPredicate leadsThere) {
        switches().filter(sw -> sw != last && hops.connected(sw, last)).forEach(sw -> {
            int[] choices = channels(sw).filter(leadsThere).toArray();
            for (int destination = destinations.ofSwitch(last); destination < destinations.end(last); destination++) {
                rows[sw][destination] = (byte) graph.port(choices[random.nextInt(choices.length)]);
            }
        });
    }

    public IntStream switches() {
        return IntStream.range(0, graph.switchCount());
    }

    public IntStream channels(int sw) {
        return IntStream.range(graph.firstChannel(sw), graph.endChannel(sw));
    }

    public Routing routing() {
        return routing(VlAssignment.SINGLE);
    }

    public Routing routing(VlAssignment vls) {
        return new Routing(tables, vls, floodTree, new Rationale("sample", ""));
    }

    /** Switches s0, s1 and so on. Port 1 leads to the next, port 2 to the previous, and port 3 to a host. */
    public static TestFabric ring(TestFabric builder, int size) {
        IntStream.range(0, size).forEach(sw -> builder.switches("s" + sw));
        IntStream.range(0, size).forEach(sw -> builder.link("s" + sw, 1, "s" + (sw + 1) % size, 2));
        IntStream.range(0, size).forEach(sw -> builder.hosts("s" + sw, 1));
        return builder;
    }

    /** A small fabric that may be in components, with parallel links, loopback cables, routers and bare switches. */
    public static Topology randomFabric(Random random) {
        TestFabric builder = new TestFabric();
        int size = 1 + random.nextInt(9);
        IntStream.range(0, size).forEach(sw -> builder.switches("s" + sw));
        for (int links = random.nextInt(2 * size + 2); links > 0; links--) {
            builder.link("s" + random.nextInt(size), "s" + random.nextInt(size));
        }
        IntStream.range(0, size).forEach(sw -> builder.hosts("s" + sw, random.nextInt(3)));
        return builder.router("router")
                .link("router", "s" + random.nextInt(size))
                .build();
    }

    public static Topology withMulticastCapacity(Topology topology, Set<Guid> switches, int entries) {
        return withTraits(topology, switches, new SwitchTraits(false, Lid.LAST_UNICAST + 1, entries));
    }

    public static Topology withTraits(Topology topology, Set<Guid> switches, SwitchTraits traits) {
        return Topology.of(topology.nodes().stream()
                .map(node -> switches.contains(node.guid())
                        ? new Node(
                                node.guid(),
                                node.type(),
                                node.description(),
                                node.hardware(),
                                node.portCount(),
                                node.ports(),
                                traits)
                        : node)
                .toList());
    }
}
