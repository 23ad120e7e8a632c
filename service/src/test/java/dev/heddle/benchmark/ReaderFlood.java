package dev.heddle.benchmark;

import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import dev.heddle.model.topology.Topology;
import dev.heddle.rig.Ibsim;
import dev.heddle.rig.Rest;
import dev.heddle.rig.Rig;
import dev.heddle.rig.Served;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** How much longer the repair of a cut uplink takes while readers ask for far more than Heddle can give. */
final class ReaderFlood {
    private static final int READERS = 192;
    private static final int WARM_UP_CUTS = 3;
    private static final int CUTS = 9;
    private static final int MAX_TIMES = 3;
    private static final Duration RAMP_UP = Duration.ofSeconds(5);

    private final Rest rest;
    private final Multiset<Integer> statuses = ConcurrentHashMultiset.create();
    private volatile boolean over;

    private ReaderFlood(Rest rest) {
        this.rest = rest;
    }

    static void measure(Trial trial) throws IOException {
        for (Specimen fabric : trial.choices().among(Specimen.FT_2048)) {
            try (Rig rig = new Rig()) {
                Ibsim ibsim = rig.ibsim(trial.file(fabric));
                Served heddle =
                        new Served(ibsim.start(Launch.inHeap(1, Launch.LAUNCHER.serve("--umad")))).awaitSubnetUp();
                new ReaderFlood(heddle.rest()).compare(fabric, ibsim, heddle);
            }
        }
    }

    private void compare(Specimen fabric, Ibsim ibsim, Served heddle) {
        Topology topology = fabric.topology();
        List<String> cuts = Sites.uplinkCuts(topology, WARM_UP_CUTS + 2 * CUTS);
        int each = (cuts.size() - WARM_UP_CUTS) / 2;
        // A slow figure at rest would flatter the ratio.
        repairs(ibsim, heddle, cuts.subList(0, WARM_UP_CUTS));
        List<Double> atRest = repairs(ibsim, heddle, cuts.subList(WARM_UP_CUTS, WARM_UP_CUTS + each));
        CompletableFuture<Void> readers = CompletableFuture.allOf(IntStream.range(0, READERS)
                .mapToObj(i -> topology.switches().get(i % topology.switches().size()))
                .map(sw -> keepAsking(Launch.SUBNET + "/switches/" + sw.guid() + "/hops?pageSize=10000"))
                .toArray(CompletableFuture[]::new));
        List<Double> flooded;
        try {
            Stopwatch.pause(RAMP_UP);
            flooded = repairs(ibsim, heddle, cuts.subList(cuts.size() - each, cuts.size()));
        } finally {
            over = true;
        }
        readers.join();
        if (!Set.of(200, 429).containsAll(statuses)) {
            throw new AssertionError("the readers got these statuses: " + statuses);
        }
        print(fabric, atRest, flooded);
    }

    private static List<Double> repairs(Ibsim ibsim, Served heddle, List<String> cuts) {
        List<Double> times = new ArrayList<>();
        for (String cut : cuts) {
            Stopwatch.pause(Duration.ofSeconds(1));
            times.add(CutLink.time(ibsim, heddle.process(), cut));
        }
        return times;
    }

    /** A reader asks again at once, even when it is told to wait. */
    private CompletableFuture<Void> keepAsking(String path) {
        HttpRequest request =
                HttpRequest.newBuilder(URI.create(rest.base() + path)).build();
        return CompletableFuture.runAsync(
                () -> {
                    while (!over) {
                        statuses.add(rest.client()
                                .sendAsync(request, BodyHandlers.discarding())
                                .join()
                                .statusCode());
                    }
                },
                reader -> new Thread(reader).start());
    }

    private void print(Specimen fabric, List<Double> atRest, List<Double> flooded) {
        double times = Stopwatch.median(flooded) / Stopwatch.median(atRest);
        new Table(
                        "Repair under a flood of readers",
                        "Fabric",
                        "Pages served / refused",
                        "At rest",
                        "Under the flood",
                        "Times",
                        "Target",
                        "Met")
                .row(
                        fabric,
                        Table.number(statuses.count(200)) + " / " + Table.number(statuses.count(429)),
                        summary(atRest),
                        summary(flooded),
                        times,
                        "at most " + MAX_TIMES,
                        Table.met(times <= MAX_TIMES));
    }

    private static String summary(List<Double> seconds) {
        return Table.time(Stopwatch.median(seconds)) + " (" + Table.range(seconds) + ")";
    }
}
