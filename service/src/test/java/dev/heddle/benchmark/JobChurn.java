package dev.heddle.benchmark;

import static dev.heddle.benchmark.JobRouting.share;

import dev.heddle.benchmark.BusyScheduler.Fragmentation;
import dev.heddle.model.traffic.Collective;
import dev.heddle.rig.Rest;
import dev.heddle.rig.Rig;
import dev.heddle.rig.Served;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;

/** Ring jobs that come and go one by one through the API, on the built-in simulator. Nobody optimises them. */
final class JobChurn {
    private static final int ENDINGS = 1_000;
    private static final int ENDINGS_PER_SAMPLE = 10;
    private static final double TARGET = 0.90;

    private record Running(String id, List<String> hosts) {}

    private final JobClient client;
    private final BusyScheduler scheduler;
    private final Fragmentation fragmentation;
    private final List<Running> running = new ArrayList<>();
    private final DoubleSummaryStatistics speeds = new DoubleSummaryStatistics();
    private final DoubleSummaryStatistics occupancy = new DoubleSummaryStatistics();
    private int started;

    private JobChurn(JobClient client, BusyScheduler scheduler, Fragmentation fragmentation) {
        this.client = client;
        this.scheduler = scheduler;
        this.fragmentation = fragmentation;
    }

    static void measure(Trial trial, Specimen fabric) throws IOException {
        Table table = new Table(
                "Ring jobs that come and go",
                "Fabric",
                "Fragmentation",
                "Seed",
                "Hosts in jobs",
                "Mean speed over time",
                "At least " + share(TARGET),
                "Lowest",
                "At the end",
                "Then without job routes",
                "Then after `jobs:optimize`",
                "Worst load, with over without");
        for (int seed : JobRouting.SEEDS) {
            measure(trial, fabric, Fragmentation.STEADY, seed, table);
        }
        measure(trial, fabric, Fragmentation.GROWING, JobRouting.SEEDS.get(0), table);
    }

    private static void measure(Trial trial, Specimen fabric, Fragmentation fragmentation, int seed, Table table)
            throws IOException {
        Path topology = trial.file(fabric);
        try (Rig rig = new Rig()) {
            Rest rest = new Served(rig.start(Launch.LAUNCHER.serve("--topology=" + topology)))
                    .awaitSubnetUp()
                    .rest();
            Path plainTables = export(rig, rest, "plain.lfts");
            JobClient client = new JobClient(rest);
            JobChurn churn = new JobChurn(client, new BusyScheduler(fabric.topology(), seed), fragmentation);
            churn.run(new Random(seed));
            Path jobs = rig.write(
                    "running.jobs",
                    churn.running.stream()
                            .map(job -> job.id + " ring " + String.join(" ", job.hosts) + "\n")
                            .collect(Collectors.joining()));
            RouteReport plain = verify(rig, topology, plainTables, jobs);
            RouteReport end = verify(rig, topology, export(rig, rest, "installed.lfts"), jobs);
            client.optimize();
            table.row(
                    fabric,
                    fragmentation.name().toLowerCase(Locale.ROOT),
                    seed,
                    share(churn.occupancy.getAverage()),
                    share(churn.speeds.getAverage()),
                    Table.met(end.isSound() && churn.speeds.getAverage() >= TARGET),
                    share(churn.speeds.getMin()),
                    share(end.jobSpeed()) + ", " + end.verdict(),
                    share(plain.jobSpeed()),
                    share(client.meanSpeed()),
                    (double) end.worstLoad() / plain.worstLoad());
        }
    }

    private void run(Random random) {
        fill();
        for (int ended = 1; ended <= ENDINGS; ended++) {
            Running job = running.remove(random.nextInt(running.size()));
            client.delete(job.id);
            scheduler.release(job.hosts);
            fill();
            if (ended % ENDINGS_PER_SAMPLE == 0) {
                speeds.accept(client.meanSpeed());
                occupancy.accept(scheduler.occupancy());
            }
        }
    }

    private void fill() {
        for (Optional<List<String>> next = scheduler.next(fragmentation);
                next.isPresent();
                next = scheduler.next(fragmentation)) {
            Running job = new Running("job" + started++, next.get());
            client.create(job.id, Collective.Pattern.RING, job.hosts);
            running.add(job);
        }
    }

    private static Path export(Rig rig, Rest rest, String name) {
        return rig.write(name, rest.get(Launch.SUBNET + "/exports/lfts").text());
    }

    private static RouteReport verify(Rig rig, Path topology, Path tables, Path jobs) {
        return RouteReport.of(
                rig.run(Launch.LAUNCHER.command("verify", topology.toString(), tables.toString(), "--jobs=" + jobs)));
    }
}
