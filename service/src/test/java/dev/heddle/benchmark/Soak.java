package dev.heddle.benchmark;

import dev.heddle.stress.Footprint;
import dev.heddle.stress.Stress;
import java.io.IOException;
import java.util.List;

/** The stress run at length. By halfway every pool has filled, so what grows after that is a leak. */
final class Soak {
    private static final double MEGABYTE = 1 << 20;

    private Soak() {}

    static void measure(Trial trial) throws IOException {
        Stress.Result result = Stress.run(trial.choices().stressTime());
        Table loads = new Table(
                "Stress for " + trial.choices().stressTime().toSeconds() + " s, with no error, mixed answer or loss",
                "Load",
                "Rounds");
        result.rounds().forEach((load, rounds) -> loads.row(load, rounds));
        Footprint halfway = result.halfway();
        Footprint end = result.end();
        Table table = new Table("Growth under stress", "Resource", "Halfway", "End", "May grow by", "Met");
        List<Boolean> flat = List.of(
                row(
                        table,
                        "Heap after a collection, without events, MB",
                        halfway.heapBytes() / MEGABYTE,
                        end.heapBytes() / MEGABYTE,
                        8),
                row(table, "Threads", (double) halfway.threads(), (double) end.threads(), 8),
                row(table, "Descriptors", (double) halfway.descriptors(), (double) end.descriptors(), 8),
                row(
                        table,
                        "Database, without the history, MB",
                        halfway.databaseBytes() / MEGABYTE,
                        end.databaseBytes() / MEGABYTE,
                        0.5),
                // The history is written up to 2 s behind.
                row(
                        table,
                        "Stored events past their limit",
                        (double) halfway.staleEvents(),
                        (double) end.staleEvents(),
                        200),
                // SQLite lets the log reach 1,000 pages before it starts to reuse it.
                row(table, "Its write-ahead log, MB", halfway.logBytes() / MEGABYTE, end.logBytes() / MEGABYTE, 4));
        table.row(
                "Events in memory, MB",
                halfway.eventBytes() / MEGABYTE,
                end.eventBytes() / MEGABYTE,
                "up to each class's limit");
        if (flat.contains(false)) {
            throw new AssertionError("the process grew from " + halfway + " to " + end);
        }
    }

    private static boolean row(Table table, String resource, double halfway, double end, double slack) {
        table.row(resource, halfway, end, slack, Table.met(end <= halfway + slack));
        return end <= halfway + slack;
    }
}
