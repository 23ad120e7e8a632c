package dev.heddle.plan.job;

import static dev.heddle.plan.routing.Samples.generate;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.heddle.analysis.JobSpeeds;
import dev.heddle.ib.Guid;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.traffic.Collective;
import dev.heddle.plan.Planners;
import dev.heddle.plan.routing.Samples;
import dev.heddle.policy.job.Job;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What holds whatever jobs, which may share hosts, and failures follow each other. */
class JobHistoriesTest {
    private static final int STEPS = 30;
    private static final int SEEDS_PER_HISTORY = 10;

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "fattree3:6                     | ftree      | 1 | 0",
                "fattree3:6,fail=0.05,shuffle   | auto       | 1 | 1",
                "fattree2:8                     | updn       | 1 | 0",
                "fattree3:6                     | dnup       | 1 | 0",
                "fattree3:6                     | minhop     | 1 | 0",
                "fattree2:8                     | sssp       | 1 | 2",
                "dragonfly:4:2:2                | nue        | 1 | 0",
                "random:24:4:3                  | nue        | 4 | 0",
                "dragonfly:4:2:2,shuffle        | dfsssp     | 8 | 0",
                "torus:5x5:2                    | dor        | 1 | 0",
                "torus:6x5:2,shuffle            | lash       | 8 | 0",
                "torus:6x5:2                    | torus-2QoS | 8 | 0",
                "torus:6x5:2                    | torus-2QoS | 2 | 0",
            })
    void onlyWhatMustMoveDoes(String fabric, String engine, int vls, int lmc) {
        int moved = Samples.seeds()
                .filter(seed -> seed % SEEDS_PER_HISTORY == 0)
                .map(seed -> run(
                        new Cluster(
                                generate(fabric),
                                Planners.policy(engine).withMaxVls(vls).withLmc(lmc)),
                        new Random(seed * 7919L)))
                .sum();

        assertThat(moved).as("entries that jobs had of their own").isPositive();
    }

    private static int run(Cluster cluster, Random random) {
        int moved = 0;
        for (int step = 0; step < STEPS; step++) {
            switch (cluster.jobs.isEmpty() ? 0 : random.nextInt(10)) {
                case 0, 1, 2, 3 -> start(cluster, random);
                case 4, 5 -> end(cluster, cluster.jobs.get(random.nextInt(cluster.jobs.size())));
                case 6, 7 -> fail(cluster, random);
                case 8 -> optimise(cluster);
                default -> cluster.reroute();
            }
            Set<Cluster.Entry> own = Cluster.differences(cluster.tables(), cluster.engineTables());
            assertThat(own).isSubsetOf(cluster.entriesOnPaths());
            assertLoadsAreTrue(cluster);
            moved += own.size();
        }
        List.copyOf(cluster.jobs).forEach(job -> end(cluster, job));
        assertThat(cluster.plan().routing()).isEqualTo(cluster.plan().routes().routing());
        return moved;
    }

    private static void start(Cluster cluster, Random random) {
        List<Guid> hosts = new ArrayList<>(cluster.hosts());
        Collections.shuffle(hosts, random);
        List<Guid> ranks = hosts.subList(0, 2 + random.nextInt(15));
        UnicastTables before = cluster.tables();

        cluster.start(List.of(Collective.Pattern.values()).get(random.nextInt(3)), ranks);

        assertThat(Cluster.differences(before, cluster.tables()))
                .allMatch(entry -> ranks.contains(entry.destination()));
    }

    private static void end(Cluster cluster, Job job) {
        List<Job> others =
                cluster.jobs.stream().filter(other -> !other.equals(job)).toList();
        Map<Cluster.Pair, List<PortId>> theirPaths = cluster.paths(others);

        cluster.end(job);

        assertThat(cluster.paths(others)).isEqualTo(theirPaths);
    }

    /** Other cables, switches and hosts are missing than before. */
    private static void fail(Cluster cluster, Random random) {
        List<Link> cables = cluster.whole.links();
        Set<Link> cut = new HashSet<>();
        IntStream.range(0, random.nextInt(4)).forEach(i -> cut.add(cables.get(random.nextInt(cables.size()))));
        List<Node> nodes = cluster.whole.nodes();
        Set<Guid> off = random.nextBoolean()
                ? Set.of()
                : Set.of(nodes.get(random.nextInt(nodes.size())).guid());
        cluster.change(cluster.whole.without(cut, off));
    }

    private static void optimise(Cluster cluster) {
        double speed = cluster.speeds().mean();
        UnicastTables before = cluster.tables();

        cluster.optimise();

        if (!cluster.tables().equals(before)) {
            assertThat(cluster.speeds().mean()).isGreaterThan(speed);
        }
    }

    /** The loads that are carried from plan to plan are those of the tables. */
    private static void assertLoadsAreTrue(Cluster cluster) {
        JobRoutes.Kept kept = cluster.plan().jobs().routes().kept();
        JobSpeeds speeds = cluster.speeds();
        for (int channel = 0; kept != null && channel < kept.loads().channelCount(); channel++) {
            assertThat(kept.loads().load(channel)).isCloseTo(speeds.load(channel), within(1e-4));
        }
    }
}
