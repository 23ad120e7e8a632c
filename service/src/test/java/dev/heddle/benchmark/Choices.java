package dev.heddle.benchmark;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/** What the command line says to measure. */
final class Choices {
    @Option(
            names = "--fabrics",
            split = ",",
            paramLabel = "NAME",
            description = "Keep the rows of these: ${COMPLETION-CANDIDATES}.")
    private List<Specimen> fabrics = List.of(Specimen.values());

    @Option(
            names = "--engines",
            split = ",",
            paramLabel = "NAME",
            description = "Keep the routing rows of these engines.")
    private List<String> engines = new ArrayList<>();

    @Option(
            names = "--rows",
            split = ",",
            paramLabel = "NAME",
            description = "Keep these rows of the failover section: ${COMPLETION-CANDIDATES}.")
    private List<Failover.Row> rows = List.of(Failover.Row.values());

    @Option(
            names = "--on",
            paramLabel = "NAME",
            description = "Use this fabric in place of every other, for a quick trial.")
    private Optional<Specimen> substitute = Optional.empty();

    @Option(
            names = "--limit",
            paramLabel = "SECONDS",
            description = "How long OpenSM may route, or take to fail over. Default: ${DEFAULT-VALUE}.")
    private int limit = 30;

    @Option(
            names = "--stress-time",
            paramLabel = "SECONDS",
            description = "How long the stress runs. Default: ${DEFAULT-VALUE}.")
    private int stressTime = 600;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    @SuppressWarnings("UnusedVariable") // picocli reads it.
    private boolean help;

    /** Those that the filter keeps and this machine has, or their substitute. */
    List<Specimen> among(Specimen... usual) {
        return Stream.of(usual)
                .filter(fabrics::contains)
                .map(this::inPlaceOf)
                .filter(Specimen::isAvailable)
                .distinct()
                .toList();
    }

    Specimen inPlaceOf(Specimen usual) {
        return substitute.orElse(usual);
    }

    boolean wants(String engine) {
        return engines.isEmpty() || engines.stream().anyMatch(engine::equalsIgnoreCase);
    }

    boolean wants(Failover.Row row) {
        return rows.contains(row);
    }

    Duration stressTime() {
        return Duration.ofSeconds(stressTime);
    }

    Duration limit() {
        return Duration.ofSeconds(limit);
    }
}
