package dev.heddle.manager.counters;

import static dev.heddle.manager.counters.BadCables.POLL;
import static dev.heddle.manager.counters.BadCables.PROBATION;
import static dev.heddle.manager.counters.BadCables.WINDOW;
import static dev.heddle.manager.counters.BadCables.held;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.heddle.ib.perf.PortCounter;
import dev.heddle.manager.event.EventType;
import dev.heddle.manager.state.SubnetStores;
import dev.heddle.manager.subnet.Bench;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.manager.subnet.SubnetSettings;
import dev.heddle.manager.subnet.TestSettings;
import dev.heddle.manager.whatif.Forecast;
import dev.heddle.manager.whatif.Scenario;
import dev.heddle.model.topology.Labels;
import dev.heddle.model.topology.Link;
import dev.heddle.plan.Plan;
import dev.heddle.policy.audit.ChangeOptions;
import dev.heddle.policy.drain.Drain;
import dev.heddle.policy.qos.QosRules;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BadLinksTest {
    private final BadCables cables = new BadCables();
    private final Bench bench = cables.bench;
    private final Link link = cables.uplink(1, 0);

    @Test
    void withTheDefaultsALinkIsHeldAtItsTenthErrorAndTheEventSaysWhy() {
        Subnet subnet = cables.start(0, SubnetSettings.DEFAULT, SubnetStores.none());
        cables.spoil(link, 9);
        assertThat(cables.carriesRoutes(link)).isTrue();

        cables.spoil(link, 1);

        bench.assertWorks(subnet);
        assertThat(cables.carriesRoutes(link)).isFalse();
        assertThat(held(subnet)).containsExactly(link);
        Labels labels = subnet.snapshot().topology().labels();
        assertThat(Bench.messages(subnet, EventType.LINK_HELD))
                .containsExactly("the link " + labels.of(link) + " is kept out of routing for at least 30 min, as "
                        + labels.of(link.b()) + " counted 10 symbol errors within 12 min, and the threshold is 10");
    }

    @Test
    void theThresholdFollowsTheRateOfTheLink() {
        BadLinkSettings lenient =
                new BadLinkSettings(true, 1e-12, 10, Duration.ofMinutes(12), PROBATION, PROBATION, 1, 1);

        assertThat(lenient.threshold(400)).isBetween(288L, 289L);
        assertThat(lenient.threshold(8)).isEqualTo(10);
    }

    @Test
    void oneErrorOnProbationStartsItAnewAndARepeatDoublesIt() {
        Subnet subnet = cables.start();
        cables.spoil(link, 50);
        Instant firstRelease = subnet.links().holds().get(0).release();
        bench.sim.runFor(Duration.ofSeconds(70));
        cables.spoil(link, 1);
        Instant release = subnet.links().holds().get(0).release();
        assertThat(release).isAfter(firstRelease.plusSeconds(70));

        bench.sim.runFor(Duration.between(bench.sim.clock().instant(), release).minusSeconds(1));
        assertThat(cables.carriesRoutes(link)).isFalse();
        assertThat(subnet.links().unhealthy(subnet.snapshot()))
                .extracting(LinkHealth::link)
                .containsExactly(link);
        bench.sim.runFor(Duration.ofSeconds(7));
        assertThat(cables.carriesRoutes(link)).isTrue();
        assertThat(Bench.messages(subnet, EventType.LINK_RELEASED))
                .singleElement()
                .asString()
                .endsWith("is no longer held, as it has counted no error on probation");

        cables.spoil(link, 50);
        bench.sim.runFor(PROBATION.plusSeconds(60));
        assertThat(held(subnet)).containsExactly(link);
        bench.sim.runFor(Duration.ofSeconds(70));
        assertThat(held(subnet)).isEmpty();
        bench.assertWorks(subnet);
    }

    @Test
    void timeInWhichALinkIsDownIsNotCleanButAnotherCableEndsTheDoubling() {
        Subnet subnet = cables.start();
        cables.spoil(link, 50);
        bench.sim.runFor(PROBATION);
        cables.spoil(link, 50);

        bench.sim.controls().cut(link.a());
        bench.sim.runFor(PROBATION.multipliedBy(2));
        bench.sim.controls().restore(link.a());
        bench.sim.runFor(POLL);

        assertThat(cables.carriesRoutes(link)).isFalse();
        bench.sim.runFor(PROBATION);
        assertThat(held(subnet)).isEmpty();
    }

    @Test
    void errorsThatAreSpreadOverMoreThanTheWindowDoNotAddUp() {
        Subnet subnet = cables.start();
        for (int round = 0; round < 3; round++) {
            cables.spoil(link, 6);
            bench.sim.runFor(WINDOW);
        }

        assertThat(subnet.links().holds()).isEmpty();
    }

    @Test
    void onlyTheCountersThatSpeakOfTheCableHoldALink() {
        Subnet subnet = cables.start(0, BadCables.settings(SubnetSettings.DEFAULT, 1, 1), SubnetStores.none());
        List<PortCounter> counters = PortCounter.ALL.stream()
                .filter(counter -> counter.countsErrors() || counter.kind() == PortCounter.Kind.FEC)
                .toList();
        Map<Link, PortCounter> spoiled = new HashMap<>();
        for (int i = 0; i < counters.size(); i++) {
            spoiled.put(cables.uplink(i % 8, i / 8), counters.get(i));
        }
        spoiled.forEach((cable, counter) -> cables.count(cable, counter, 12));
        bench.sim.runFor(POLL);

        assertThat(held(subnet))
                .map(spoiled::get)
                .containsExactlyInAnyOrder(
                        PortCounter.SYMBOL_ERRORS,
                        PortCounter.LINK_ERROR_RECOVERIES,
                        PortCounter.RECEIVE_ERRORS,
                        PortCounter.LINK_INTEGRITY_ERRORS,
                        PortCounter.FEC_UNCORRECTABLE_BLOCKS);
    }

    @Test
    void oneFaultThatRaisesSeveralCountersCountsOnce() {
        Subnet subnet = cables.start();
        cables.count(link, PortCounter.RECEIVE_ERRORS, 6);
        cables.spoil(link, 6);

        assertThat(subnet.links().holds()).isEmpty();
    }

    @Test
    void errorsFromBeforeTheStartAndAtAHostsLinkHoldNothing() {
        cables.count(link, PortCounter.SYMBOL_ERRORS, 5000);
        Subnet subnet = cables.start();
        bench.sim.traffic().count(bench.hosts().get(5), PortCounter.SYMBOL_ERRORS, 5000);
        bench.sim.runFor(POLL);

        assertThat(subnet.links().holds()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 3, 6, 9})
    void aBurstAtTrainingIsPassedOverWhenEverThePollFalls(int delay) {
        Subnet subnet = cables.start();
        bench.sim.runFor(Duration.ofSeconds(delay));
        bench.sim.controls().reboot(link.b().node());
        bench.sim.runFor(Duration.ofSeconds(2));
        cables.spoil(link, 5000);
        bench.sim.runFor(POLL);
        assertThat(subnet.links().holds()).isEmpty();

        cables.spoil(link, 20);
        assertThat(held(subnet)).containsExactly(link);
    }

    @Test
    void theWorstUplinkOfASwitchIsHeldAndTheCapIsNamed() {
        Subnet subnet = cables.start();
        Link worse = cables.uplink(1, 1);
        cables.spoil(link, 20);
        cables.spoil(worse, 30);
        assertThat(held(subnet)).containsExactly(link);
        assertThat(Bench.messages(subnet, EventType.LINK_HOLD_REFUSED))
                .singleElement()
                .asString()
                .contains("stays in use", "bad-links.max-uplink-share lets 1 of the 4 uplinks of");

        cables.spoil(worse, 5000);

        assertThat(subnet.links().holds())
                .extracting(LinkHold::link, LinkHold::state)
                .containsExactly(tuple(worse, LinkHold.State.HELD), tuple(link, LinkHold.State.CAPPED));
        assertThat(cables.carriesRoutes(link)).isTrue();
        assertThat(cables.carriesRoutes(worse)).isFalse();
    }

    @Test
    void aStormOfErrorsTakesOnlyTheShareOfTheFabricAndNoSweepAfterThat() {
        Subnet subnet = cables.start();
        List<Link> trunks = bench.trunks();
        Runnable storm = () -> {
            trunks.forEach(trunk -> cables.count(trunk, PortCounter.SYMBOL_ERRORS, 100));
            bench.sim.runFor(CounterPoller.DEFAULT_INTERVAL);
        };
        storm.run();
        storm.run();
        long revision = subnet.snapshot().revision();
        IntStream.range(0, 8).forEach(round -> storm.run());

        bench.assertWorks(subnet);
        assertThat(held(subnet)).hasSize(3);
        assertThat(subnet.snapshot().revision()).isEqualTo(revision);
        assertThat(Bench.messages(subnet, EventType.LINK_HOLD_REFUSED))
                .hasSize(21)
                .anyMatch(message -> message.contains("bad-links.max-fabric-share lets 3 of the 32 links"));
    }

    @Test
    void aHeldLinkReturnsWhenItBecomesTheOnlyWayJustAsTheForecastSaid() {
        Subnet subnet = cables.start(0, BadCables.settings(SubnetSettings.DEFAULT, 1, 1), SubnetStores.none());
        cables.spoil(link, 50);
        subnet.drains()
                .add(
                        Drain.unnamed(cables.uplink(1, 1).a(), true),
                        subnet.snapshot().topology(),
                        bench.hosts().get(0),
                        ChangeOptions.APPLY);
        bench.settle();

        assertForecastHolds(subnet, cables.uplink(1, 2));
        assertThat(held(subnet)).containsExactly(link);
        assertForecastHolds(subnet, cables.uplink(1, 3));

        bench.assertWorks(subnet);
        assertThat(subnet.links().holds()).extracting(LinkHold::state).containsExactly(LinkHold.State.NEEDED);
    }

    @Test
    void aForecastKnowsOfACappedLinkThatALossWouldLetBeHeld() {
        Subnet subnet = cables.start(0, BadCables.settings(SubnetSettings.DEFAULT, 0.5, 0.01), SubnetStores.none());
        Link waiting = cables.uplink(2, 0);
        cables.spoil(link, 500);
        cables.spoil(waiting, 20);

        assertForecastHolds(subnet, link);

        assertThat(held(subnet)).containsExactly(waiting);
    }

    @Test
    void turningItOffOrEndingThePollsReleasesTheLink() {
        SubnetSettings on = BadCables.settings(0);
        Subnet subnet = cables.start();
        for (SubnetSettings off : List.of(
                TestSettings.withCounters(
                        on, on.counterInterval(), on.badLinks().withoutHolds()),
                TestSettings.withCounters(on, Duration.ZERO, on.badLinks()))) {
            subnet.reconfigure(on, "a test");
            cables.spoil(link, 50);
            assertThat(held(subnet)).containsExactly(link);

            subnet.reconfigure(off, "a test");
            cables.spoil(link, 50);

            assertThat(cables.carriesRoutes(link)).isTrue();
            assertThat(subnet.links().holds()).isEmpty();
        }
    }

    @Test
    void aStandbyAndAnObserverSeeTheErrorsAndHoldNothing() {
        cables.start(
                0,
                TestSettings.withCounters(TestSettings.ofPriority(5), Duration.ZERO, BadLinkSettings.DEFAULT),
                SubnetStores.none());
        Subnet standby = cables.start(8, BadCables.settings(0), SubnetStores.none());
        Subnet observer = cables.start(12, TestSettings.observing(BadCables.settings(0)), SubnetStores.none());

        cables.spoil(link, 50);

        assertThat(cables.carriesRoutes(link)).isTrue();
        assertThat(List.of(standby, observer)).allSatisfy(subnet -> {
            assertThat(subnet.links().holds()).isEmpty();
            assertThat(subnet.links().unhealthy(subnet.snapshot()))
                    .extracting(LinkHealth::link)
                    .containsExactly(link);
        });
    }

    private void assertForecastHolds(Subnet subnet, Link lost) {
        Plan foretold = Forecast.of(
                        new Scenario(Set.of(lost), Set.of(), null),
                        subnet.snapshot(),
                        subnet.settings().sweeps(),
                        subnet.drains(),
                        QosRules.NONE,
                        List.of())
                .plan();
        bench.sim.controls().cut(lost.a());
        bench.settle();

        assertThat(Bench.lfts(subnet))
                .allSatisfy((sw, table) ->
                        assertThat(table.nextDifference(foretold.lft(sw), 1)).isNotPositive());
    }
}
