package dev.heddle.manager.counters;

import static dev.heddle.ib.perf.PortCounter.SYMBOL_ERRORS;
import static dev.heddle.ib.perf.PortCounter.TRANSMIT_DISCARDS;
import static dev.heddle.manager.counters.BadCables.POLL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.manager.event.EventType;
import dev.heddle.manager.history.Episode;
import dev.heddle.manager.state.FaultyDatabase;
import dev.heddle.manager.subnet.Bench;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.model.topology.Link;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What is made of the errors that a port counts while no manager reads it, or while its link is down. */
class UnwatchedErrorsTest {
    private final BadCables cables = new BadCables();
    private final Bench bench = cables.bench;
    private final FaultyDatabase database = new FaultyDatabase();
    private final Link link = cables.uplink(1, 0);

    /** 65,535 fills a narrow counter, which the master clears as soon as it has read it. */
    @ParameterizedTest
    @ValueSource(ints = {5000, 65_535})
    void errorsBetweenTwoRunsAreToldOnce(int errors) {
        bench.kill(start());
        cables.count(link, SYMBOL_ERRORS, errors);

        Subnet next = start();

        String words = "symbol errors +" + errors + " (counted while no manager watched)";
        assertThat(next.links().unhealthy(next.snapshot()))
                .flatExtracting(LinkHealth::symptoms)
                .singleElement()
                .extracting(Symptom::detail, Symptom::port)
                .containsExactly(words, link.b());
        bench.kill(next);
        Subnet third = start();
        assertThat(recorded(third)).containsExactly((double) errors);
        assertThat(Bench.messages(third, EventType.LINK_ERRORS))
                .singleElement()
                .asString()
                .contains(words);
    }

    /** The standby polls at other times than the master. */
    @ParameterizedTest
    @ValueSource(ints = {0, 3, 6, 9})
    void aFailoverNeitherLosesErrorsNorCountsThemTwice(int seconds) {
        Subnet master = start();
        Subnet standby = cables.start(8, BadCables.settings(1), database.storesOf(8));
        cables.spoil(link, 2);
        cables.count(link, SYMBOL_ERRORS, 3);
        bench.sim.runFor(Duration.ofSeconds(seconds));
        cables.count(link, SYMBOL_ERRORS, 4);

        bench.kill(master);
        bench.sim.runFor(POLL.multipliedBy(2));

        assertThat(recorded(standby)).containsExactly(9.0);
    }

    @Test
    void errorsThatWereSeenButNotYetStoredCountOnce() {
        Subnet first = start();
        cables.spoil(link, 2);
        cables.spoil(link, 3);
        bench.kill(first);

        assertThat(recorded(start())).containsExactly(5.0);
    }

    @Test
    void theLastErrorsOfAnEpisodeAreStoredWithinTwoMinutes() {
        Subnet first = start();
        for (int poll = 0; poll < 3; poll++) {
            cables.spoil(link, 1);
        }
        bench.sim.runFor(Duration.ofMinutes(2));
        bench.kill(first);

        assertThat(Bench.messages(start(), EventType.LINK_ERRORS)).hasSize(1);
    }

    @Test
    void oldCountsAreNoFindingOnAFirstRunNorOnTheNext() {
        cables.count(link, SYMBOL_ERRORS, 5000);
        bench.kill(start());

        Subnet next = start();

        assertThat(next.history().linkRecords()).isEmpty();
        assertThat(Bench.messages(next, EventType.LINK_ERRORS)).isEmpty();
    }

    @Test
    void oldCountsAreNoFindingAfterACrashBeforeTheyWereStored() {
        cables.count(link, SYMBOL_ERRORS, 5000);
        Subnet first = bench.start(bench.hosts().get(0), BadCables.settings(5), database.storesOf(0));
        bench.sim.runFor(Duration.ofSeconds(3));
        bench.kill(first);
        assertThat(database.storesOf(0).history().nodes(false)).isNotEmpty();
        assertThat(database.storesOf(0).history().links()).isEmpty();

        assertThat(recorded(start())).isEmpty();
    }

    @Test
    void oldCountsAreNoFindingOnALinkThatIsNew() {
        bench.sim.controls().cut(link.a());
        bench.kill(start());
        bench.sim.controls().restore(link.a());
        bench.sim.traffic().clear(link.a());
        bench.sim.traffic().clear(link.b());
        cables.count(link, SYMBOL_ERRORS, 5000);

        assertThat(recorded(start())).isEmpty();
    }

    @Test
    void clearedCountersAreNoFinding() {
        cables.count(link, SYMBOL_ERRORS, 5000);
        bench.kill(start());
        bench.sim.traffic().clear(link.b());
        cables.count(link, SYMBOL_ERRORS, 40);

        assertThat(recorded(start())).isEmpty();
    }

    @Test
    void theErrorsOfANodesRestartAreNoFinding() {
        bench.kill(start());
        bench.sim.controls().reboot(link.b().node());
        bench.sim.runFor(POLL);
        cables.count(link, SYMBOL_ERRORS, 40);

        assertThat(recorded(start())).isEmpty();
    }

    @Test
    void theComparisonWaitsForTheDatabase() {
        cables.count(link, SYMBOL_ERRORS, 300);
        bench.kill(start());
        cables.count(link, SYMBOL_ERRORS, 40);
        database.away = true;
        Subnet next = start();
        assertThat(recorded(next)).isEmpty();

        database.away = false;
        bench.sim.runFor(POLL);

        assertThat(recorded(next)).containsExactly(40.0);
    }

    /** Not every device counts that its link went down, and a switch that restarts forgets it. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void discardsOfAnOutageAreNoSymptomButLaterOnesAre(boolean countsDowns) {
        Subnet master = start();
        bench.sim.controls().cut(link.a());
        if (!countsDowns) {
            bench.sim.traffic().clear(link.a());
            bench.sim.traffic().clear(link.b());
        }
        cables.count(link, TRANSMIT_DISCARDS, 124);
        bench.sim.runFor(POLL);
        bench.sim.controls().restore(link.a());
        bench.sim.runFor(Duration.ofSeconds(2));
        cables.count(link, TRANSMIT_DISCARDS, 3);
        bench.sim.runFor(POLL.multipliedBy(2));

        assertThat(master.links().unhealthy(master.snapshot())).isEmpty();
        assertThat(recorded(master)).isEmpty();
        assertThat(master.links().counters().of(link.b()).orElseThrow().total(TRANSMIT_DISCARDS))
                .isEqualTo(127);

        cables.count(link, TRANSMIT_DISCARDS, 7);
        bench.sim.runFor(POLL);
        assertThat(recorded(master)).containsExactly(7.0);
    }

    private Subnet start() {
        return cables.start(0, BadCables.settings(5), database.storesOf(0));
    }

    private static List<Double> recorded(Subnet subnet) {
        return subnet.history().linkRecords().stream()
                .flatMap(record -> record.episodes().stream())
                .filter(episode -> episode.kind() == Episode.Kind.ERRORS)
                .map(Episode::amount)
                .toList();
    }
}
