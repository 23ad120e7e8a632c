package dev.heddle.plan.job;

import static dev.heddle.model.traffic.Collective.Pattern.ALL_TO_ALL;
import static dev.heddle.model.traffic.Collective.Pattern.RING;
import static dev.heddle.plan.routing.Samples.generate;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.analysis.ChannelLoads;
import dev.heddle.ib.Guid;
import dev.heddle.ib.LinkWidth;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.Port;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.Topology;
import dev.heddle.model.traffic.Collective;
import dev.heddle.model.traffic.FlowList;
import dev.heddle.plan.RoutingPolicy;
import dev.heddle.plan.routing.Samples;
import dev.heddle.policy.job.Job;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class JobRouterTest {
    private static Cluster cluster(String fabric) {
        return new Cluster(generate(fabric), RoutingPolicy.DEFAULT);
    }

    private static Cluster withRings(String fabric, int count) {
        Cluster cluster = cluster(fabric);
        cluster.fill(RING, 16, count, new Random(1));
        return cluster;
    }

    /** A cable that some flow crosses. */
    private static Link inUse(Cluster cluster) {
        Map<Cluster.Pair, List<PortId>> paths = cluster.paths(cluster.jobs);
        return cluster.trunks().stream()
                .filter(link -> paths.values().stream().anyMatch(path -> crosses(path, link)))
                .findFirst()
                .orElseThrow();
    }

    private static boolean crosses(List<PortId> path, Link link) {
        return path.contains(link.a()) || path.contains(link.b());
    }

    private static void assertOnlyThoseOnItMoved(Map<Cluster.Pair, List<PortId>> before, Link link, Cluster cluster) {
        Map<Cluster.Pair, List<PortId>> after = cluster.paths(cluster.jobs);
        before.forEach((pair, path) -> assertThat(path.equals(after.get(pair))).isEqualTo(!crosses(path, link)));
    }

    @ParameterizedTest
    @EnumSource(Collective.Pattern.class)
    void scatteredJobsNearLineRateAndOtherTrafficLosesLittle(Collective.Pattern pattern) {
        Cluster cluster = cluster("fattree3:8,shuffle");

        cluster.fill(pattern, 8, 15, new Random(1));

        assertThat(cluster.speedsOn(cluster.engineTables()).mean()).isLessThan(0.75);
        assertThat(cluster.speeds().mean()).isGreaterThan(0.95);
        assertThat((double) ChannelLoads.of(cluster.tables()).worst())
                .isLessThanOrEqualTo(
                        1.5 * ChannelLoads.of(cluster.engineTables()).worst());
    }

    @Test
    void aLargeFlowLeavesTheSpineThatOtherLeavesDependOn() {
        Cluster cluster = new Cluster(Samples.leavesAndSpines(4, 2, 1, 2).build(), RoutingPolicy.DEFAULT);
        List<Guid> hosts = cluster.hosts();

        // Rings of two, for which the engine would take different spines. The third then joins their leaves.
        cluster.start(RING, List.of(hosts.get(0), hosts.get(2)));
        cluster.start(RING, List.of(hosts.get(5), hosts.get(7)));
        cluster.start(RING, List.of(hosts.get(3), hosts.get(4)));

        assertThat(cluster.speedsOn(cluster.engineTables()).mean()).isLessThan(1);
        assertThat(cluster.speeds().mean()).isEqualTo(1);
    }

    private static List<Guid> shuffledHosts(Cluster cluster, int seed) {
        List<Guid> hosts = new ArrayList<>(cluster.hosts());
        Collections.shuffle(hosts, new Random(seed));
        return hosts;
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void oneRingOfAllHostsRunsAtLineRateAtOnce(int seed) {
        Cluster cluster = cluster("fattree2:12");

        cluster.start(RING, shuffledHosts(cluster, seed));

        assertThat(cluster.speeds().mean()).isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void aTrickleToEveryHostNeitherHoldsARingInPlaceNorHidesItsOverload(int seed) {
        Cluster cluster = cluster("fattree2:12");
        List<Guid> hosts = cluster.hosts();
        List<FlowList.Flow> trickle = new ArrayList<>(List.of(new FlowList.Flow(hosts.get(1), hosts.get(2), 1)));
        for (int from = 0; from < hosts.size(); from += 6) {
            for (Guid to : hosts) {
                if (!to.equals(hosts.get(from))) {
                    trickle.add(new FlowList.Flow(hosts.get(from), to, 1e-4));
                }
            }
        }
        cluster.start(new FlowList(trickle));

        cluster.start(RING, shuffledHosts(cluster, seed).subList(0, 48));
        assertThat(cluster.speeds().speed(1)).isGreaterThan(0.99);

        cluster.optimise();
        assertThat(cluster.speeds().speed(1)).isGreaterThan(0.99);
    }

    @Test
    void aRingKeepsItsPathsForAnotherJobOnItsHosts() {
        Cluster cluster = cluster("fattree2:12");
        List<Job> first = List.of(cluster.start(RING, shuffledHosts(cluster, 1)));
        Map<Cluster.Pair, List<PortId>> paths = cluster.paths(first);

        cluster.start(RING, shuffledHosts(cluster, 2));
        cluster.start(ALL_TO_ALL, shuffledHosts(cluster, 3).subList(0, 16));

        assertThat(cluster.paths(first)).isEqualTo(paths);
    }

    @Test
    void theSameJobsGetTheSameBytes() {
        assertThat(Samples.rows(withRings("fattree3:8", 7).tables()))
                .isDeepEqualTo(Samples.rows(withRings("fattree3:8", 7).tables()));
    }

    @Test
    void aJobThatFitsTheEnginesRoutesChangesNothingAndNeedsNoNewProof() {
        Cluster cluster = cluster("fattree2:16");

        cluster.start(ALL_TO_ALL, cluster.hosts());

        assertThat(cluster.tables()).isSameAs(cluster.engineTables());
        assertThat(cluster.plan().jobs().proof())
                .isSameAs(cluster.plan().routes().proof());
    }

    @Test
    void jobsAtLineRateStayWhereTheyAreWhenOptimisedOrRerouted() {
        Cluster cluster = withRings("fattree3:8", 7);
        UnicastTables before = cluster.tables();

        cluster.optimise();
        cluster.reroute();

        assertThat(Cluster.differences(before, cluster.tables())).isEmpty();
    }

    @Test
    void aCutMovesOnlyTheFlowsOnItAndFindsThemRoom() {
        Cluster cluster = withRings("fattree3:12", 12);
        Link cut = inUse(cluster);
        Map<Cluster.Pair, List<PortId>> before = cluster.paths(cluster.jobs);

        cluster.change(cluster.whole.without(Set.of(cut), Set.of()));

        assertOnlyThoseOnItMoved(before, cut, cluster);
        assertThat(cluster.speeds().mean()).isEqualTo(1);
    }

    @Test
    void aLinkThatSlowsLosesItsFlows() {
        Cluster cluster = withRings("fattree3:12", 12);
        Link slow = inUse(cluster);
        Map<Cluster.Pair, List<PortId>> before = cluster.paths(cluster.jobs);

        cluster.change(atOneLane(cluster.whole, slow));

        assertOnlyThoseOnItMoved(before, slow, cluster);
        assertThat(cluster.speeds().mean()).isEqualTo(1);
    }

    private static Topology atOneLane(Topology topology, Link link) {
        Map<Guid, Node> nodes = new HashMap<>();
        for (PortId end : List.of(link.a(), link.b())) {
            Node node = topology.node(end.node()).orElseThrow();
            nodes.put(
                    end.node(),
                    node.withPorts(node.ports().stream()
                            .map(port -> port.number() != end.number()
                                    ? port
                                    : new Port(
                                            port.number(),
                                            port.guid(),
                                            port.lid(),
                                            port.lmc(),
                                            port.mtuCap(),
                                            port.virtualLanes(),
                                            LinkWidth.X1,
                                            port.speed(),
                                            port.peer()))
                            .toList()));
        }
        return topology.replacing(nodes);
    }

    @Test
    void flowsThatACutHadCrowdedTakeTheLinkWhenItReturns() {
        Cluster cluster = cluster("fattree2:8");
        // Each host sends to the next leaf, so every uplink is full.
        List<Guid> hosts = cluster.hosts();
        for (int seat = 0; seat < 4; seat++) {
            int own = seat;
            cluster.start(
                    RING,
                    hosts.stream()
                            .filter(host -> hosts.indexOf(host) % 4 == own)
                            .toList());
        }
        assertThat(cluster.speeds().mean()).isEqualTo(1);

        cluster.change(cluster.whole.without(Set.of(inUse(cluster)), Set.of()));
        assertThat(cluster.speeds().mean()).as("two of four jobs share a link").isEqualTo(0.75);

        cluster.change(cluster.whole);
        assertThat(cluster.speeds().mean()).isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"fattree2:12", "fattree3:6", "fattree3:8"})
    void jobsRegainTheirSpeedWhenASpineReturns(String fabric) {
        for (int seed = 0; seed < 10; seed++) {
            Cluster cluster = cluster(fabric);
            cluster.fill(RING, 6, cluster.hosts().size() / 6, new Random(seed));
            double speed = cluster.speeds().mean();
            List<Node> switches = cluster.whole.switches();
            Guid spine = switches.get(switches.size() - 1 - seed % 6 * (fabric.startsWith("fattree3") ? 4 : 1))
                    .guid();

            cluster.change(cluster.whole.without(Set.of(), Set.of(spine)));
            cluster.change(cluster.whole);

            assertThat(cluster.speeds().mean()).as("seed " + seed).isGreaterThanOrEqualTo(speed);
        }
    }

    @Test
    void aNewcomerThatMustShareALinkSlowsTheSmallestJob() {
        Cluster cluster = new Cluster(Samples.leavesAndSpines(8, 2, 1, 3).build(), RoutingPolicy.DEFAULT);
        List<Guid> hosts = cluster.hosts();
        for (int small = 0; small < 2; small++) {
            List<Guid> large =
                    List.of(0, 3, 6, 9, 12, 15, 18, 21).stream().map(hosts::get).toList();
            List<Guid> pair = List.of(hosts.get(1), hosts.get(4));
            Job first = cluster.start(RING, small == 0 ? pair : large);
            cluster.start(RING, small == 0 ? large : pair);

            cluster.start(RING, List.of(hosts.get(2), hosts.get(5)));

            assertThat(cluster.speeds().speed(small)).isEqualTo(0.5);
            assertThat(cluster.speeds().speed(1 - small)).isEqualTo(1);
            assertThat(cluster.jobs).startsWith(first);
            List.copyOf(cluster.jobs).forEach(cluster::end);
        }
    }

    @Test
    void aHostThatWasOffGetsItsRoutesWhenItReturns() {
        Cluster cluster = cluster("fattree3:12");
        List<Guid> off = cluster.hosts().stream()
                .filter(host -> cluster.hosts().indexOf(host) % 3 == 0)
                .map(host -> cluster.whole.endPort(host).orElseThrow().node().guid())
                .toList();
        cluster.change(cluster.whole.without(Set.of(), Set.copyOf(off)));
        cluster.fill(RING, 16, 12, new Random(1));

        cluster.change(cluster.whole);

        assertThat(cluster.speedsOn(cluster.engineTables()).mean()).isLessThan(0.6);
        assertThat(cluster.speeds().mean()).isEqualTo(1);
    }

    @ParameterizedTest
    @EnumSource(Collective.Pattern.class)
    void aHostThatReturnsToACrowdedFabricMovesNoFlowOfOthers(Collective.Pattern pattern) {
        Cluster cluster = new Cluster(Samples.leavesAndSpines(6, 3, 1, 6).build(), RoutingPolicy.DEFAULT);
        cluster.fill(pattern, 9, 4, new Random(1));
        for (Guid host : cluster.hosts()) {
            Guid node = cluster.whole.endPort(host).orElseThrow().node().guid();
            cluster.change(cluster.whole.without(Set.of(), Set.of(node)));
            Map<Cluster.Pair, List<PortId>> before = cluster.paths(cluster.jobs);

            cluster.change(cluster.whole);

            assertThat(cluster.paths(cluster.jobs)).containsAllEntriesOf(before);
        }
    }

    @Test
    void flowsAcrossASplitLoadNothing() {
        Cluster cluster = withRings("fattree2:8", 2);
        Guid leaf = cluster.whole
                .endPort(cluster.hosts().get(0))
                .orElseThrow()
                .port()
                .peer()
                .node();

        cluster.change(cluster.whole.without(
                Set.copyOf(cluster.trunks().stream()
                        .filter(link ->
                                link.a().node().equals(leaf) || link.b().node().equals(leaf))
                        .toList()),
                Set.of()));
        cluster.start(RING, cluster.hosts());

        assertThat(cluster.speeds().speed(2)).isZero();
    }
}
