package dev.heddle.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Throwables;
import dev.heddle.ib.port.PortException;
import dev.heddle.manager.state.FaultyDatabase;
import dev.heddle.manager.state.LocalRecord;
import dev.heddle.store.Database;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongFunction;
import java.util.function.LongPredicate;
import java.util.function.Supplier;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.logging.StreamHandler;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs the real control loop through seeded storms. {@code -Dheddle.faults.seeds=0-9999,12345} chooses others. A seed
 * that fails leaves all that happened in a file, to which {@code -Dheddle.faults.sets=true} adds every Set.
 */
class FaultSimulationTest {
    private static final String SEEDS = System.getProperty(
            "heddle.faults.seeds",
            "0-199,241,266,470,632,1166,1361,1500,1661,2125,4093,2504,2769,2834,2889,3033,3801,3220,3250,3319,3945,4065,4407,4734,6939,6959,6996,7132,7807,8746,9150,9302,9929,10098,10180,20053,20063,20137,20545");
    private static final Path STORIES = Path.of("target", "faults");
    private static final Logger HEDDLE_LOG = Logger.getLogger("dev.heddle");
    private static final AtomicInteger RUNS = new AtomicInteger();

    private static Database database;

    private record Run(Scenario scenario, List<String> violations) {}

    @BeforeAll
    static void open(@TempDir Path folder) {
        database = Database.sqlite(folder);
        HEDDLE_LOG.setUseParentHandlers(false);
    }

    @AfterAll
    static void close() {
        HEDDLE_LOG.setUseParentHandlers(true);
        database.close();
    }

    @Test
    void theFabricConvergesAfterEveryStorm() throws IOException {
        assertAllConverge("", seed -> true, seed -> run(scenario(seed, false), List::of));
    }

    /** Jobs change the course of a storm, so they have runs of their own, and the seeds that once failed keep theirs. */
    @Test
    void jobsAndTheirRoutesComeThroughEveryStorm() throws IOException {
        assertAllConverge("-jobs", seed -> seed % 3 == 0, seed -> run(scenario(seed, true), List::of));
    }

    @Test
    void soDoSettingsThatAreReloaded() throws IOException {
        assertAllConverge("-reloads", seed -> seed % 8 == 0, seed -> {
            Scenario scenario = scenario(seed, seed % 3 == 0);
            Reloads.schedule(scenario, seed);
            return run(scenario, () -> Reloads.differences(scenario));
        });
    }

    @Test
    void soDoVirtualFunctions() throws IOException {
        assertAllConverge("-guests", seed -> seed % 5 == 0, seed -> {
            Scenario scenario = scenario(seed, false);
            scenario.guests = new Guests(scenario, seed);
            return run(scenario, List::of);
        });
    }

    @Test
    void soDoPortSettingsAndBabblingPorts() throws IOException {
        assertAllConverge("-ports", seed -> seed % 14 == 0, seed -> {
            Scenario scenario = scenario(seed, false);
            return run(scenario, new PortStorm(scenario, seed)::differences);
        });
    }

    @Test
    void soDoKeysThatAreChanged() throws IOException {
        assertAllConverge("-keys", seed -> seed % 8 == 1, seed -> {
            Scenario scenario = scenario(seed, false);
            if (scenario.foreign != null) {
                // A foreign master could not follow the change.
                return new Run(scenario, List.of());
            }
            scenario.expect(new KeyChanges(scenario, seed)::differences);
            return run(scenario, List::of);
        });
    }

    @Test
    void soDoesAQosPolicy() throws IOException {
        assertAllConverge("-qos", seed -> seed % 12 == 5, seed -> {
            Scenario scenario = scenario(seed, false);
            QosChanges changes = new QosChanges(scenario, seed);
            if (seed % 24 == 5) {
                Reloads.schedule(scenario, seed);
            }
            return run(scenario, changes::differences);
        });
    }

    @Test
    void soDoesAStandbyWhoseSurveyIsOutdated() throws IOException {
        int every = System.getProperty("heddle.faults.seeds") == null ? 5 : 1;
        assertAllConverge("-failovers", seed -> seed % every == 0, seed -> {
            Scenario scenario = scenario(seed, seed % 3 == 0);
            return scenario.managers.size() < 2
                    ? new Run(scenario, List.of())
                    : run(scenario, new Failovers(scenario, seed)::differences);
        });
    }

    private static void assertAllConverge(String suffix, LongPredicate chosen, LongFunction<Run> storm)
            throws IOException {
        List<String> failures = new ArrayList<>();
        for (long seed : LongStream.of(seeds()).filter(chosen).toArray()) {
            Run run = storm.apply(seed);

            if (!run.violations.isEmpty()) {
                Path story = Files.createDirectories(STORIES).resolve("seed-" + seed + suffix + ".txt");
                Files.writeString(story, run.scenario.story() + "\n" + String.join("\n", run.violations) + "\n");
                failures.add(story + ": " + run.violations.get(0));
            }
        }

        assertThat(failures).withFailMessage(() -> String.join("\n", failures)).isEmpty();
    }

    @Test
    void aSeedGivesTheSameRunAgain() {
        for (long seed = 0; seed < 5; seed++) {
            Scenario first = scenario(seed, seed % 2 == 1);
            Scenario second = scenario(seed, seed % 2 == 1);
            run(first);
            run(second);

            assertThat(second.story()).isEqualTo(first.story());
            assertThat(second.sim.tally()).isEqualTo(first.sim.tally());
        }
    }

    private static long[] seeds() {
        return Stream.of(SEEDS.split(",", -1))
                .map(range -> range.split("-", -1))
                .flatMapToLong(
                        ends -> LongStream.rangeClosed(Long.parseLong(ends[0]), Long.parseLong(ends[ends.length - 1])))
                .toArray();
    }

    private static Scenario scenario(long seed, boolean withJobs) {
        return new Scenario(
                seed,
                withJobs,
                new FaultyDatabase(database.subnet("run" + RUNS.incrementAndGet(), LocalRecord.Store.inMemory())));
    }

    /** @param differences what is wrong at the end of a storm that had no violation */
    private static Run run(Scenario scenario, Supplier<List<String>> differences) {
        List<String> violations = run(scenario);
        return new Run(scenario, violations.isEmpty() ? differences.get() : violations);
    }

    /** Heddle survives its own defects and logs them, so here each counts as a violation. */
    private static List<String> run(Scenario scenario) {
        Handler defects = new StreamHandler() {
            @Override
            public synchronized void publish(LogRecord record) {
                if (record.getThrown() != null && !(record.getThrown() instanceof PortException)) {
                    scenario.violate("defect: " + Throwables.getStackTraceAsString(record.getThrown()));
                }
            }
        };
        HEDDLE_LOG.addHandler(defects);
        try {
            return scenario.run();
        } catch (RuntimeException e) {
            return List.of("escaped: " + Throwables.getStackTraceAsString(e));
        } finally {
            HEDDLE_LOG.removeHandler(defects);
        }
    }
}
