package dev.heddle.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.common.collect.Lists;
import dev.heddle.format.generate.TestFabric;
import dev.heddle.ib.Guid;
import dev.heddle.ib.LinkSpeed;
import dev.heddle.ib.LinkWidth;
import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.Port;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.model.topology.Topology;
import dev.heddle.model.traffic.Collective;
import dev.heddle.model.traffic.FlowList;
import dev.heddle.model.traffic.FlowList.Flow;
import dev.heddle.model.traffic.Flows;
import dev.heddle.model.traffic.Traffic;
import dev.heddle.plan.routing.Samples;
import dev.heddle.plan.routing.engine.minhop.MinHopEngine;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.assertj.core.data.Offset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** {@link JobDemand} and {@link JobSpeeds}, against a walk of every flow along the cables. */
class JobSpeedsTest {
    private static final Offset<Double> ROUNDING = within(1e-7);
    private static final int SWITCHES = 6;

    static IntStream seeds() {
        return IntStream.range(0, 60);
    }

    /** What a job offers to each out port between switches. */
    private record Walk(Map<PortId, Double> gbps, boolean arrives) {}

    @ParameterizedTest
    @MethodSource("seeds")
    void demandIsTheFlowsSummedByFirstSwitch(int seed) {
        Random random = new Random(seed);
        Topology topology = mixedRates(random);
        Destinations destinations = route(topology, seed % 2).destinations();
        for (Traffic job : jobs(topology, random)) {
            Map<List<Integer>, Double> expected = new HashMap<>();
            for (Flow flow : present(job, topology)) {
                int source = destinations.switchOf(destinations.indexOf(flow.from()));
                expected.merge(List.of(source, destinations.indexOf(flow.to())), gbps(flow, topology), Double::sum);
            }
            Map<List<Integer>, Double> found = new HashMap<>();
            for (JobDemand.Inflow inflow : JobDemand.of(job, destinations).inflows()) {
                assertThat(inflow.sources()).isSorted();
                for (int i = 0; i < inflow.sources().length; i++) {
                    found.merge(List.of(inflow.sources()[i], inflow.destination()), inflow.gbps()[i], Double::sum);
                }
            }
            List.of(expected, found)
                    .forEach(map -> map.keySet().removeIf(key -> key.get(0) == destinations.switchOf(key.get(1))));
            assertThat(found).containsOnlyKeys(expected.keySet());
            expected.forEach((key, gbps) -> assertThat(found.get(key)).isCloseTo(gbps, ROUNDING));
        }
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void speedsAreThoseOfTheFlowsOneByOne(int seed) {
        Random random = new Random(seed);
        Topology topology = mixedRates(random);
        UnicastTables tables = damaged(route(topology, seed % 2), seed % 3 * 3, random);
        List<Traffic> jobs = jobs(topology, random);
        List<Walk> walks = jobs.stream().map(job -> walk(job, tables)).toList();

        JobSpeeds speeds = JobSpeeds.of(tables, jobs);

        double sum = 0;
        double slowest = 1;
        long ports = 0;
        for (int job = 0; job < jobs.size(); job++) {
            double speed = speed(job, walks, topology);
            assertThat(speeds.speed(job)).isCloseTo(speed, ROUNDING);
            assertBottleneck(speeds, job, walks, tables.graph());
            long count = jobs.get(job).ports().stream()
                    .filter(port -> topology.endPort(port).isPresent())
                    .count();
            sum += count * speed;
            ports += count;
            slowest = Math.min(slowest, speed);
        }
        assertThat(speeds.mean()).isCloseTo(sum / ports, ROUNDING);
        assertThat(speeds.slowest()).isCloseTo(slowest, ROUNDING);
    }

    private static void assertBottleneck(JobSpeeds speeds, int job, List<Walk> walks, SwitchGraph graph) {
        int channel = speeds.bottleneck(job);
        assertThat(channel == SwitchGraph.NONE).isEqualTo(walks.get(job).gbps.isEmpty());
        if (channel != SwitchGraph.NONE) {
            assertThat(speeds.load(channel)).isCloseTo(worstLoad(job, walks, graph.topology()), ROUNDING);
            assertThat(speeds.jobsOn(channel))
                    .contains(job)
                    .containsExactly(IntStream.range(0, walks.size())
                            .filter(other -> walks.get(other).gbps.containsKey(graph.sourcePort(channel)))
                            .toArray());
        }
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aJobAloneOnOtherTablesMeetsTheRestWhereTheyAre(int seed) {
        Random random = new Random(seed);
        Topology topology = mixedRates(random);
        UnicastTables tables = route(topology, 0);
        Link cut = tables.graph().link(random.nextInt(tables.graph().channelCount()));
        UnicastTables other = damaged(route(topology.without(Set.of(cut), Set.of()), 0), seed % 2 * 3, random);
        List<Traffic> jobs = jobs(topology, random);

        double[] alone = JobSpeeds.of(tables, jobs).speedsAloneOn(other);

        for (int job = 0; job < jobs.size(); job++) {
            List<Walk> walks = new ArrayList<>(Lists.transform(jobs, each -> walk(each, tables)));
            walks.set(job, walk(jobs.get(job), other));
            assertThat(alone[job]).isCloseTo(speed(job, walks, topology), ROUNDING);
        }
    }

    @Test
    void sharesThatFillALinkExactlyAreNoOverload() {
        for (int hosts = 1; hosts <= 24; hosts++) {
            TestFabric fabric = new TestFabric().switches("a", "b").link("a", "b");
            Topology topology = fabric.hosts("a", 1).hosts("b", hosts).build();
            Traffic job = new Collective(Collective.Pattern.ALL_TO_ALL, List.of(adapters(topology)));
            assertThat(JobSpeeds.of(route(topology, 0), List.of(job)).mean()).isOne();
        }
    }

    private static Topology mixedRates(Random random) {
        TestFabric fabric = new TestFabric();
        IntStream.range(0, SWITCHES).forEach(sw -> fabric.switches("s" + sw));
        for (int i = 0; i < 5 * SWITCHES; i++) {
            fabric.rate(random.nextInt(4) == 0 ? LinkWidth.X1 : LinkWidth.X4, LinkSpeed.HDR);
            if (i < 2 * SWITCHES) {
                fabric.link("s" + i % SWITCHES, "s" + (i + 1 + i / SWITCHES * random.nextInt(3)) % SWITCHES);
            } else {
                fabric.host("h" + i, "s" + random.nextInt(SWITCHES));
            }
        }
        return fabric.build();
    }

    private static List<Guid> adapters(Topology topology) {
        return topology.endPorts().stream()
                .filter(port -> !port.node().isSwitch())
                .map(EndPort::guid)
                .toList();
    }

    /** One of each kind. They share ports, and some have a port that the fabric lacks. */
    private static List<Traffic> jobs(Topology topology, Random random) {
        List<Guid> ports = new ArrayList<>(adapters(topology));
        ports.add(new Guid(0xdead));
        List<Traffic> jobs = new ArrayList<>();
        for (Collective.Pattern pattern : Collective.Pattern.values()) {
            Collections.shuffle(ports, random);
            jobs.add(new Collective(
                    pattern, Lists.partition(ports.subList(0, 2 + random.nextInt(12)), 2 + random.nextInt(8))));
        }
        jobs.add(new FlowList(IntStream.range(0, 8)
                .mapToObj(i -> new Flow(ports.get(i % 3), ports.get(3 + random.nextInt(4)), 1 + random.nextInt(9)))
                .toList()));
        return jobs;
    }

    private static UnicastTables route(Topology topology, int lmc) {
        return new MinHopEngine().route(Samples.task(topology, lmc, 1)).tables();
    }

    private static UnicastTables damaged(UnicastTables tables, int faults, Random random) {
        byte[][] rows = Samples.rows(tables);
        for (int fault = 0; fault < faults; fault++) {
            rows[random.nextInt(rows.length)][random.nextInt(rows[0].length)] = (byte) (random.nextInt(9) - 1);
        }
        return new UnicastTables(tables.destinations(), rows);
    }

    private static List<Flow> present(Traffic job, Topology topology) {
        return Flows.of(job).stream()
                .filter(flow -> topology.endPort(flow.from()).isPresent()
                        && topology.endPort(flow.to()).isPresent())
                .toList();
    }

    private static double gbps(Flow flow, Topology topology) {
        Port from = topology.endPort(flow.from()).orElseThrow().port();
        Port to = topology.endPort(flow.to()).orElseThrow().port();
        return flow.weight() * Math.min(from.dataGbps(), to.dataGbps());
    }

    private static Walk walk(Traffic job, UnicastTables tables) {
        Topology topology = tables.graph().topology();
        Map<PortId, Double> offered = new HashMap<>();
        boolean arrives = true;
        for (Flow flow : present(job, topology)) {
            Optional<List<PortId>> path = path(flow, tables);
            arrives &= path.isPresent();
            path.orElse(List.of()).forEach(exit -> offered.merge(exit, gbps(flow, topology), Double::sum));
        }
        return new Walk(offered, arrives);
    }

    private static Optional<List<PortId>> path(Flow flow, UnicastTables tables) {
        Topology topology = tables.graph().topology();
        List<PortId> exits = new ArrayList<>();
        PortId at = topology.peerOf(topology.endPort(flow.from()).orElseThrow().id());
        while (at != null && topology.node(at.node()).orElseThrow().isSwitch() && exits.size() <= SWITCHES) {
            int port = tables.port(
                    tables.graph().indexOf(at.node()), tables.destinations().indexOf(flow.to()));
            exits.add(new PortId(at.node(), port));
            at = topology.peerOf(exits.get(exits.size() - 1));
        }
        return topology.endPort(flow.to()).orElseThrow().id().equals(at)
                ? Optional.of(exits.subList(0, exits.size() - 1))
                : Optional.empty();
    }

    private static double worstLoad(int job, List<Walk> walks, Topology topology) {
        return walks.get(job).gbps.keySet().stream()
                .mapToDouble(exit -> walks.stream()
                                .mapToDouble(walk -> walk.gbps.getOrDefault(exit, 0.0))
                                .sum()
                        / topology.port(exit).orElseThrow().dataGbps())
                .max()
                .orElse(0);
    }

    private static double speed(int job, List<Walk> walks, Topology topology) {
        return walks.get(job).arrives ? 1 / Math.max(1, worstLoad(job, walks, topology)) : 0;
    }
}
