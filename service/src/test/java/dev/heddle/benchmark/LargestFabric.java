package dev.heddle.benchmark;

import dev.heddle.model.topology.Node;
import dev.heddle.rig.Rig;
import dev.heddle.rig.Served;
import java.io.IOException;
import java.util.List;

/** A tree that nearly fills the LID space, routed offline and then served, each in a limited heap. */
final class LargestFabric {
    private LargestFabric() {}

    static void measure(Trial trial) {
        Table table = Table.alone("The largest fabric");
        for (Specimen fabric : trial.choices().among(Specimen.FT_45056)) {
            trial.attempt("routing " + fabric, () -> route(trial, table, fabric));
            trial.attempt("serving " + fabric, () -> serve(trial, table, fabric));
        }
    }

    private static void route(Trial trial, Table table, Specimen fabric) throws IOException {
        Specimen yardstick = trial.choices().inPlaceOf(Specimen.FT_3456);
        double small = nanosPerEntry(trial.warm(yardstick, EngineSpeed.autoFlags(1)));
        try (Rig rig = new Rig()) {
            String[] command =
                    Launch.LAUNCHER.command("route", trial.file(fabric).toString(), "--repeat=3");
            RouteReport report = RouteReport.of(rig.run(Launch.inHeap(2, command)));
            table.row(
                    fabric,
                    "Routing and verifying in a 2 GB heap",
                    Table.time(report.routeSeconds()) + " and " + Table.time(report.verifySeconds()),
                    "sound",
                    Table.met(report.isSound()));
            double large = nanosPerEntry(report);
            table.row(
                    fabric,
                    "Both per table entry, against " + Table.number(small) + " ns on " + yardstick,
                    Table.number(large) + " ns, " + Table.number(large / small) + " times",
                    "2 times",
                    Table.met(large <= 2 * small));
        }
    }

    private static double nanosPerEntry(RouteReport report) {
        return (report.routeSeconds() + report.verifySeconds()) * 1e9 / report.entries();
    }

    private static void serve(Trial trial, Table table, Specimen fabric) throws IOException {
        String[] command = Launch.LAUNCHER.serve("--topology=" + trial.file(fabric));
        List<Node> hosts = fabric.topology().nodes().stream()
                .filter(node -> !node.isSwitch())
                .toList();
        String across = "/paths?from=" + hosts.get(0).guid() + "&to="
                + hosts.get(hosts.size() - 1).guid();
        try (Rig rig = new Rig()) {
            Stopwatch watch = new Stopwatch();
            Served heddle = new Served(rig.start(Launch.inHeap(4, command)));
            String end =
                    heddle.process().awaitOutput("SUBNET UP|OutOfMemoryError").group();
            double up = watch.seconds();
            boolean serving = end.equals("SUBNET UP")
                    && heddle.rest()
                            .get(Launch.SUBNET + across)
                            .json()
                            .required("disposition")
                            .asString()
                            .equals("DELIVERED");
            table.row(
                    fabric,
                    "Start to SUBNET UP in the built-in simulator, in a 4 GB heap",
                    serving ? Table.time(up) : end,
                    "up, and traces a path",
                    Table.met(serving));
            table.row(
                    fabric,
                    "Peak resident memory by then, simulator included, MB",
                    Launch.peakMegabytes(heddle.process()));
            heddle.process().kill();
        }
    }
}
