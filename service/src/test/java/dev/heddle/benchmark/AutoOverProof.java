package dev.heddle.benchmark;

import java.io.IOException;

/** What auto costs on a large fabric that is neither tree nor lattice. OpenSM would take too long to compare with. */
final class AutoOverProof {
    private static final int MAX_TIMES = 15;

    private AutoOverProof() {}

    static void measure(Trial trial) {
        if (trial.choices().wants("auto")) {
            trial.choices()
                    .among(Specimen.DRAGONFLY_16512)
                    .forEach(fabric -> trial.attempt(fabric, () -> rows(trial, fabric)));
        }
    }

    private static void rows(Trial trial, Specimen fabric) throws IOException {
        Table table = Table.alone("Routing over its own proof");
        RouteReport cold = trial.cold(fabric, EngineSpeed.autoFlags(1));
        row(table, fabric, "cold", cold);
        row(table, fabric, "warm", trial.warm(fabric, EngineSpeed.autoFlags(1)));
        table.row(fabric, "Balance", cold.balance());
    }

    private static void row(Table table, Specimen fabric, String state, RouteReport report) {
        double times = report.routeSeconds() / report.verifySeconds();
        table.row(
                fabric,
                "auto (" + report.engine() + "), " + state,
                Table.number(times) + " (" + Table.time(report.routeSeconds()) + " over "
                        + Table.time(report.verifySeconds()) + ")",
                "at most " + MAX_TIMES,
                Table.met(times <= MAX_TIMES));
    }
}
