package dev.heddle.benchmark;

import dev.heddle.rig.Rest;
import dev.heddle.rig.Rig;
import dev.heddle.rig.Served;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;

/** {@code /metrics/ports} once every port of a simulated fabric has been polled. */
final class Scrape {
    private static final String PATH = "/metrics/ports";
    private static final Duration FIRST_POLL = Duration.ofSeconds(11);

    private Scrape() {}

    static void measure(Trial trial) throws IOException {
        for (Specimen fabric : trial.choices().among(Specimen.SELENE_COMPUTE)) {
            try (Rig rig = new Rig()) {
                Rest rest = new Served(rig.start(Launch.LAUNCHER.serve("--topology=" + trial.file(fabric))))
                        .awaitSubnetUp()
                        .rest();
                Stopwatch.pause(FIRST_POLL);
                List<Double> times = IntStream.range(0, 6)
                        .mapToObj(round -> Stopwatch.time(() -> rest.get(PATH).text()))
                        .toList();
                String text = rest.get(PATH).text();
                long samples =
                        text.lines().filter(line -> !line.startsWith("#")).count();
                double median = Stopwatch.median(times.subList(1, times.size()));
                Table table = Table.alone("Scrape of the port counters");
                table.row(
                        fabric,
                        "Size",
                        Table.number((double) samples) + " samples, " + Table.number(text.length() / 1e6) + " MB");
                table.row(fabric, "First scrape", Table.time(times.get(0)), "under 1 s", Table.met(times.get(0) < 1));
                table.row(
                        fabric,
                        "Median of the next " + (times.size() - 1),
                        Table.time(median),
                        "under 1 s",
                        Table.met(median < 1));
            }
        }
    }
}
