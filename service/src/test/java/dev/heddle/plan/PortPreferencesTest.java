package dev.heddle.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.format.generate.TestFabric;
import dev.heddle.ib.Guid;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.model.topology.Topology;
import dev.heddle.plan.routing.PortPreferences;
import dev.heddle.plan.routing.Samples;
import dev.heddle.plan.routing.engine.EngineOptions;
import dev.heddle.plan.routing.engine.sssp.Fabrics;
import dev.heddle.plan.routing.repair.RouteChanges;
import dev.heddle.plan.routing.repair.RouteNotes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The routing order, ignored ports and hop weights. A leaf has its 4 hosts on ports 1 to 4, and spines on 5 to 8. */
class PortPreferencesTest {
    private final TestFabric fabric = Samples.leavesAndSpines(5, 4, 1, 4);
    private final Topology tree = fabric.build();

    /** The first host of each other leaf, which leaf0 would otherwise send all to one spine. */
    private final List<Guid> storage = IntStream.rangeClosed(1, 4)
            .mapToObj(leaf -> fabric.portGuid("leaf" + leaf + "-h0"))
            .toList();

    private final PortPreferences order = new PortPreferences(storage, List.of(), Map.of());
    private final PortId uplink = fabric.portId("leaf0", 5);
    private final PortPreferences weights = new PortPreferences(
            List.of(),
            List.of(),
            Map.of(uplink, 9, tree.port(uplink).orElseThrow().peer(), 9));

    private static RoutePlanner planner(String engine, PortPreferences preferences) {
        return Planners.of(Planners.policy(engine).withOptions(EngineOptions.NONE.withPreferences(preferences)));
    }

    private List<Integer> portsOfLeaf0(RoutePlan plan, List<Guid> hosts) {
        UnicastTables tables = plan.routing().tables();
        int sw = tables.graph().indexOf(fabric.guid("leaf0"));
        return hosts.stream()
                .map(host -> tables.port(sw, tables.destinations().indexOf(host)))
                .toList();
    }

    private int paths(RoutePlan plan, PortId port) {
        SwitchGraph graph = plan.routing().tables().graph();
        return (int) Samples.loads(plan.routing()).paths(graph.channel(graph.indexOf(port.node()), port.number()));
    }

    private Topology cut(String sw, int port) {
        PortId end = fabric.portId(sw, port);
        return tree.without(Set.of(new Link(end, tree.peerOf(end))), Set.of());
    }

    private static List<RoutingWarning> warnings(RoutePlan plan) {
        return RoutingWarning.of(
                plan.policy().options(), plan.routing().tables().graph().topology(), plan);
    }

    @ParameterizedTest
    @ValueSource(strings = {"minhop", "updn", "dnup", "auto"})
    void listedPortsAreDealtFirstAndInOrder(String engine) {
        RoutePlan usual = planner(engine, PortPreferences.NONE).fresh(tree);
        RoutePlan ordered = planner(engine, order).fresh(tree);

        assertThat(Set.copyOf(portsOfLeaf0(usual, storage))).hasSize(1);
        assertThat(portsOfLeaf0(ordered, storage)).containsExactly(5, 6, 7, 8);
        assertThat(Samples.loads(ordered.routing()).worst()).isEqualTo(16);
        assertThat(warnings(ordered)).isEmpty();
    }

    @Test
    void anOrderKeepsTheUpperTiersOfATreeInUse() {
        Topology pods = Samples.generate("fattree3:8");
        List<Guid> all = pods.endPorts().stream().map(EndPort::guid).toList();

        RoutePlan ordered =
                planner("updn", new PortPreferences(all, List.of(), Map.of())).fresh(pods);

        long usual = Samples.loads(
                        planner("updn", PortPreferences.NONE).fresh(pods).routing())
                .worst();
        assertThat(Samples.loads(ordered.routing()).worst()).isLessThanOrEqualTo(usual * 5 / 4);
    }

    @Test
    void anIgnoredUplinkCountsNoLoadAndSoTakesAllRoutes() {
        RoutePlan plan = planner("minhop", new PortPreferences(List.of(), List.of(uplink), Map.of()))
                .fresh(tree);

        assertThat(paths(plan, uplink)).isEqualTo(4 * 16);
    }

    @Test
    void anIgnoredEndPortTakesNoTurnAmongTheOthers() {
        List<Guid> others = List.of(storage.get(1), storage.get(2), storage.get(3));
        for (PortId named :
                List.of(new PortId(storage.get(0), 0), fabric.portId("leaf1-h0", 1), fabric.portId("leaf1", 1))) {
            RoutePlan plan = planner("updn", new PortPreferences(storage, List.of(named), Map.of()))
                    .fresh(tree);

            assertThat(portsOfLeaf0(plan, others)).containsExactly(5, 6, 7);
        }
    }

    @Test
    void aWeightCountsInOneDirectionOnly() {
        RoutePlan plan = planner("auto", new PortPreferences(List.of(), List.of(), Map.of(uplink, 2)))
                .fresh(tree);

        assertThat(plan.engine()).isEqualTo("minhop");
        assertThat(paths(plan, uplink)).isZero();
        assertThat(paths(plan, tree.peerOf(uplink))).isPositive();
    }

    @Test
    void aRepairKeepsOffAWeightedLinkAndMovesOnlyWhatBroke() {
        RoutePlanner planner = planner("minhop", weights);
        RoutePlan whole = planner.fresh(tree);

        RoutePlan repaired = planner.repair(whole, cut("leaf0", 6));
        RoutePlan mended = planner.repair(repaired, tree);

        assertThat(repaired.origin()).isEqualTo(RoutePlan.Origin.REPAIRED);
        assertThat(paths(repaired, uplink) + paths(repaired, tree.peerOf(uplink)))
                .isZero();
        List<Guid> hosts = tree.endPorts().stream()
                .filter(port -> port.node().isHost())
                .map(EndPort::guid)
                .filter(host -> !portsOfLeaf0(whole, List.of(host)).contains(6))
                .toList();
        assertThat(portsOfLeaf0(repaired, hosts)).isEqualTo(portsOfLeaf0(whole, hosts));
        assertThat(RouteChanges.between(
                                whole.routing().tables(), mended.routing().tables())
                        .total())
                .isZero();
    }

    @Test
    void aNewHostKeepsOffAWeightedLinkAlsoAfterATakeover() {
        RoutePlanner planner = planner("auto", weights);
        UnicastTables found = planner("minhop", new PortPreferences(storage, List.of(), weights.weights()))
                .fresh(cut("leaf3", 2))
                .routing()
                .tables();
        RoutePlan adopted = planner.adopt(found, RouteNotes.NONE);

        RoutePlan grown = planner.repair(adopted, tree);

        assertThat(warnings(adopted))
                .extracting(RoutingWarning::kind)
                .containsExactly(RoutingWarning.Kind.ROUTING_OPTION_PENDING);
        assertThat(paths(grown, uplink)).isZero();
        assertThat(portsOfLeaf0(grown, storage)).isEqualTo(portsOfLeaf0(adopted, storage));
    }

    @Test
    void anEngineThatDoesNotFollowAFileSaysSo() {
        assertThat(warnings(planner("ftree", order).fresh(tree)))
                .singleElement()
                .returns(RoutingWarning.Kind.ROUTING_OPTION_UNUSED, RoutingWarning::kind)
                .returns("guid-routing-order-file", RoutingWarning::setting);
        assertThat(warnings(planner("updn", weights).fresh(tree)))
                .extracting(RoutingWarning::detail)
                .containsExactly("hop-weights-file has no effect on the routes of updn: only minhop follows it");
    }

    @Test
    void autoGoesOnWhereMinhopWouldCloseACreditLoop() {
        Topology ring = Samples.generate("torus:6:1");
        PortPreferences first =
                new PortPreferences(List.of(ring.endPorts().get(0).guid()), List.of(), Map.of());

        RoutePlan plan = planner("auto", first).fresh(ring);

        assertThat(plan.refusals()).extracting(Refusal::engine).containsExactly("minhop");
        assertThat(plan.verdict().isSound()).isTrue();
        assertThat(warnings(plan)).hasSize(1);
    }

    @Test
    void everyListNamesWhatTheFabricLacks() {
        List<Guid> listed = List.of(storage.get(0), fabric.guid("spine0"), new Guid(7));
        PortId uncabled = fabric.portId("leaf0", 9);
        EngineOptions options = EngineOptions.NONE
                .withRoots(listed)
                .withComputeNodes(listed)
                .withIoNodes(listed)
                .withPreferences(
                        new PortPreferences(listed, List.of(uplink, new PortId(new Guid(7), 0)), Map.of(uncabled, 2)));

        List<String> absent = List.of(new Guid(7).toString());
        assertThat(RoutingWarning.of(options, tree, null))
                .extracting(RoutingWarning::absent)
                .containsExactly(absent, absent, absent, absent, absent, List.of(uncabled.toString()));
    }

    @Test
    void anyFabricIsRoutedAndRepairedSoundlyUnderAnyFiles() {
        for (int seed = 0; seed < 25; seed++) {
            Random random = new Random(seed);
            Topology topology = seed % 2 == 0 ? Fabrics.arbitrary(seed) : Samples.generate("fattree3:4,seed=" + seed);
            List<Link> links = new ArrayList<>(topology.links());
            Collections.shuffle(links, random);
            Map<PortId, Integer> costs = new HashMap<>();
            links.stream().limit(4).forEach(link -> costs.put(link.a(), 1 + random.nextInt(255)));
            PortPreferences preferences = new PortPreferences(
                    links.stream().map(link -> link.b().node()).toList(),
                    links.stream().skip(3).limit(3).map(Link::b).toList(),
                    costs);
            RoutePlanner planner = Planners.of(Planners.policy(seed % 3 == 0 ? "updn" : "auto")
                    .withLmc(seed % 4 / 3)
                    .withOptions(EngineOptions.NONE.withPreferences(preferences)));

            RoutePlan plan = planner.fresh(topology);
            RoutePlan repaired = planner.repair(
                    plan, topology.without(Set.copyOf(links.subList(links.size() * 9 / 10, links.size())), Set.of()));

            for (RoutePlan each : List.of(plan, repaired)) {
                assertThat(Samples.verdict(each.routing()).isSound()).isTrue();
                assertThat(each.refusals()).as("seed " + seed).allMatch(refusal -> refusal.verdict() != null);
            }
        }
    }
}
