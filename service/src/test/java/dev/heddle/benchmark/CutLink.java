package dev.heddle.benchmark;

import dev.heddle.model.topology.Topology;
import dev.heddle.rig.Daemon;
import dev.heddle.rig.Ibsim;
import dev.heddle.rig.Rest;
import dev.heddle.rig.Rig;
import dev.heddle.rig.Served;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** From the cut of a leaf's uplink in ibsim to the next SUBNET UP. */
final class CutLink {
    private static final int STARTS = 3;
    private static final int CUTS = 6;

    /** Long enough for the drill, the first poll of the counters and the first writing of the history. */
    private static final Duration START_UP_WORK = Duration.ofSeconds(15);

    private static final int TIMES_FASTER = 20;
    private static final int TIMES_FASTER_ON_FT_11664 = 100;
    private static final int MAX_CHANGED = 900;
    private static final int WORST_LOAD = 4_200;

    /** @param effect absent on a fabric whose tables take too long to read back */
    record Mended(double seconds, String engine, Optional<Effect> effect) {}

    record Effect(long changedEntries, long worstLoad) {
        static Optional<Effect> since(Optional<Installed> before, Ibsim ibsim) throws IOException {
            if (before.isEmpty()) {
                return Optional.empty();
            }
            Installed after = Installed.read(before.get().rig(), ibsim, "after");
            return Optional.of(new Effect(
                    after.adapterEntriesChangedSince(before.get()),
                    after.verify(false).worstLoad()));
        }
    }

    private CutLink() {}

    static List<Specimen> fabrics(Choices choices) {
        return choices.among(Specimen.FT_3456, Specimen.FT_11664);
    }

    static double time(Ibsim ibsim, Daemon manager, String cut) {
        int ups = manager.output().split("SUBNET UP", -1).length - 1;
        return Stopwatch.time(() -> {
            ibsim.console(cut);
            manager.awaitOutput("SUBNET UP", ups + 1);
        });
    }

    static void measure(Trial trial) throws IOException {
        for (Specimen fabric : fabrics(trial.choices())) {
            Mended theirs = trial.openSm(fabric, fabric.usualOpenSmEngine())
                    .running()
                    .flatMap(OpenSmRun.Running::cut)
                    .orElseThrow(() -> new AssertionError("OpenSM passed the limit before the cut"));
            List<Mended> firsts = new ArrayList<>();
            List<Double> undrilled = new ArrayList<>();
            List<Double> atOnce = new ArrayList<>();
            List<Double> later = new ArrayList<>();
            for (int start = 0; start < STARTS; start++) {
                firsts.add(startAndCut(trial, fabric, later));
                undrilled.add(firstCut(trial, fabric, START_UP_WORK, "--heddle.drill=false"));
                atOnce.add(firstCut(trial, fabric, Duration.ZERO));
            }
            firsts.sort(Comparator.comparingDouble(Mended::seconds));
            print(fabric, firsts, undrilled, atOnce, later, theirs);
        }
    }

    /** Returns the first repair of a new process, and adds the times of those that follow. */
    private static Mended startAndCut(Trial trial, Specimen fabric, List<Double> later) throws IOException {
        Topology topology = fabric.topology();
        List<String> cuts = Sites.uplinkCuts(topology, CUTS);
        try (Rig rig = new Rig()) {
            Ibsim ibsim = rig.ibsim(trial.file(fabric));
            Served heddle = Launch.LAUNCHER.serveOn(ibsim).awaitSubnetUp();
            Rest rest = heddle.rest();
            Optional<Installed> before = Installed.readIfSmall(topology, rig, ibsim, "before");
            Stopwatch.pause(START_UP_WORK);
            double seconds = time(ibsim, heddle.process(), cuts.get(0));
            String engine = rest.get(Launch.SUBNET).json().required("engine").asString();
            Mended first = new Mended(seconds, engine, Effect.since(before, ibsim));
            for (String cut : cuts.subList(1, cuts.size())) {
                Stopwatch.pause(Duration.ofMillis(500));
                later.add(time(ibsim, heddle.process(), cut));
            }
            return first;
        }
    }

    private static double firstCut(Trial trial, Specimen fabric, Duration after, String... arguments)
            throws IOException {
        String cut = Sites.uplinkCuts(fabric.topology(), CUTS).get(0);
        try (Rig rig = new Rig()) {
            Ibsim ibsim = rig.ibsim(trial.file(fabric));
            Served heddle = Launch.LAUNCHER.serveOn(ibsim, arguments).awaitSubnetUp();
            Stopwatch.pause(after);
            return time(ibsim, heddle.process(), cut);
        }
    }

    private static void print(
            Specimen fabric,
            List<Mended> firsts,
            List<Double> undrilled,
            List<Double> atOnce,
            List<Double> later,
            Mended theirs) {
        Mended ours = firsts.get(STARTS / 2);
        Table table = Table.sideBySide("Repair of a cut uplink");
        Elapsed time = new Elapsed(theirs.seconds, true);
        double median = Stopwatch.median(later);
        int timesFaster = fabric == Specimen.FT_11664 ? TIMES_FASTER_ON_FT_11664 : TIMES_FASTER;
        String target = "ratio " + timesFaster;
        table.row(
                fabric,
                "First cut, " + START_UP_WORK.toSeconds() + " s after the bring-up",
                Table.time(ours.seconds),
                time,
                time.ratioTo(ours.seconds),
                target,
                time.meets(ours.seconds, timesFaster));
        table.row(
                fabric,
                "Fastest and slowest of " + STARTS,
                Table.range(firsts.stream().map(Mended::seconds).toList()));
        double cold = Stopwatch.median(undrilled);
        table.row(fabric, "First cut, without the drill", Table.time(cold), time, time.ratioTo(cold));
        double early = Stopwatch.median(atOnce);
        table.row(fabric, "First cut, right after the bring-up", Table.time(early), time, time.ratioTo(early));
        table.row(
                fabric,
                "Median of the next " + later.size(),
                Table.time(median),
                time,
                time.ratioTo(median),
                target,
                time.meets(median, timesFaster));
        table.row(fabric, "Fastest and slowest of those", Table.range(later));
        table.row(fabric, "Engine after the first cut", ours.engine, theirs.engine);
        if (ours.effect.isPresent() && theirs.effect.isPresent()) {
            printEffects(table, fabric, ours.effect.get(), theirs.effect.get());
        }
    }

    private static void printEffects(Table table, Specimen fabric, Effect ours, Effect theirs) {
        countRow(table, fabric, "Adapter entries changed", ours.changedEntries, theirs.changedEntries, MAX_CHANGED);
        countRow(table, fabric, "Worst load", ours.worstLoad, theirs.worstLoad, WORST_LOAD);
    }

    private static void countRow(Table table, Specimen fabric, String measure, long ours, long theirs, int most) {
        table.row(
                fabric,
                measure,
                ours,
                theirs,
                (double) theirs / ours,
                "at most " + Table.number(most),
                Table.met(ours <= most));
    }
}
