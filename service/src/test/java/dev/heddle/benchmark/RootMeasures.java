package dev.heddle.benchmark;

import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.model.forwarding.VlAssignment;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.HopMatrix;
import dev.heddle.model.topology.Topology;
import dev.heddle.plan.Planners;
import dev.heddle.plan.RoutingPolicy;
import dev.heddle.plan.multicast.MulticastPlan;
import dev.heddle.plan.multicast.MulticastPlanner;
import dev.heddle.plan.multicast.RootMeasure;
import dev.heddle.plan.multicast.RootedTree;
import dev.heddle.plan.multicast.TreeRequest;
import dev.heddle.plan.routing.Routing;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The two measures of a multicast root, on the routes of {@code auto} and the same seeded groups. */
final class RootMeasures {
    private static final int GROUPS = 100;

    private RootMeasures() {}

    static void measure(Trial trial) {
        Table table = new Table(
                "Multicast root measures",
                "Fabric",
                "Measure",
                "Mean depth",
                "Greatest depth",
                "Mean links",
                "Time for " + GROUPS + " groups");
        for (Specimen fabric : trial.choices()
                .among(
                        Specimen.FT_3456,
                        Specimen.SELENE_COMPUTE,
                        Specimen.DRAGONFLY_1056,
                        Specimen.TORUS_864,
                        Specimen.RANDOM_2000)) {
            Topology topology = fabric.topology();
            Routing routing = Planners.of(RoutingPolicy.DEFAULT).fresh(topology).routing();
            HopMatrix hops = HopMatrix.of(routing.tables().graph());
            List<TreeRequest> groups = groups(topology);
            Function<RootMeasure, MulticastPlan> planner =
                    measure -> MulticastPlanner.plan(routing, hops, groups, measure, MulticastPlan.EMPTY);
            // Both run once before either is timed, so that neither pays for the other's warm-up.
            Map<RootMeasure, MulticastPlan> plans =
                    Stream.of(RootMeasure.values()).collect(Collectors.toMap(measure -> measure, planner));
            for (RootMeasure measure : RootMeasure.values()) {
                List<RootedTree> trees = plans.get(measure).trees().stream()
                        .flatMap(tree -> tree.components().stream())
                        .toList();
                List<Double> times = IntStream.range(0, 3)
                        .mapToObj(round ->
                                Stopwatch.time(() -> planner.apply(measure).trees()))
                        .toList();
                table.row(
                        fabric,
                        measure.name().toLowerCase(Locale.ROOT).replace('_', '-'),
                        trees.stream().mapToInt(RootedTree::depth).average().orElseThrow(),
                        trees.stream().mapToInt(RootedTree::depth).max().orElseThrow(),
                        trees.stream()
                                .mapToInt(tree -> tree.edges().size())
                                .average()
                                .orElseThrow(),
                        Table.time(Stopwatch.median(times)));
            }
        }
    }

    /** From two hosts to all, in even steps of the logarithm. Every other group is of neighbours, as a job's is. */
    private static List<TreeRequest> groups(Topology topology) {
        List<Guid> hosts = topology.endPorts().stream()
                .filter(port -> !port.node().isSwitch() && !port.node().isAggregationNode())
                .map(EndPort::guid)
                .toList();
        Random random = new Random(1);
        List<TreeRequest> groups = new ArrayList<>();
        for (int i = 0; i < GROUPS; i++) {
            int size = (int) Math.round(2 * Math.pow(hosts.size() / 2.0, i / (GROUPS - 1.0)));
            List<Guid> order = new ArrayList<>(hosts);
            if (i % 2 == 0) {
                Collections.shuffle(order, random);
            } else {
                Collections.rotate(order, random.nextInt(order.size()));
            }
            groups.add(new TreeRequest(
                    new Lid(Lid.FIRST_MULTICAST + i),
                    VlAssignment.MULTICAST_SERVICE_LEVEL,
                    Set.copyOf(order.subList(0, size)),
                    Set.of()));
        }
        return groups;
    }
}
