package dev.heddle.benchmark;

import dev.heddle.rig.Daemon;
import dev.heddle.rig.Ibsim;
import dev.heddle.rig.Postgres;
import dev.heddle.rig.Rig;
import dev.heddle.rig.Served;
import java.io.IOException;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** From SIGKILL of a master to the first path that a host gets, from its standby or after its restart. Polling is the default. */
final class Failover {
    /** The rows that {@code --rows} can choose. */
    enum Row {
        FAILOVER,
        RESTART,
        OPENSM
    }

    private static final int MAX_GROWTH = 2;
    private static final double MAX_SHARE_OF_COLD = 0.5;

    private final Trial trial;
    private final Table table = Table.sideBySide("Failover and restart on ibsim, with PostgreSQL");
    private final Map<Specimen, Double> firstPaths = new EnumMap<>(Specimen.class);

    private Failover(Trial trial) {
        this.trial = trial;
    }

    static void measure(Trial trial) {
        Failover section = new Failover(trial);
        for (Specimen fabric : trial.choices().among(Specimen.FT_648, Specimen.FT_11664)) {
            trial.attempt(fabric, () -> section.rows(fabric));
        }
        section.growth();
    }

    private void rows(Specimen fabric) throws IOException {
        Choices choices = trial.choices();
        // OpenSM takes minutes to bring the large fabric up twice.
        Elapsed theirs = choices.wants(Row.OPENSM) && fabric != Specimen.FT_11664 ? openSm(fabric) : null;
        if (!choices.wants(Row.FAILOVER) && !choices.wants(Row.RESTART)) {
            if (theirs != null) {
                table.row(fabric, "Master's death to a host's first path", "", theirs);
            }
            return;
        }
        try (Rig rig = new Rig()) {
            String database = "--heddle.database-url=" + new Postgres(rig).url();
            Ibsim ibsim = rig.ibsim(trial.file(fabric));
            Daemon host = PathProbe.start(ibsim.at(Sites.lateHost(fabric.topology())));
            Supplier<Served> start =
                    () -> Launch.LAUNCHER.serveOn(ibsim, "--priority=5", "--data-dir=master", database);
            Stopwatch watch = new Stopwatch();
            Served master = start.get().awaitSubnetUp();
            double cold = watch.seconds();
            awaitRest(master);
            if (choices.wants(Row.RESTART)) {
                ibsim.crash(master.process());
                master = restart(fabric, start, host, cold);
            }
            if (choices.wants(Row.FAILOVER)) {
                Served standby = Launch.LAUNCHER.serveOn(
                        ibsim.at(Sites.lastHost(fabric.topology())), "--priority=1", "--data-dir=standby", database);
                awaitRest(standby);
                failOver(fabric, ibsim, master, standby, host, theirs);
            }
        }
    }

    private Served restart(Specimen fabric, Supplier<Served> start, Daemon host, double cold) {
        Stopwatch.pause(Duration.ofMillis(200));
        int paths = pathsSoFar(host);
        Stopwatch watch = new Stopwatch();
        Served master = start.get();
        host.awaitOutput(PathProbe.ANSWERED, paths + 1);
        double path = watch.seconds();
        master.awaitSubnetUp();
        double up = watch.seconds();
        boolean judged = fabric == Specimen.FT_11664;
        table.row(
                fabric,
                "Restart to a host's first path, against " + Table.time(cold) + " for a cold bring-up",
                Table.time(path) + ", " + Table.number(path / cold) + " times",
                "",
                "",
                judged ? MAX_SHARE_OF_COLD + " times" : "",
                judged ? Table.met(path <= MAX_SHARE_OF_COLD * cold) : "");
        table.row(fabric, "Restart to SUBNET UP, with every table read", Table.time(up));
        awaitRest(master);
        return master;
    }

    /** @param theirs null if OpenSM was not measured */
    private void failOver(Specimen fabric, Ibsim ibsim, Served master, Served standby, Daemon host, Elapsed theirs) {
        String state =
                standby.rest().get(Launch.SUBNET).json().required("state").asString();
        if (!state.equals("STANDBY") || standby.process().output().contains("now master")) {
            throw new AssertionError(
                    "the standby did not wait:\n" + standby.process().output());
        }
        String ownLid =
                standby.rest().get(Launch.SUBNET).json().at("/localPort/lid").asString();
        Stopwatch watch = new Stopwatch();
        ibsim.crash(master.process());
        standby.process().awaitOutput("no longer answers as master");
        double noticed = watch.seconds();
        host.awaitOutput("a path from LID " + ownLid + "\n");
        double path = watch.seconds();
        standby.awaitSubnetUp();
        double up = watch.seconds();
        firstPaths.put(fabric, path);
        table.row(
                fabric,
                "Master's death to a host's first path",
                Table.time(path),
                theirs == null ? "" : theirs,
                theirs == null ? "" : theirs.ratioTo(path));
        table.row(fabric, "Of that, until the death is noticed", Table.time(noticed));
        table.row(fabric, "Master's death to SUBNET UP, with every table confirmed", Table.time(up));
    }

    private void growth() {
        if (firstPaths.keySet().containsAll(List.of(Specimen.FT_648, Specimen.FT_11664))) {
            double times = firstPaths.get(Specimen.FT_11664) / firstPaths.get(Specimen.FT_648);
            table.row(
                    Specimen.FT_11664,
                    "First path after a failover, over " + Specimen.FT_648 + "'s",
                    Table.number(times) + " times",
                    "",
                    "",
                    MAX_GROWTH + " times",
                    Table.met(times <= MAX_GROWTH));
        }
    }

    /** Waits for a verdict, and then for what a manager does once after its start, such as storing the fabric's record. */
    private static void awaitRest(Served manager) {
        Stopwatch watch = new Stopwatch();
        while (!manager.rest()
                .get(Launch.SUBNET)
                .json()
                .path("verdict")
                .asString("")
                .equals("SOUND")) {
            if (watch.seconds() > Daemon.PATIENCE.toSeconds()) {
                throw new AssertionError("no verdict:\n" + manager.process().output());
            }
            Stopwatch.pause(Duration.ofMillis(500));
        }
        Stopwatch.pause(Duration.ofSeconds(5));
    }

    private static int pathsSoFar(Daemon host) {
        return (int) Pattern.compile(PathProbe.ANSWERED)
                .matcher(host.output())
                .results()
                .count();
    }

    private Elapsed openSm(Specimen fabric) throws IOException {
        try (Rig rig = new Rig()) {
            Ibsim ibsim = rig.ibsim(trial.file(fabric));
            Daemon host = PathProbe.start(ibsim.at(Sites.lateHost(fabric.topology())));
            Daemon master = new OpenSm(rig, ibsim, "--priority", "5").process();
            master.awaitOutput("SUBNET UP");
            Daemon standby = new OpenSm(rig, ibsim.at(Sites.lastHost(fabric.topology())), "--priority", "1").process();
            standby.awaitOutput("Entering STANDBY state");
            String first = host.awaitOutput(PathProbe.ANSWERED).group();
            Stopwatch watch = new Stopwatch();
            ibsim.crash(master);
            String another = "(?!" + first + "\n)" + PathProbe.ANSWERED + "\n";
            Elapsed time = Elapsed.until(host, another, 1, trial.choices().limit(), watch);
            standby.kill();
            return time;
        }
    }
}
