package dev.heddle.benchmark;

import java.io.IOException;
import java.util.List;
import java.util.Locale;

/** {@code auto} beside the engine of OpenSM that balances each fabric best without a credit loop. */
final class AutoBalance {
    private static final double BISECTION_SLACK = 0.005;
    /** No engine of OpenSM routes Selene soundly, so its target is a fixed one. */
    private static final double SELENE_BISECTION = 0.425;

    private record Contest(Specimen fabric, int vls, String rival) {}

    private static final List<Contest> CONTESTS = List.of(
            new Contest(Specimen.FT_648, 1, "ftree"),
            new Contest(Specimen.FT_3456, 1, "ftree"),
            new Contest(Specimen.FT_3456_WORN, 1, "dfsssp"),
            new Contest(Specimen.DGX_NDR, 1, "nue"),
            new Contest(Specimen.SELENE_COMPUTE, 1, "minhop"),
            new Contest(Specimen.MESH_72, 1, "nue"),
            new Contest(Specimen.HYPERX_576, 1, "lash"),
            new Contest(Specimen.DRAGONFLY_1056, 1, "nue"),
            new Contest(Specimen.TORUS_864, 1, "nue"),
            new Contest(Specimen.RANDOM_2000, 1, "nue"),
            new Contest(Specimen.DRAGONFLY_1056, 8, "lash"),
            new Contest(Specimen.TORUS_864, 8, "lash"),
            new Contest(Specimen.RANDOM_2000, 8, "lash"));

    private AutoBalance() {}

    static void measure(Trial trial) {
        Table table = new Table(
                "Balance of auto",
                "Fabric",
                "VLs allowed",
                "auto chose",
                "Heddle's balance",
                "OpenSM's engine",
                "OpenSM's balance",
                "Ratio of worst loads",
                "Target",
                "Met");
        CONTESTS.stream()
                .flatMap(usual -> trial.choices().among(usual.fabric).stream()
                        .map(fabric -> new Contest(fabric, usual.vls, usual.rival)))
                .distinct()
                .forEach(contest -> trial.attempt(contest, () -> row(trial, table, contest)));
    }

    private static void row(Trial trial, Table table, Contest contest) throws IOException {
        RouteReport ours = trial.cold(contest.fabric, EngineSpeed.autoFlags(contest.vls));
        OpenSmRun run = trial.openSm(contest.fabric, contest.rival);
        if (run.tables().isEmpty()) {
            table.row(
                    contest.fabric,
                    contest.vls,
                    ours.engine(),
                    ours.balance(),
                    run.used(),
                    "not read; routing took " + run.route(),
                    "",
                    "",
                    "unknown");
            return;
        }
        RouteReport theirs = run.tables().get();
        boolean fixed = contest.fabric == Specimen.SELENE_COMPUTE;
        double bisection = fixed ? SELENE_BISECTION : theirs.bisection() - BISECTION_SLACK;
        boolean light = fixed || ours.worstLoad() <= theirs.worstLoad();
        table.row(
                contest.fabric,
                contest.vls,
                ours.engine(),
                ours.balance(),
                run.used(),
                theirs.balance(),
                (double) theirs.worstLoad() / ours.worstLoad(),
                String.format(
                        Locale.ROOT,
                        "%s / %.3f, sound",
                        fixed ? "any" : Table.number((double) theirs.worstLoad()),
                        bisection),
                Table.met(ours.isSound() && light && ours.bisection() >= bisection));
    }
}
