package dev.heddle.benchmark;

import dev.heddle.rig.Rig;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.logging.LogManager;
import java.util.regex.Pattern;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** The command behind {@code .ci/benchmark}. Tables go to standard output, and progress to standard error. */
@Command(
        name = ".ci/benchmark",
        sortOptions = false,
        description = "Measure Heddle beside OpenSM, and print Markdown tables.",
        footer = "%nExit status: 0 if everything was measured, met or not, and 1 if something failed.")
public final class Benchmark implements Callable<Integer> {
    @Parameters(
            paramLabel = "SECTION",
            description = "Any of ${COMPLETION-CANDIDATES}. Default: all but jmh and stress.")
    private List<Section> sections = new ArrayList<>();

    @Mixin
    private Choices choices = new Choices();

    public static void main(String[] arguments) {
        // The subnets that run in this process would log their events between the rows.
        LogManager.getLogManager().reset();
        Runtime.getRuntime().addShutdownHook(new Thread(Benchmark::endChildren));
        System.exit(new CommandLine(new Benchmark())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .registerConverter(Specimen.class, Specimen::named)
                .execute(arguments));
    }

    /** An interrupted run must not leave a simulator or a manager behind. */
    private static void endChildren() {
        ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
    }

    @Override
    public Integer call() throws IOException {
        List<Section> chosen = sections.isEmpty() ? Section.usual() : sections;
        try (Rig rig = new Rig()) {
            Trial trial = new Trial(rig, choices, chosen);
            rig.run(Launch.LAUNCHER.command("prepare")).ok();
            System.out.printf(
                    "%d processors, Java %s, %s.%n",
                    Runtime.getRuntime().availableProcessors(),
                    Runtime.version(),
                    Pattern.compile("OpenSM \\S+")
                            .matcher(rig.run("opensm", "--version").output())
                            .results()
                            .findFirst()
                            .orElseThrow()
                            .group());
            for (Section section : chosen) {
                Stopwatch watch = new Stopwatch();
                trial.attempt(section, () -> section.measure(trial));
                System.err.printf("benchmark: %s took %.0f s%n", section, watch.seconds());
            }
            return trial.hasFailed() ? 1 : 0;
        }
    }
}
