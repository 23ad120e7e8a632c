package dev.heddle.benchmark;

import dev.heddle.rig.Daemon;
import dev.heddle.rig.Ibsim;
import dev.heddle.rig.Rig;
import dev.heddle.rig.Served;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;

/** From SIGKILL of a master to its standby's SUBNET UP, with either manager's default polling. */
final class Failover {
    private static final int MAX_SECONDS = 5;

    private Failover() {}

    static void measure(Trial trial) throws IOException {
        for (Specimen fabric : trial.choices().among(Specimen.FT_648)) {
            Path file = trial.file(fabric);
            String second = Sites.lastHost(fabric.topology());
            double ours = heddle(file, second);
            Elapsed theirs = openSm(file, second, trial.choices().limit());
            Table.sideBySide("Failover")
                    .row(
                            fabric,
                            "Master's death to the standby's SUBNET UP",
                            Table.time(ours),
                            theirs,
                            theirs.ratioTo(ours),
                            "at most " + MAX_SECONDS + " s",
                            Table.met(ours <= MAX_SECONDS));
        }
    }

    private static double heddle(Path file, String second) throws IOException {
        try (Rig rig = new Rig()) {
            Ibsim ibsim = rig.ibsim(file);
            Served master = Launch.LAUNCHER
                    .serveOn(ibsim, "--priority=5", "--data-dir=master")
                    .awaitSubnetUp();
            Served standby = Launch.LAUNCHER.serveOn(ibsim.at(second), "--priority=1", "--data-dir=standby");
            standby.process().awaitOutput("now standby");
            String state =
                    standby.rest().get(Launch.SUBNET).json().required("state").asString();
            if (!state.equals("STANDBY") || standby.process().output().contains("SUBNET UP")) {
                throw new AssertionError(
                        "the standby did not wait:\n" + standby.process().output());
            }
            return Stopwatch.time(() -> {
                ibsim.crash(master.process());
                standby.awaitSubnetUp();
            });
        }
    }

    private static Elapsed openSm(Path file, String second, Duration limit) throws IOException {
        try (Rig rig = new Rig()) {
            Ibsim ibsim = rig.ibsim(file);
            Daemon master = new OpenSm(rig, ibsim, "--priority", "5").process();
            master.awaitOutput("SUBNET UP");
            Daemon standby = new OpenSm(rig, ibsim.at(second), "--priority", "1").process();
            standby.awaitOutput("Entering STANDBY state");
            Stopwatch watch = new Stopwatch();
            ibsim.crash(master);
            Elapsed time = Elapsed.until(standby, "SUBNET UP", 1, limit, watch);
            standby.kill();
            return time;
        }
    }
}
