package dev.heddle.plan.job;

import static dev.heddle.model.traffic.Collective.Pattern.ALL_TO_ALL;
import static dev.heddle.plan.routing.Samples.generate;
import static dev.heddle.plan.routing.Samples.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.plan.RoutingPolicy;
import dev.heddle.plan.routing.Routing;
import dev.heddle.plan.routing.usage.Usage;
import java.util.BitSet;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class JobNotesTest {
    private final Cluster cluster = new Cluster(generate("fattree3:6"), RoutingPolicy.DEFAULT);
    private JobNotes notes;

    @BeforeEach
    void runJobsOnARepairedFabric() {
        cluster.fill(ALL_TO_ALL, 5, 10, new Random(1));
        cluster.change(cluster.whole.without(Set.of(cluster.trunks().get(3)), Set.of()));
        notes = JobNotes.of(cluster.plan().jobs().routes());
        assertThat(notes.entries()).isNotEmpty();
    }

    private UnicastTables tablesOf(byte[][] rows) {
        return new UnicastTables(cluster.tables().destinations(), rows);
    }

    @Test
    void bothLayersAreFoundHoweverManyEntriesHadBeenWritten() {
        for (int written = 0; written <= cluster.tables().graph().switchCount(); written += 5) {
            byte[][] found = rows(cluster.engineTables());
            System.arraycopy(rows(cluster.tables()), 0, found, 0, written);

            JobNotes.Split split = notes.split(tablesOf(found));

            assertThat(rows(split.engine())).isDeepEqualTo(rows(cluster.engineTables()));
            assertThat(rows(split.withJobs())).isDeepEqualTo(rows(cluster.tables()));
        }
    }

    @Test
    void aDestinationThatAnotherManagerHasRoutedSinceIsTakenAsFound() {
        UnicastTables tables = cluster.tables();
        Cluster.Entry entry =
                Cluster.differences(tables, cluster.engineTables()).iterator().next();
        int destination = tables.destinations().indexOf(entry.destination());
        byte[][] found = rows(tables);
        found[tables.graph().indexOf(entry.sw())][destination] = 9;

        JobNotes.Split split = notes.split(tablesOf(found));

        assertThat(Cluster.differences(split.engine(), tablesOf(found)))
                .isNotEmpty()
                .noneMatch(other -> other.destination().equals(entry.destination()));
        assertThat(rows(split.withJobs())).isDeepEqualTo(found);
    }

    @Test
    void jobsThatWereNotedStayAndOneThatWasOnlyStoredGetsItsRoutes() {
        Routing engine = cluster.plan().routes().routing();
        JobRouter.Task task = new JobRouter.Task(
                engine, () -> Usage.of(engine.tables(), engine.vls()), cluster.jobs, false, new BitSet());

        JobRoutes noted = JobRouter.adopt(task, cluster.tables(), notes.routedUpTo());
        JobRoutes unwritten = JobRouter.adopt(task, engine.tables(), 0);

        assertThat(rows(noted.routing().tables())).isDeepEqualTo(rows(cluster.tables()));
        assertThat(cluster.speedsOn(unwritten.routing().tables()).mean())
                .isGreaterThan(cluster.speedsOn(engine.tables()).mean());
    }

    @Test
    void notesThatAreCutShortAreRefused() {
        assertThatIllegalArgumentException().isThrownBy(() -> new JobNotes(1, new byte[17]));
    }
}
