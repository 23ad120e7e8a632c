package dev.heddle.benchmark;

import dev.heddle.rig.Ibsim;
import dev.heddle.rig.Rig;
import dev.heddle.rig.Served;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import tools.jackson.databind.JsonNode;

/** From the start of the process to SUBNET UP, each time on a fresh ibsim and with no stored state. */
final class BringUp {
    /** Long enough for the drill and one poll of every port's counters, which take memory too. */
    private static final Duration FIRST_POLL = Duration.ofSeconds(11);

    /** The managers take turns, since a shared machine's speed drifts. */
    private static final int RUNS = 3;

    private record Start(double upSeconds, double apiSeconds, double sweepSeconds, long smps, long peakMegabytes) {}

    private BringUp() {}

    static void measure(Trial trial) {
        Table table = Table.sideBySide("Bring-up on ibsim");
        for (Specimen fabric : trial.choices().among(Specimen.FT_3456, Specimen.SELENE_COMPUTE, Specimen.FT_11664)) {
            trial.attempt(fabric, () -> rows(trial, table, fabric));
        }
    }

    private static void rows(Trial trial, Table table, Specimen fabric) throws IOException {
        Path file = trial.file(fabric);
        OpenSmRun theirs = trial.openSm(fabric, fabric.usualOpenSmEngine());
        boolean largest = fabric == Specimen.FT_11664;
        List<Start> starts = new ArrayList<>();
        List<Double> theirTimes = new ArrayList<>(List.of(theirs.up().seconds()));
        for (int run = 0; run < RUNS; run++) {
            if (run > 0 && theirs.up().finished()) {
                theirTimes.add(OpenSm.secondsToSubnetUp(file, fabric.usualOpenSmEngine()));
            }
            starts.add(start(file, Launch.LAUNCHER, FIRST_POLL));
        }
        starts.sort(Comparator.comparingDouble(Start::upSeconds));
        Start ours = starts.get(RUNS / 2);
        Elapsed up = new Elapsed(Stopwatch.median(theirTimes), theirs.up().finished());
        double target = largest ? 5 : fabric == Specimen.SELENE_COMPUTE ? 1 : 1.3;
        table.row(
                fabric,
                "Start to SUBNET UP",
                Table.time(ours.upSeconds),
                up + " (" + theirs.used() + ")",
                up.ratioTo(ours.upSeconds),
                "ratio " + Table.number(target),
                up.meets(ours.upSeconds, target));
        table.row(
                fabric,
                "Fastest and slowest of " + RUNS,
                Table.range(starts.stream().map(Start::upSeconds).toList()),
                Table.range(theirTimes));
        table.row(fabric, "Start to the API listening", Table.time(ours.apiSeconds));
        Start plain = start(file, Launch.PLAIN_JAR, FIRST_POLL);
        table.row(fabric, "The same with `java -jar`", Table.time(plain.upSeconds), up, up.ratioTo(plain.upSeconds));
        double rate = BareLoop.roundTripsPerSecond(trial.file(Specimen.FT_32));
        double floor = ours.smps / rate;
        table.row(
                fabric,
                "First sweep, against " + Table.time(floor) + " for its SMPs in a bare loop (" + Table.number(rate)
                        + " a second)",
                Table.time(ours.sweepSeconds) + ", " + Table.number(ours.sweepSeconds / floor) + " times",
                "",
                "",
                "1.3 times",
                Table.met(ours.sweepSeconds <= 1.3 * floor));
        OpenSmRun.Running running =
                theirs.running().orElseThrow(() -> new AssertionError("OpenSM is not up; raise --limit"));
        table.row(
                fabric,
                "SMPs sent",
                ours.smps,
                running.smps(),
                (double) running.smps() / ours.smps,
                "ratio 1",
                Table.met(ours.smps <= running.smps()));
        long peak = running.peakMegabytes();
        table.row(
                fabric,
                "Peak resident memory, MB",
                ours.peakMegabytes,
                peak,
                (double) peak / ours.peakMegabytes,
                largest ? "ratio 1" : "1.5 times OpenSM's",
                Table.met(ours.peakMegabytes <= (largest ? 1 : 1.5) * peak));
        table.row(fabric, "The same with `java -jar`", plain.peakMegabytes, peak, (double) peak / plain.peakMegabytes);
    }

    private static Start start(Path file, Launch launch, Duration linger) throws IOException {
        try (Rig rig = new Rig()) {
            Ibsim ibsim = rig.ibsim(file);
            Stopwatch watch = new Stopwatch();
            Served heddle = launch.serveOn(ibsim);
            CompletableFuture<Double> api = CompletableFuture.supplyAsync(() -> {
                heddle.rest();
                return watch.seconds();
            });
            long last = Long.parseLong(heddle.process()
                    .awaitOutput("SUBNET UP.* sweep (\\d+) took")
                    .group(1));
            double up = watch.seconds();
            double seconds = 0;
            long smps = 0;
            for (long id = 1; id <= last; id++) {
                JsonNode sweep = heddle.rest()
                        .get(Launch.SUBNET + "/sweeps/" + id + "?wait=true")
                        .json();
                seconds += sweep.required("seconds").asDouble();
                smps += sweep.required("getCount").asLong()
                        + sweep.required("setCount").asLong();
            }
            Stopwatch.pause(linger);
            return new Start(up, api.join(), seconds, smps, Launch.peakMegabytes(heddle.process()));
        }
    }
}
