package dev.heddle.benchmark;

import dev.heddle.model.topology.Topology;
import dev.heddle.rig.Daemon;
import dev.heddle.rig.Ibsim;
import dev.heddle.rig.Prerequisites;
import dev.heddle.rig.Rig;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Debian's OpenSM on an ibsim, timed by its log and asked through its console. */
final class OpenSm {
    private static final String UP = "SUBNET UP";
    private static final String STAMP = "(\\d\\d:\\d\\d:\\d\\d) (\\d{6}) \\[.*";
    private static final String ROUTED = STAMP + " (\\S+) tables configured";
    /**
     * The routing of a first sweep also queues the Sets for its tables. Below this many seconds that would show, so the
     * time is taken from a second routing, which has nothing to send.
     */
    private static final double REROUTE_BELOW = 5;

    private final Rig rig;
    private final Ibsim ibsim;
    private final Stopwatch sinceStart;
    private final Daemon process;
    private int statusCount;

    /** Its defaults, but for the window and what the measuring needs. */
    OpenSm(Rig rig, Ibsim ibsim, String... options) {
        // Only the state manager's verbose log says when routing begins, and it adds a few lines to a sweep.
        Path levels = rig.write("log-levels.conf", "osm_state_mgr.c=0x07\n");
        Path settings = rig.write(
                "opensm.conf", "force_log_flush TRUE\nsweep_interval 0\nper_module_logging_file " + levels + "\n");
        List<String> command = new ArrayList<>(List.of("env", "OSM_CACHE_DIR=.", "OSM_TMP_DIR=."));
        command.addAll(List.of(Prerequisites.program("opensm").toString(), "--config", settings.toString()));
        command.addAll(List.of("--log_file", "stderr", "--dump_files_dir", ".", "--console", "local"));
        command.addAll(List.of("--maxsmps", String.valueOf(Launch.WINDOW)));
        command.addAll(List.of(options));
        this.rig = rig;
        this.ibsim = ibsim;
        this.sinceStart = new Stopwatch();
        this.process = ibsim.start(command.toArray(String[]::new));
    }

    static OpenSmRun run(Specimen fabric, Path file, String engine, Duration limit, boolean cut) throws IOException {
        boolean vls = engine.equals("lash") || (engine.equals("dfsssp") && !fabric.isTree());
        List<String> options = new ArrayList<>(List.of("--routing_engine", engine));
        if (vls) {
            options.add("--qos");
        }
        if (engine.equals("lash") && fabric == Specimen.TORUS_864_SHUFFLED) {
            options.add("--do_mesh_analysis");
        }
        Topology topology = fabric.topology();
        try (Rig rig = new Rig()) {
            OpenSm openSm = new OpenSm(rig, rig.ibsim(file), options.toArray(String[]::new));
            try {
                return openSm.follow(topology, engine, vls, limit, cut);
            } finally {
                // While it routes, it does not heed a request to stop.
                openSm.process.kill();
            }
        }
    }

    static double secondsToSubnetUp(Path file, String engine) throws IOException {
        try (Rig rig = new Rig()) {
            OpenSm openSm = new OpenSm(rig, rig.ibsim(file), "--routing_engine", engine);
            try {
                openSm.process.awaitOutput(UP);
                return openSm.sinceStart.seconds();
            } finally {
                openSm.process.kill();
            }
        }
    }

    Daemon process() {
        return process;
    }

    private OpenSmRun follow(Topology topology, String engine, boolean vls, Duration limit, boolean cut)
            throws IOException {
        MatchResult began = process.awaitOutput(STAMP + "\\s+\\*+\\s+.*STARTING SWITCH TABLE CONFIG");
        Optional<MatchResult> routed = process.awaitOutput(ROUTED, 1, limit);
        if (routed.isEmpty()) {
            Elapsed up = new Elapsed(sinceStart.seconds(), false);
            return new OpenSmRun(engine, new Elapsed((double) limit.toSeconds(), false), up, Optional.empty());
        }
        process.awaitOutput(UP);
        Elapsed up = new Elapsed(sinceStart.seconds(), true);
        long smps = smpsOnceIdle();
        long peak = Launch.peakMegabytes(process);
        String used = routed.get().group(3);
        Optional<Installed> installed = Installed.readIfSmall(topology, rig, ibsim, "before");
        Optional<RouteReport> tables = installed.map(dump -> dump.verify(vls && used.equals(engine)));
        double firstRouting = secondsBetween(began, routed.get());
        Elapsed route =
                new Elapsed(firstRouting < REROUTE_BELOW ? Math.min(firstRouting, reroute()) : firstRouting, true);
        Optional<CutLink.Mended> mended = Optional.empty();
        if (cut) {
            smpsOnceIdle();
            double seconds =
                    CutLink.time(ibsim, process, Sites.uplinkCuts(topology, 1).get(0));
            String after = process.awaitOutput(ROUTED, routings()).group(3);
            mended = Optional.of(new CutLink.Mended(seconds, after, CutLink.Effect.since(installed, ibsim)));
        }
        return new OpenSmRun(used, route, up, Optional.of(new OpenSmRun.Running(smps, peak, tables, mended)));
    }

    private double reroute() {
        int before = routings();
        Stopwatch watch = new Stopwatch();
        process.type("reroute");
        process.awaitOutput(ROUTED, before + 1);
        return watch.seconds();
    }

    private int routings() {
        return (int) Pattern.compile(ROUTED).matcher(process.output()).results().count();
    }

    private long smpsOnceIdle() {
        long sent = smps();
        for (long before = -1; before != sent; sent = smps()) {
            before = sent;
            Stopwatch.pause(Duration.ofMillis(100));
        }
        return sent;
    }

    private long smps() {
        process.type("status");
        return Long.parseLong(process.awaitOutput("QP0 MADs sent\\s*: (\\d+)\\s", ++statusCount)
                .group(1));
    }

    private static double secondsBetween(MatchResult earlier, MatchResult later) {
        Duration time = Duration.between(stamp(earlier), stamp(later));
        return (time.isNegative() ? time.plusDays(1) : time).toNanos() / 1e9;
    }

    private static LocalTime stamp(MatchResult line) {
        return LocalTime.parse(line.group(1) + "." + line.group(2));
    }
}
