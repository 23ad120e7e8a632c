package dev.heddle.benchmark;

import static dev.heddle.benchmark.Specimen.DGX_NDR;
import static dev.heddle.benchmark.Specimen.FT_3456;
import static dev.heddle.benchmark.Specimen.FT_3456_SLOW;
import static dev.heddle.benchmark.Specimen.FT_648;
import static dev.heddle.benchmark.Specimen.FT_648_SLOW;
import static dev.heddle.benchmark.Specimen.SELENE_COMPUTE;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** {@code heddle route --jobs} on clusters that a scheduler has filled, and then jobs in a running Heddle. */
final class JobRouting {
    /** The search was tuned on none of these. */
    static final List<Integer> SEEDS = List.of(201, 202, 203);

    static final double MAX_LOAD_RATIO = 1.5;

    private static final String RING = "ring";
    private static final String ALL_TO_ALL = "all-to-all";
    private static final int MAX_TIME_RATIO = 10;

    private record Goal(Specimen fabric, String pattern, double speed) {}

    private static final List<Goal> GOALS = List.of(
            new Goal(FT_648, RING, 0.97),
            new Goal(FT_648, ALL_TO_ALL, 0.93),
            new Goal(FT_648_SLOW, RING, 0.95),
            new Goal(FT_648_SLOW, ALL_TO_ALL, 0.85),
            new Goal(FT_3456, RING, 0.97),
            new Goal(FT_3456, ALL_TO_ALL, 0.80),
            new Goal(FT_3456_SLOW, RING, 0.93),
            new Goal(DGX_NDR, ALL_TO_ALL, 0.85),
            new Goal(SELENE_COMPUTE, RING, 0.70),
            new Goal(SELENE_COMPUTE, ALL_TO_ALL, 0.60));

    private JobRouting() {}

    static void measure(Trial trial) {
        Table speeds = new Table(
                "Speed of jobs",
                "Fabric",
                "Pattern",
                "Without job routes",
                "With them",
                "Worst seed",
                "Target",
                "Met",
                "Worst load, with over without",
                "At most " + MAX_LOAD_RATIO);
        GOALS.stream()
                .flatMap(usual -> trial.choices().among(usual.fabric).stream()
                        .map(fabric -> new Goal(fabric, usual.pattern, usual.speed)))
                .distinct()
                .forEach(goal -> trial.attempt(goal, () -> speedRow(trial, speeds, goal)));
        Table times = Table.alone("Routing all jobs together");
        for (Specimen fabric : trial.choices().among(SELENE_COMPUTE)) {
            List.of(RING, ALL_TO_ALL)
                    .forEach(pattern -> trial.attempt(fabric, () -> timeRow(trial, times, fabric, pattern)));
        }
        trial.choices().among(FT_3456).forEach(fabric -> trial.attempt(fabric, () -> JobChurn.measure(trial, fabric)));
        trial.choices()
                .among(Specimen.FT_11664)
                .forEach(fabric -> trial.attempt(fabric, () -> JobArrival.measure(trial, fabric)));
    }

    private static void speedRow(Trial trial, Table table, Goal goal) throws IOException {
        List<RouteReport> runs = routings(trial, goal.fabric, goal.pattern);
        boolean sound = runs.stream().allMatch(RouteReport::isSound);
        DoubleSummaryStatistics speed = over(runs, RouteReport::jobSpeed);
        double loadRatio = over(
                        runs,
                        run -> (double) run.worstLoad() / run.withoutJobRoutes().worstLoad())
                .getMax();
        table.row(
                goal.fabric,
                goal.pattern,
                share(over(runs, run -> run.withoutJobRoutes().jobSpeed()).getAverage()),
                share(speed.getAverage()) + (sound ? "" : ", unsound"),
                share(speed.getMin()),
                String.format(Locale.ROOT, "%.2f", goal.speed),
                Table.met(sound && speed.getAverage() >= goal.speed),
                loadRatio,
                Table.met(loadRatio <= MAX_LOAD_RATIO));
    }

    private static void timeRow(Trial trial, Table table, Specimen fabric, String pattern) throws IOException {
        row(table, fabric, pattern + " jobs, cold", trial.cold(fabric, List.of()), routings(trial, fabric, pattern));
        List<RouteReport> warm = new ArrayList<>();
        for (int seed : SEEDS) {
            warm.add(trial.warm(fabric, jobsFlag(trial, fabric, pattern, seed)));
        }
        row(table, fabric, pattern + " jobs, warm", trial.warm(fabric, List.of()), warm);
    }

    private static void row(Table table, Specimen fabric, String what, RouteReport without, List<RouteReport> with) {
        double plain = without.routeSeconds();
        double withJobs =
                Stopwatch.median(with.stream().map(RouteReport::routeSeconds).toList());
        table.row(
                fabric,
                "With " + what + ", over without",
                "%s (%s over %s)".formatted(Table.number(withJobs / plain), Table.time(withJobs), Table.time(plain)),
                "at most " + MAX_TIME_RATIO,
                Table.met(withJobs <= MAX_TIME_RATIO * plain));
    }

    private static List<RouteReport> routings(Trial trial, Specimen fabric, String pattern) throws IOException {
        List<RouteReport> runs = new ArrayList<>();
        for (int seed : SEEDS) {
            runs.add(trial.cold(fabric, jobsFlag(trial, fabric, pattern, seed)));
        }
        return runs;
    }

    private static List<String> jobsFlag(Trial trial, Specimen fabric, String pattern, int seed) throws IOException {
        List<List<String>> jobs = new BusyScheduler(fabric.topology(), seed).fill();
        Path file = Files.write(
                trial.scratch(fabric + "-" + pattern + "-" + seed + ".jobs"),
                IntStream.range(0, jobs.size())
                        .mapToObj(job -> "job" + job + " " + pattern + " " + String.join(" ", jobs.get(job)))
                        .toList());
        return List.of("--jobs=" + file);
    }

    private static DoubleSummaryStatistics over(List<RouteReport> runs, ToDoubleFunction<RouteReport> figure) {
        return runs.stream().mapToDouble(figure).summaryStatistics();
    }

    static String share(double speed) {
        return String.format(Locale.ROOT, "%.3f", speed);
    }
}
