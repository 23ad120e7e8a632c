package dev.heddle.benchmark;

import dev.heddle.rig.Rig;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One run of the command, and the results that its sections share. */
final class Trial {
    interface Part {
        void measure(Trial trial) throws IOException;
    }

    interface Step {
        void run() throws IOException;
    }

    private final Rig rig;
    private final Choices choices;
    private final List<Section> sections;
    private final Map<String, OpenSmRun> openSmRuns = new HashMap<>();
    private final Map<List<String>, RouteReport> reports = new HashMap<>();
    private boolean failed;

    Trial(Rig rig, Choices choices, List<Section> sections) {
        this.rig = rig;
        this.choices = choices;
        this.sections = sections;
    }

    Choices choices() {
        return choices;
    }

    Path file(Specimen fabric) throws IOException {
        return fabric.fileIn(rig.folder());
    }

    Path scratch(String name) {
        return rig.folder().resolve(name);
    }

    /** A failure costs its own rows and the exit status, and the run goes on. */
    void attempt(Object what, Step step) {
        try {
            step.run();
        } catch (IOException | RuntimeException | AssertionError e) {
            failed = true;
            System.err.println("benchmark: " + what + " FAILED");
            e.printStackTrace(System.err);
        }
    }

    boolean hasFailed() {
        return failed;
    }

    OpenSmRun openSm(Specimen fabric, String engine) throws IOException {
        String key = fabric + " " + engine;
        if (!openSmRuns.containsKey(key)) {
            boolean usual = engine.equals(fabric.usualOpenSmEngine());
            boolean cut = usual
                    && sections.contains(Section.REPAIR)
                    && CutLink.fabrics(choices).contains(fabric);
            // A lower bound serves for routing, but bring-up and memory need a run that ends.
            Duration limit = choices.limit().multipliedBy(usual ? 4 : 1);
            openSmRuns.put(key, OpenSm.run(fabric, file(fabric), engine, limit, cut));
        }
        return openSmRuns.get(key);
    }

    /** One routing in a new process. */
    RouteReport cold(Specimen fabric, List<String> flags) throws IOException {
        return route(fabric, flags, 1);
    }

    /** The median of as many routings in one process as would take twenty seconds cold. */
    RouteReport warm(Specimen fabric, List<String> flags) throws IOException {
        RouteReport cold = cold(fabric, flags);
        double rounds = 20 / (cold.routeSeconds() + cold.verifySeconds());
        return route(fabric, flags, (int) Math.max(3, Math.min(51, rounds)));
    }

    private RouteReport route(Specimen fabric, List<String> flags, int repeat) throws IOException {
        List<String> arguments = new ArrayList<>(List.of("route", file(fabric).toString(), "--repeat=" + repeat));
        arguments.addAll(flags);
        return reports.computeIfAbsent(
                arguments, key -> RouteReport.of(rig.run(Launch.LAUNCHER.command(key.toArray(String[]::new)))));
    }
}
