package dev.heddle.benchmark;

import dev.heddle.model.topology.Topology;
import dev.heddle.model.traffic.Collective;
import dev.heddle.rig.Ibsim;
import dev.heddle.rig.Rig;
import dev.heddle.rig.Served;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** From the request for a large job to its installed routes in ibsim, beside the repair of a cut by the same process. */
final class JobArrival {
    private static final int HOSTS = 128;
    private static final int ROUNDS = 5;
    private static final List<Collective.Pattern> PATTERNS =
            List.of(Collective.Pattern.RING, Collective.Pattern.ALL_TO_ALL);

    /** Lets the idle work after a sweep end, so that no measurement pays for the one before. */
    private static final Duration REST = Duration.ofSeconds(2);

    private JobArrival() {}

    static void measure(Trial trial, Specimen fabric) throws IOException {
        Topology topology = fabric.topology();
        BusyScheduler scheduler = new BusyScheduler(topology, JobRouting.SEEDS.get(0));
        Map<Collective.Pattern, List<Double>> arrivals = new EnumMap<>(Collective.Pattern.class);
        List<Double> repairs = new ArrayList<>();
        try (Rig rig = new Rig()) {
            Ibsim ibsim = rig.ibsim(trial.file(fabric));
            Served heddle = Launch.LAUNCHER.serveOn(ibsim).awaitSubnetUp();
            JobClient client = new JobClient(heddle.rest());
            for (String cut : Sites.uplinkCuts(topology, ROUNDS)) {
                for (Collective.Pattern pattern : PATTERNS) {
                    List<String> hosts = scheduler.take(HOSTS);
                    Stopwatch.pause(REST);
                    arrivals.computeIfAbsent(pattern, key -> new ArrayList<>())
                            .add(Stopwatch.time(() -> client.create("large", pattern, hosts)));
                    client.delete("large");
                    scheduler.release(hosts);
                }
                Stopwatch.pause(REST);
                repairs.add(CutLink.time(ibsim, heddle.process(), cut));
            }
        }
        print(fabric, arrivals, repairs);
    }

    private static void print(Specimen fabric, Map<Collective.Pattern, List<Double>> arrivals, List<Double> repairs) {
        Table table = Table.alone("A job of up to " + HOSTS + " hosts on ibsim");
        table.row(fabric, "Cut to SUBNET UP", summary(repairs));
        arrivals.forEach((pattern, times) -> table.row(
                fabric,
                "Request to installed, " + pattern,
                summary(times),
                "no longer than the cut",
                Table.met(Stopwatch.median(times) <= Stopwatch.median(repairs))));
    }

    private static String summary(List<Double> seconds) {
        return Table.time(Stopwatch.median(seconds)) + " (" + Table.range(seconds) + ")";
    }
}
