package dev.heddle.manager.counters;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.heddle.format.generate.TestFabric;
import dev.heddle.ib.Guid;
import dev.heddle.ib.perf.PortCounter;
import dev.heddle.manager.counters.TrafficHistory.Interval;
import dev.heddle.manager.subnet.Bench;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.PortId;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TrafficHistoryTest {
    private static final Duration QUARTER = Duration.ofMinutes(15);

    private final Link link = link(0);
    private long nanos;
    private final InstantSource clock = () -> Instant.EPOCH.plusNanos(nanos);
    private final TrafficHistory history = new TrafficHistory(() -> nanos, clock);
    private final Readings unread = new Readings(() -> nanos, clock);

    @Test
    void aManagerKeepsEachQuartersMeansAndErrors() {
        Bench bench = new Bench(new TestFabric()
                .switches("a", "b")
                .host("sm", "a")
                .link("a", "b")
                .build());
        Subnet subnet = bench.bringUp();
        Link trunk = bench.trunks().get(0);
        bench.sim.traffic().load(trunk.a(), 0.5);
        bench.sim.runFor(Duration.ofMinutes(5));
        bench.sim.traffic().count(trunk.b(), PortCounter.SYMBOL_ERRORS, 7);
        bench.sim.traffic().load(trunk.a(), 2);
        bench.sim.runFor(Duration.ofMinutes(15));

        List<Interval> day = subnet.links().traffic().of(trunk);

        assertThat(day).extracting(interval -> interval.errors().orElseThrow()).containsExactly(7.0, 0.0);
        LinkRates first = day.get(0).rates();
        assertThat(first.aToBGbps().orElseThrow()).isCloseTo((50 + 2 * 100) / 3.0, withinPercentage(2));
        assertThat(first.aWait().orElseThrow()).isCloseTo(125e6 * 2 / 3, withinPercentage(2));
        assertThat(first.bToAGbps()).hasValue(0);
        assertThat(day.get(1).rates().aToBGbps().orElseThrow()).isCloseTo(100, withinPercentage(0.1));
        assertThat(day.get(1).start()).isEqualTo(day.get(0).end());
    }

    @Test
    void itKeepsADayAndLargeCountsToThreeDigits() {
        for (int quarter = 0; quarter < 200; quarter++) {
            passQuarter(List.of(link), Map.of(link, 1e6 + 12_345 * quarter));
        }

        List<Interval> day = history.of(link);
        assertThat(day).hasSize(96);
        assertThat(day.get(0).start()).isEqualTo(clock.instant().minus(Duration.ofDays(1)));
        assertThat(day.get(95).errors().orElseThrow()).isCloseTo(1e6 + 12_345 * 199, withinPercentage(0.4));
    }

    @Test
    void aLinkThatIsGoneKeepsItsDayAndLeavesNothingToTheNext() {
        passQuarter(List.of(link), Map.of(link, 5.0));
        IntStream.range(0, 95).forEach(quarter -> passQuarter(List.of(), Map.of()));
        assertThat(history.of(link)).hasSize(1);

        passQuarter(List.of(), Map.of());
        passQuarter(List.of(link(1)), Map.of(link(1), 9.0));

        assertThat(history.of(link)).isEmpty();
        assertThat(history.of(link(1))).extracting(Interval::errors).containsExactly(OptionalDouble.of(9));
    }

    @ParameterizedTest
    @CsvSource({"20000, 15", "34000, 15", "35000, 30", "150000, 120"})
    void aLargerFabricGetsLongerIntervalsWithinTheSameMemory(int links, int minutes) {
        Duration interval = Duration.ofNanos(TrafficHistory.intervalNanos(links));

        assertThat(interval).hasMinutes(minutes);
        assertThat(10L * links * Duration.ofDays(1).dividedBy(interval)).isLessThanOrEqualTo(TrafficHistory.MAX_BYTES);
    }

    private void passQuarter(List<Link> links, Map<Link, Double> errors) {
        nanos += QUARTER.toNanos();
        history.sample(links, unread, errors);
    }

    private static Link link(int number) {
        return new Link(new PortId(new Guid(1), 1 + number), new PortId(new Guid(2), 1 + number));
    }
}
