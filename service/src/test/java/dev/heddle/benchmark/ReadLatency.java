package dev.heddle.benchmark;

import dev.heddle.ib.Guid;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.Topology;
import dev.heddle.rig.Rest;
import dev.heddle.rig.Rig;
import dev.heddle.rig.Served;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;

/** How much heavy sweeps on ibsim slow down a client that reads over REST, one request at a time. */
final class ReadLatency {
    private static final int SECONDS = 15;
    private static final int MAX_TIMES = 3;
    private static final int MAX_HOPS_OVER_LFT = 2;
    private static final String LFT = "LFT page";
    private static final String HOPS = "Hop table";

    private final Rest rest;
    private final Random random = new Random(1);
    private final Map<String, Supplier<String>> reads = new LinkedHashMap<>();

    private ReadLatency(Rest rest, Topology topology) {
        this.rest = rest;
        List<Node> hosts =
                topology.nodes().stream().filter(node -> !node.isSwitch()).toList();
        reads.put(LFT, () -> "/switches/" + any(topology.switches()) + "/lft");
        reads.put(HOPS, () -> "/switches/" + any(topology.switches()) + "/hops");
        reads.put("Path trace", () -> "/paths?from=" + any(hosts) + "&to=" + any(hosts));
    }

    static void measure(Trial trial) throws IOException {
        for (Specimen fabric : trial.choices().among(Specimen.FT_11664)) {
            try (Rig rig = new Rig()) {
                Served heddle =
                        Launch.LAUNCHER.serveOn(rig.ibsim(trial.file(fabric))).awaitSubnetUp();
                new ReadLatency(heddle.rest(), fabric.topology()).compare(fabric);
            }
        }
    }

    private void compare(Specimen fabric) {
        // Warms up both processes. A slow figure at rest would flatter the ratio.
        sampleDuringSweeps();
        sample();
        Map<String, List<Double>> atRest = sample();
        Map<String, List<Double>> sweeping = sampleDuringSweeps();
        Table table = new Table(
                "Reads during a heavy sweep",
                "Fabric",
                "Read",
                "Requests, at rest / sweeping",
                "Median at rest",
                "p99 at rest",
                "p99 sweeping",
                "Times",
                "Target",
                "Met");
        for (String read : reads.keySet()) {
            double calm = Stopwatch.percentile(atRest.get(read), 0.99);
            double busy = Stopwatch.percentile(sweeping.get(read), 0.99);
            table.row(
                    fabric,
                    read,
                    atRest.get(read).size() + " / " + sweeping.get(read).size(),
                    Table.time(Stopwatch.median(atRest.get(read))),
                    Table.time(calm),
                    Table.time(busy),
                    busy / calm,
                    "at most " + MAX_TIMES,
                    Table.met(busy <= MAX_TIMES * calm));
        }
        double hops = Stopwatch.median(atRest.get(HOPS));
        double lft = Stopwatch.median(atRest.get(LFT));
        Table.alone("A page of a hop table")
                .row(
                        fabric,
                        "Median at rest, over an LFT page's",
                        Table.number(hops / lft) + " (" + Table.time(hops) + " over " + Table.time(lft) + ")",
                        "at most " + MAX_HOPS_OVER_LFT,
                        Table.met(hops <= MAX_HOPS_OVER_LFT * lft));
    }

    private Map<String, List<Double>> sampleDuringSweeps() {
        AtomicBoolean done = new AtomicBoolean();
        CompletableFuture<Void> sweeps = CompletableFuture.runAsync(() -> {
            while (!done.get()) {
                rest.post(Launch.SUBNET + "/sweeps", "{\"kind\": \"HEAVY\", \"wait\": true}")
                        .json();
            }
        });
        try {
            return sample();
        } finally {
            done.set(true);
            sweeps.join();
        }
    }

    private Map<String, List<Double>> sample() {
        Map<String, List<Double>> times = new HashMap<>();
        for (Stopwatch watch = new Stopwatch(); watch.seconds() < SECONDS; ) {
            reads.forEach((read, paths) -> {
                String path = Launch.SUBNET + paths.get();
                times.computeIfAbsent(read, key -> new ArrayList<>())
                        .add(Stopwatch.time(() -> rest.get(path).text()));
            });
        }
        return times;
    }

    private Guid any(List<Node> nodes) {
        return nodes.get(random.nextInt(nodes.size())).guid();
    }
}
