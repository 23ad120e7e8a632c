package dev.heddle.manager.counters;

import static dev.heddle.manager.counters.BadCables.POLL;
import static dev.heddle.manager.counters.BadCables.PROBATION;
import static dev.heddle.manager.counters.BadCables.held;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.heddle.manager.event.EventType;
import dev.heddle.manager.history.Episode;
import dev.heddle.manager.state.FaultyDatabase;
import dev.heddle.manager.subnet.Bench;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.model.topology.Link;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the next master knows of bad links. */
class StoredHoldsTest {
    private final BadCables cables = new BadCables();
    private final Bench bench = cables.bench;
    private final FaultyDatabase database = new FaultyDatabase();
    private final Link link = cables.uplink(1, 0);
    private final Subnet first = start(0, 5);
    private boolean wasUsed;

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aHoldOutlivesItsMasterWithoutAMomentOfTraffic(boolean failover) {
        Subnet standby = failover ? start(8, 1) : null;
        cables.spoil(link, 50);
        LinkHold before = first.links().holds().get(0);
        watchForUse();

        bench.kill(first);
        Subnet next = failover ? standby : start(0, 5);
        bench.sim.runFor(POLL);

        bench.assertWorks(next);
        assertThat(wasUsed).isFalse();
        assertThat(next.links().holds()).singleElement().satisfies(hold -> {
            assertThat(hold.detail()).isEqualTo(before.detail());
            assertThat(hold.start()).isCloseTo(before.start(), within(1, ChronoUnit.SECONDS));
        });
        assertThat(Bench.messages(next, EventType.LINK_HELD)).hasSize(1);
        bench.sim.runFor(PROBATION);
        assertThat(cables.carriesRoutes(link)).isTrue();
        assertThat(next.history().linkRecord(link).orElseThrow().episodes())
                .filteredOn(episode -> episode.kind() == Episode.Kind.HELD_FOR_ERRORS)
                .extracting(Episode::over)
                .containsExactly(true);
    }

    @Test
    void whileTheDatabaseIsAwayALinkThatCarriedNothingStaysUnused() {
        cables.spoil(link, 50);
        watchForUse();
        bench.kill(first);
        database.away = true;

        Subnet next = start(0, 5);
        bench.sim.runFor(PROBATION.multipliedBy(2));
        assertThat(next.snapshot().assessment().up()).isTrue();
        database.away = false;
        bench.sim.runFor(POLL);

        assertThat(wasUsed).isFalse();
        assertThat(held(next)).containsExactly(link);
    }

    @Test
    void aLinkIsHeldWhileTheDatabaseIsAwayAndRecordedLater() {
        database.away = true;
        cables.spoil(link, 50);
        assertThat(cables.carriesRoutes(link)).isFalse();
        database.away = false;
        bench.sim.runFor(POLL);

        bench.kill(first);

        assertThat(held(start(0, 5))).containsExactly(link);
    }

    @Test
    void aHeldLinkThatIsDownAtTheRestartIsNotUsedWhenItReturns() {
        cables.spoil(link, 50);
        bench.sim.controls().cut(link.a());
        bench.sim.runFor(POLL);
        watchForUse();
        bench.kill(first);
        Subnet next = start(0, 5);

        bench.sim.controls().restore(link.a());
        bench.sim.runFor(POLL);

        assertThat(wasUsed).isFalse();
        assertThat(held(next)).containsExactly(link);
    }

    @Test
    void aRepeatAfterARestartStillDoublesTheProbation() {
        cables.spoil(link, 50);
        bench.sim.runFor(PROBATION.plus(POLL));
        bench.kill(first);
        Subnet next = start(0, 5);

        cables.spoil(link, 50);

        assertThat(Bench.messages(next, EventType.LINK_HELD)).last().asString().contains("for at least 4 min");
    }

    @Test
    void aFlappingLinkServesTheRestOfItsHold() {
        for (int flap = 0; flap < 4; flap++) {
            bench.sim.controls().cut(link.a());
            bench.settle();
            bench.sim.controls().restore(link.a());
            bench.settle();
        }
        bench.sim.runFor(Duration.ofSeconds(3));
        watchForUse();
        bench.kill(first);

        Subnet next = start(0, 5);
        bench.sim.runFor(Duration.ofSeconds(35));

        assertThat(wasUsed).isFalse();
        assertThat(next.links().holds()).extracting(LinkHold::cause).containsExactly(LinkHold.Cause.FLAPPING);
        bench.sim.runFor(Duration.ofSeconds(10));
        assertThat(cables.carriesRoutes(link)).isTrue();
    }

    @Test
    void aLinkThatCountedErrorsBeforeTheRestartIsListedForTenMinutes() {
        Instant began = bench.sim.clock().instant();
        cables.spoil(link, 3);
        bench.kill(first);

        Subnet next = start(0, 5);

        assertThat(next.links().unhealthy(next.snapshot()))
                .flatExtracting(LinkHealth::symptoms)
                .singleElement()
                .satisfies(symptom -> {
                    assertThat(symptom.detail()).isEqualTo("symbol errors +3");
                    assertThat(symptom.port()).isEqualTo(link.b());
                    assertThat(symptom.start()).isBetween(began, began.plus(POLL));
                });
        bench.sim.runFor(Duration.ofMinutes(10));
        assertThat(next.links().unhealthy(next.snapshot())).isEmpty();
    }

    @Test
    void congestionIsOneEpisodeFromWhenItBegan() {
        Instant began = bench.sim.clock().instant();
        bench.sim.traffic().load(link.a(), 2);
        bench.sim.runFor(Duration.ofMinutes(3));

        assertThat(first.history().linkRecord(link).orElseThrow().episodes())
                .singleElement()
                .satisfies(episode -> {
                    assertThat(episode.kind()).isEqualTo(Episode.Kind.CONGESTED);
                    assertThat(episode.amount()).isCloseTo(125e6, withinPercentage(1));
                    assertThat(episode.last()).isAfter(began.plusSeconds(110));
                });
        assertThat(first.links().unhealthy(first.snapshot()).get(0).start().orElseThrow())
                .isBetween(began, began.plus(POLL));
    }

    private Subnet start(int host, int priority) {
        return cables.start(host, BadCables.settings(priority), database.storesOf(host));
    }

    private void watchForUse() {
        bench.sim.onSet(set -> wasUsed |= cables.carriesRoutes(link));
    }
}
