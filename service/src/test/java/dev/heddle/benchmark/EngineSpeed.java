package dev.heddle.benchmark;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Each engine's time and balance beside those of its namesake in OpenSM. */
final class EngineSpeed {
    private static final Set<String> TREE_ENGINES = Set.of("minhop", "updn", "ftree", "auto");
    private static final Set<Specimen> LARGE_TREES =
            Set.of(Specimen.FT_3456, Specimen.SELENE_COMPUTE, Specimen.FT_11664);
    /** These promise no freedom from credit loops, and OpenSM installs their tables all the same. */
    private static final Set<String> UNGUARDED = Set.of("minhop", "sssp", "dor");

    /** How many times faster than OpenSM. */
    private record Target(int cold, int warm) {}

    private record Pairing(Specimen fabric, String engine) {}

    private static final List<Pairing> PAIRINGS = Stream.of(
                    on(Specimen.FT_3456, "auto", "ftree", "minhop", "updn", "dnup", "sssp", "dfsssp", "nue"),
                    on(Specimen.FT_3456_WORN, "ftree", "dfsssp"),
                    on(Specimen.SELENE_COMPUTE, "auto", "minhop", "ftree", "updn", "sssp"),
                    on(Specimen.DGX_NDR, "nue"),
                    on(Specimen.DRAGONFLY_1056, "dfsssp", "nue", "lash"),
                    on(Specimen.TORUS_864, "dor", "nue", "lash"),
                    on(Specimen.TORUS_864_SHUFFLED, "lash"),
                    on(Specimen.RANDOM_2000, "nue", "lash"),
                    on(Specimen.FT_11664, "auto", "ftree", "minhop", "updn"))
            .flatMap(List::stream)
            .toList();

    private EngineSpeed() {}

    private static List<Pairing> on(Specimen fabric, String... engines) {
        return Stream.of(engines).map(engine -> new Pairing(fabric, engine)).toList();
    }

    static void measure(Trial trial) {
        Table table = new Table(
                "Routing",
                "Fabric",
                "Engine",
                "Cold",
                "Warm",
                "OpenSM",
                "Ratio, cold / warm",
                "Target, cold / warm",
                "Met, cold / warm",
                "Verifying, warm",
                "Within twice routing",
                "Heddle's balance",
                "OpenSM's balance");
        PAIRINGS.stream()
                .filter(pairing -> trial.choices().wants(pairing.engine))
                .flatMap(pairing -> trial.choices().among(pairing.fabric).stream()
                        .map(fabric -> new Pairing(fabric, pairing.engine)))
                .distinct()
                .forEach(pairing -> trial.attempt(pairing, () -> row(trial, table, pairing.fabric, pairing.engine)));
        AutoOverProof.measure(trial);
    }

    static List<String> autoFlags(int vls) {
        return List.of("--engine=auto", "--max-vls=" + vls);
    }

    private static List<String> flags(String engine) {
        // OpenSM's nue uses one VL unless it is told otherwise.
        int vls = engine.equals("auto") || engine.equals("nue") ? 1 : 8;
        List<String> flags = new ArrayList<>(List.of("--engine=" + engine, "--max-vls=" + vls));
        if (UNGUARDED.contains(engine)) {
            flags.add("--allow-credit-loops");
        }
        return flags;
    }

    private static void row(Trial trial, Table table, Specimen fabric, String engine) throws IOException {
        RouteReport cold = trial.cold(fabric, flags(engine));
        RouteReport warm = trial.warm(fabric, flags(engine));
        OpenSmRun theirs = trial.openSm(fabric, engine.equals("auto") ? fabric.usualOpenSmEngine() : engine);
        Elapsed time = theirs.route();
        Target target = target(fabric, engine, time);
        table.row(
                fabric,
                engine + ran(warm.engine(), engine) + (warm.vls() > 1 ? ", " + warm.vls() + " VLs" : ""),
                Table.time(cold.routeSeconds()),
                Table.time(warm.routeSeconds()),
                time + ran(theirs.used(), engine),
                time.ratioTo(cold.routeSeconds()) + " / " + time.ratioTo(warm.routeSeconds()),
                target == null ? "" : target.cold + " / " + target.warm,
                target == null
                        ? ""
                        : time.meets(cold.routeSeconds(), target.cold) + " / "
                                + time.meets(warm.routeSeconds(), target.warm),
                Table.time(warm.verifySeconds()),
                fabric.isTree() ? Table.met(warm.verifySeconds() <= 2 * warm.routeSeconds()) : "",
                warm.balance(),
                theirs.tables().map(RouteReport::balance).orElse(""));
    }

    private static @Nullable Target target(Specimen fabric, String engine, Elapsed theirs) {
        if (!TREE_ENGINES.contains(engine) || !LARGE_TREES.contains(fabric)) {
            return theirs.seconds() > 1 ? new Target(10, 10) : null;
        }
        boolean isFtreeOnSelene =
                fabric == Specimen.SELENE_COMPUTE && (engine.equals("ftree") || engine.equals("auto"));
        return new Target(fabric == Specimen.FT_11664 ? 50 : 20, isFtreeOnSelene ? 60 : 50);
    }

    private static String ran(String used, String asked) {
        return used.equals(asked) ? "" : " (" + used + ")";
    }
}
