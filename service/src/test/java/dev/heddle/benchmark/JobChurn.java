package dev.heddle.benchmark;

import static dev.heddle.benchmark.JobRouting.share;

import dev.heddle.model.traffic.Collective;
import dev.heddle.rig.Rest;
import dev.heddle.rig.Rig;
import dev.heddle.rig.Served;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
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
    private final List<Running> running = new ArrayList<>();
    private final DoubleSummaryStatistics speeds = new DoubleSummaryStatistics();
    private final DoubleSummaryStatistics occupancy = new DoubleSummaryStatistics();
    private int started;

    private JobChurn(JobClient client, BusyScheduler scheduler) {
        this.client = client;
        this.scheduler = scheduler;
    }

    static void measure(Trial trial, Specimen fabric) throws IOException {
        int seed = JobRouting.SEEDS.get(0);
        Path topology = trial.file(fabric);
        try (Rig rig = new Rig()) {
            Rest rest = new Served(rig.start(Launch.LAUNCHER.serve("--topology=" + topology)))
                    .awaitSubnetUp()
                    .rest();
            long plainLoad = verifyInstalled(rig, rest, topology).worstLoad();
            JobChurn churn = new JobChurn(new JobClient(rest), new BusyScheduler(fabric.topology(), seed));
            churn.run(new Random(seed));
            Path jobs = rig.write(
                    "running.jobs",
                    churn.running.stream()
                            .map(job -> job.id + " ring " + String.join(" ", job.hosts) + "\n")
                            .collect(Collectors.joining()));
            churn.print(fabric, verifyInstalled(rig, rest, topology, "--jobs=" + jobs), plainLoad);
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
        for (Optional<List<String>> next = scheduler.next(); next.isPresent(); next = scheduler.next()) {
            Running job = new Running("job" + started++, next.get());
            client.create(job.id, Collective.Pattern.RING, job.hosts);
            running.add(job);
        }
    }

    private static RouteReport verifyInstalled(Rig rig, Rest rest, Path topology, String... flags) {
        Path tables = rig.write(
                "installed.lfts", rest.get(Launch.SUBNET + "/exports/lfts").text());
        List<String> arguments = new ArrayList<>(List.of("verify", topology.toString(), tables.toString()));
        arguments.addAll(List.of(flags));
        return RouteReport.of(rig.run(Launch.LAUNCHER.command(arguments.toArray(String[]::new))));
    }

    private void print(Specimen fabric, RouteReport end, long plainLoad) {
        Table table = Table.alone("Ring jobs that come and go");
        double mean = speeds.getAverage();
        double loadRatio = (double) end.worstLoad() / plainLoad;
        table.row(fabric, "Jobs started, and ended", Table.number(started) + ", " + Table.number(ENDINGS));
        table.row(fabric, "Mean share of hosts in jobs", share(occupancy.getAverage()));
        table.row(fabric, "Mean speed over time", share(mean), share(TARGET), Table.met(mean >= TARGET));
        table.row(fabric, "Lowest mean speed", share(speeds.getMin()));
        table.row(
                fabric,
                "Mean speed at the end",
                share(end.jobSpeed()) + ", " + end.verdict(),
                share(TARGET) + ", sound",
                Table.met(end.isSound() && end.jobSpeed() >= TARGET));
        table.row(
                fabric,
                "Worst load at the end, over that before any job",
                loadRatio,
                "at most " + JobRouting.MAX_LOAD_RATIO,
                Table.met(loadRatio <= JobRouting.MAX_LOAD_RATIO));
    }
}
