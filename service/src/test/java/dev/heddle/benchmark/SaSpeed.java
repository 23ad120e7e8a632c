package dev.heddle.benchmark;

import dev.heddle.manager.sa.PathQueries;
import dev.heddle.rig.Daemon;
import dev.heddle.rig.Ibsim;
import dev.heddle.rig.Rig;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The SA: osmtest on ibsim against both managers, and PathRecords and joins in this process. */
final class SaSpeed {
    private static final int PATHS_A_SECOND = 500_000;

    private SaSpeed() {}

    static void measure(Trial trial) {
        Table table = Table.sideBySide("Subnet administration");
        for (Specimen fabric : trial.choices().among(Specimen.FT_32)) {
            trial.attempt("osmtest", () -> osmtest(table, fabric, trial.file(fabric)));
        }
        for (Specimen fabric : trial.choices().among(Specimen.FT_11664)) {
            trial.attempt("joins", () -> {
                try (JoinCost joins = new JoinCost(fabric.topology())) {
                    paths(table, fabric, new PathQueries(joins.snapshot()));
                    joins.measure(fabric);
                }
            });
        }
    }

    private static void osmtest(Table table, Specimen fabric, Path file) throws IOException {
        String client = Sites.lastHost(fabric.topology());
        double theirs;
        try (Rig rig = new Rig()) {
            Ibsim ibsim = rig.ibsim(file);
            Daemon openSm = new OpenSm(rig, ibsim).process();
            openSm.awaitOutput("SUBNET UP");
            theirs = osmtest(ibsim.at(client));
            openSm.kill();
        }
        try (Rig rig = new Rig()) {
            Ibsim ibsim = rig.ibsim(file);
            Launch.LAUNCHER.serveOn(ibsim).awaitSubnetUp().rest();
            double ours = osmtest(ibsim.at(client));
            table.row(
                    fabric,
                    "`osmtest -f f -s4`",
                    Table.time(ours),
                    Table.time(theirs),
                    theirs / ours,
                    "ratio 1",
                    Table.met(ours <= theirs));
        }
    }

    private static double osmtest(Ibsim client) {
        client.run("osmtest", "-f", "c").ok();
        return Stopwatch.time(() -> client.run("osmtest", "-f", "f", "-s4").ok());
    }

    private static void paths(Table table, Specimen fabric, PathQueries queries) {
        List<Double> rates = new ArrayList<>();
        for (int round = 0; round < 7; round++) {
            Stopwatch watch = new Stopwatch();
            long answered = 0;
            while (watch.seconds() < 0.5) {
                answered += queries.answerBatch();
            }
            rates.add(answered / watch.seconds());
        }
        double rate = Stopwatch.median(rates);
        table.row(
                fabric,
                "PathRecords a second, in process on one thread",
                rate,
                "",
                "",
                Table.number(PATHS_A_SECOND),
                Table.met(rate >= PATHS_A_SECOND));
    }
}
