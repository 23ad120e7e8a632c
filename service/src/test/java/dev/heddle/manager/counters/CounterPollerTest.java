package dev.heddle.manager.counters;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.heddle.format.generate.FabricSpec;
import dev.heddle.format.generate.TestFabric;
import dev.heddle.ib.LinkSpeed;
import dev.heddle.ib.LinkWidth;
import dev.heddle.ib.perf.PortCounter;
import dev.heddle.manager.state.SubnetStores;
import dev.heddle.manager.subnet.Bench;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.manager.subnet.SubnetSettings;
import dev.heddle.manager.subnet.TestSettings;
import dev.heddle.model.topology.PortId;
import dev.heddle.sim.SimSettings;
import dev.heddle.sim.SimTraffic;
import dev.heddle.sim.Tally;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class CounterPollerTest {
    private static final Duration POLL = CounterPoller.DEFAULT_INTERVAL.plusSeconds(1);

    private final TestFabric names =
            new TestFabric().switches("a", "b").host("sm", "a").link("a", "b").hosts("b", 3);
    private final PortId trunk = names.portId("a", 2);
    private final Bench bench = new Bench(names.build());
    private final SimTraffic traffic = bench.sim.traffic();

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5, 6})
    void totalsFollowTheTruthOnAnyHardware(long seed) {
        Bench mixed = new Bench(
                FabricSpec.parse("fattree2:4").topology(),
                SimSettings.simulated(seed).withMixedHardware());
        Subnet subnet = mixed.bringUp();
        SimTraffic load = mixed.sim.traffic();
        List<PortId> ports = mixed.sim.topology().links().stream()
                .flatMap(link -> Stream.of(link.a(), link.b()))
                .toList();
        mixed.sim.runFor(POLL);
        ports.forEach(port -> load.load(port, 0.1));
        for (int round = 0; round < 4; round++) {
            ports.forEach(port -> load.count(port, PortCounter.SYMBOL_ERRORS, 50_000));
            mixed.sim.runFor(POLL);
        }
        ports.forEach(port -> load.load(port, 0));
        mixed.sim.runFor(POLL);

        assertThat(mixed.sim.refusals()).isEmpty();
        for (PortId port : ports) {
            Reading reading = subnet.links().counters().of(port).orElseThrow();
            assertThat(reading.total(PortCounter.SYMBOL_ERRORS)).isEqualTo(200_000);
            assertThat(reading.total(PortCounter.RECEIVE_DATA))
                    .isGreaterThan(1L << 32)
                    .isEqualTo(4 * load.total(port, PortCounter.RECEIVE_DATA));
        }
    }

    @Test
    void ratesAreInBytesASecondAndWideTrafficCountersAreNeverCleared() {
        Subnet subnet = bench.bringUp();
        traffic.load(trunk, 0.5);
        bench.sim.runFor(POLL.multipliedBy(2));

        assertThat(reading(subnet).rate(PortCounter.TRANSMIT_DATA).orElseThrow())
                .isCloseTo(6.25e9, withinPercentage(0.01));
        assertThat(bench.sim.tally().counterClears()).isZero();
    }

    @Test
    void totalsSurviveAClearByOthersWhoseRateIsUnknown() {
        Subnet subnet = bench.bringUp();
        traffic.count(trunk, PortCounter.RECEIVE_ERRORS, 100);
        bench.sim.runFor(POLL);

        traffic.clear(trunk);
        traffic.count(trunk, PortCounter.RECEIVE_ERRORS, 7);
        bench.sim.runFor(CounterPoller.DEFAULT_INTERVAL);

        assertThat(reading(subnet).total(PortCounter.RECEIVE_ERRORS)).isEqualTo(107);
        assertThat(reading(subnet).rate(PortCounter.RECEIVE_ERRORS)).isEmpty();
        assertThat(reading(subnet).rate(PortCounter.SYMBOL_ERRORS)).hasValue(0);
    }

    @Test
    void anObserverClearsNothingAndKnowsThatAFullCounterIsStuck() {
        Subnet master = bench.bringUp();
        bench.kill(master);
        Subnet observer =
                bench.start(bench.hosts().get(1), TestSettings.observing(SubnetSettings.DEFAULT), SubnetStores.none());
        traffic.count(trunk, PortCounter.BUFFER_OVERRUNS, 99);
        bench.sim.runFor(POLL.multipliedBy(2));

        assertThat(bench.sim.tally().counterClears()).isZero();
        assertThat(reading(observer).total(PortCounter.BUFFER_OVERRUNS)).isEqualTo(15);
        assertThat(reading(observer).isStuck(PortCounter.BUFFER_OVERRUNS)).isTrue();
        assertThat(reading(observer).rate(PortCounter.BUFFER_OVERRUNS)).isEmpty();
        assertThat(scrape(observer).lines().filter(line -> line.startsWith("infiniband_switch_port_excessive")))
                .hasSize(5);
    }

    @ParameterizedTest
    @EnumSource(names = {"FDR", "EDR"})
    void fecBlocksAreReadInEitherLayoutAndClearedBeforeTheyFill(LinkSpeed speed) {
        bench.sim.controls().degrade(trunk, LinkWidth.X4, speed);
        Subnet subnet = bench.bringUp();
        bench.sim.runFor(POLL);

        for (int round = 0; round < 3; round++) {
            traffic.count(trunk, PortCounter.FEC_CORRECTED_BLOCKS, 4_000_000_000L);
            traffic.count(trunk, PortCounter.FEC_UNCORRECTABLE_BLOCKS, 2);
            bench.sim.runFor(POLL);
        }

        assertThat(bench.sim.refusals()).isEmpty();
        assertThat(reading(subnet).total(PortCounter.FEC_CORRECTED_BLOCKS)).isEqualTo(12_000_000_000L);
        assertThat(worstSymptoms(subnet)).containsExactly("fec uncorrectable blocks +6");
        assertThat(scrape(subnet))
                .contains(
                        "infiniband_switch_port_fec_uncorrectable_blocks_total{guid=\"0x0002c90200000010\",port=\"2\",subnet=\"rail\"} 6\n");
    }

    @Test
    void aLinkTooSlowForFecIsNotAskedForIt() {
        bench.sim.controls().degrade(trunk, LinkWidth.X4, LinkSpeed.QDR);
        Subnet subnet = bench.bringUp();
        bench.sim.runFor(POLL);

        assertThat(reading(subnet).offers(PortCounter.SYMBOL_ERRORS)).isTrue();
        assertThat(reading(subnet).offers(PortCounter.FEC_CORRECTED_BLOCKS)).isFalse();
    }

    @Test
    void deadNodesHoldUpOnlyEachOther() {
        Bench large = new Bench(new TestFabric().switches("a").hosts("a", 60).build());
        Subnet subnet = large.bringUp(TestSettings.withIntervals(SubnetSettings.DEFAULT, Duration.ZERO, Duration.ZERO));
        large.sim.runFor(Duration.ofSeconds(1));
        List<PortId> hosts = large.hosts();
        hosts.subList(1, 59).forEach(host -> large.sim.controls().silence(host.node(), true));
        large.sim.runFor(POLL.multipliedBy(3));

        Readings readings = subnet.links().counters();
        assertThat(readings.of(hosts.get(59)).orElseThrow().time())
                .isCloseTo(readings.of(hosts.get(0)).orElseThrow().time(), within(1, ChronoUnit.MILLIS));
        assertThat(readings.of(hosts.get(30)).orElseThrow().isOutdated()).isTrue();
        assertThat(readings.failures(false).timeouts()).isEqualTo(58);

        large.sim.controls().silence(hosts.get(30).node(), false);
        large.sim.runFor(POLL.multipliedBy(2));
        assertThat(readings.of(hosts.get(30)).orElseThrow().isOutdated()).isFalse();
    }

    @Test
    void healthListsTheWorstLinkFirstAndForgetsOldErrors() {
        Subnet subnet = bench.bringUp();
        bench.sim.runFor(POLL);
        assertThat(subnet.links().unhealthy(subnet.snapshot())).isEmpty();

        bench.sim.controls().degrade(names.portId("b-h0", 1), LinkWidth.X1, LinkSpeed.EDR);
        for (int flaps = 0; flaps < 3; flaps++) {
            bench.sim.controls().cut(names.portId("b-h1", 1));
            bench.sim.controls().restore(names.portId("b-h1", 1));
            bench.settle();
        }
        traffic.count(names.portId("sm", 1), PortCounter.SYMBOL_ERRORS, 5);
        traffic.count(names.portId("b-h2", 1), PortCounter.SYMBOL_ERRORS, 50);
        traffic.load(trunk, 2);
        bench.sim.runFor(POLL.multipliedBy(2));

        assertThat(worstSymptoms(subnet))
                .containsExactly(
                        "went down 3 times",
                        "symbol errors +50",
                        "symbol errors +5",
                        "runs at 1x EDR, but both ends support 4x EDR",
                        "waits 125,000,000 ticks a second to send");
        bench.sim.runFor(Duration.ofMinutes(10));
        assertThat(worstSymptoms(subnet)).hasSize(2);
    }

    @Test
    void aScrapeUsesTheExportersNamesKeepsDescriptionsAsTextAndSendsNoMad() {
        bench.sim.controls().describe(names.guid("b"), "b\"} 1\nup{a=\"\\");
        traffic.count(trunk, PortCounter.TRANSMIT_DATA, 1000);
        Subnet subnet = bench.bringUp();
        bench.sim.runFor(POLL);
        Tally before = bench.sim.tally();

        assertThat(scrape(subnet).lines())
                .contains(
                        "infiniband_switch_port_transmit_data_bytes_total{guid=\"0x0002c90200000010\",port=\"2\",subnet=\"rail\"} 4000",
                        "infiniband_hca_port_symbol_error_total{guid=\"0x0002c90300000011\",port=\"1\",subnet=\"rail\"} 0",
                        "infiniband_hca_raw_rate_bytes_per_second{guid=\"0x0002c90300000011\",subnet=\"rail\"} 12890625000",
                        "infiniband_exporter_collect_timeouts{collector=\"switch\",subnet=\"rail\"} 0")
                .anyMatch(
                        line -> line.startsWith("infiniband_switch_uplink_info{guid=\"0x0002c90200000010\",port=\"2\",")
                                && line.contains(
                                        "switch=\"a\",uplink=\"b\\\"} 1\\nup{a=\\\"\\\\\",uplink_guid=\"0x0002c90200000020\"")
                                && line.endsWith("uplink_port=\"1\",uplink_type=\"SW\"} 1"))
                .allMatch(line -> line.startsWith("infiniband_") || line.startsWith("# "));
        assertThat(bench.sim.tally()).isEqualTo(before);
    }

    private Reading reading(Subnet subnet) {
        return subnet.links().counters().of(trunk).orElseThrow();
    }

    private static List<String> worstSymptoms(Subnet subnet) {
        return subnet.links().unhealthy(subnet.snapshot()).stream()
                .map(link -> link.symptoms().get(0).detail())
                .toList();
    }

    private static String scrape(Subnet subnet) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try {
            PortMetrics.write(
                    List.of(new PortMetrics.Source(
                            "rail", subnet.snapshot().topology(), subnet.links().counters(), List.of())),
                    out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return out.toString(StandardCharsets.UTF_8);
    }
}
