package dev.heddle.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.heddle.format.generate.TestFabric;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.MadStatus;
import dev.heddle.ib.perf.NarrowCounters;
import dev.heddle.ib.perf.Perf;
import dev.heddle.ib.perf.PortCounter;
import dev.heddle.ib.perf.WideCounters;
import dev.heddle.ib.port.Address;
import dev.heddle.model.topology.PortId;
import java.time.Duration;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PerfAgentTest {
    private final HandBench bench = HandBench.onLine().bringUp();
    private final PortId trunk = bench.names.portId("a", 2);

    @Test
    void narrowCountersFillAtLineRateAndWideOnesGoOn() {
        bench.sim.traffic().load(trunk, 1);
        bench.sim.runFor(Duration.ofSeconds(2));

        assertThat(narrow("a", 2).value(PortCounter.TRANSMIT_DATA)).isEqualTo(0xFFFF_FFFFL);
        assertThat(wide("a", 2).value(PortCounter.TRANSMIT_DATA)).isEqualTo(2 * 12_500_000_000L / 4);
        assertThat(wide("b", 1).value(PortCounter.RECEIVE_DATA)).isEqualTo(2 * 12_500_000_000L / 4);
        assertThat(narrow("a", 2).value(PortCounter.TRANSMIT_WAIT)).isZero();
    }

    @Test
    void aSetClearsWhatItSelectsAndASharedWideCounterWithIt() {
        bench.sim.traffic().count(trunk, PortCounter.SYMBOL_ERRORS, 5);
        bench.sim.traffic().count(trunk, PortCounter.RECEIVE_ERRORS, 6);
        bench.sim.traffic().count(trunk, PortCounter.TRANSMIT_DATA, 7);

        ask("a", Perf.clearNarrow(2, Set.of(PortCounter.SYMBOL_ERRORS, PortCounter.TRANSMIT_DATA)));

        assertThat(narrow("a", 2).value(PortCounter.SYMBOL_ERRORS)).isZero();
        assertThat(narrow("a", 2).value(PortCounter.RECEIVE_ERRORS)).isEqualTo(6);
        assertThat(wide("a", 2).value(PortCounter.TRANSMIT_DATA)).isZero();
    }

    @Test
    void refusesPortsThatAreNotAtTheLid() {
        assertThat(ask("a", Perf.readNarrow(5)).status()).isEqualTo(MadStatus.INVALID_VALUE);
        assertThat(ask("far", Perf.readWide(2)).status()).isEqualTo(MadStatus.INVALID_VALUE);
        assertThat(bench.refused()).hasSize(2);
    }

    @Test
    void switchesSendTheWorkloadThatTheyReceive() {
        TestFabric names = HandBench.line().hosts("a", 2).hosts("b", 2);
        HandBench busy = new HandBench(names, SimSettings.simulated(3)).bringUp();
        SimTraffic traffic = busy.sim.traffic();
        traffic.startWorkload();
        traffic.total(trunk, PortCounter.TRANSMIT_DATA);
        busy.sim.runFor(HandBench.SECOND);

        ToLongFunction<PortCounter> sum = counter -> IntStream.rangeClosed(1, 4)
                .mapToLong(port -> traffic.total(names.portId("a", port), counter))
                .sum();
        assertThat(sum.applyAsLong(PortCounter.TRANSMIT_DATA))
                .isPositive()
                .isCloseTo(sum.applyAsLong(PortCounter.RECEIVE_DATA), within(10L));
    }

    private NarrowCounters narrow(String name, int port) {
        return ask(name, Perf.readNarrow(port)).attribute(NarrowCounters.TYPE);
    }

    private WideCounters wide(String name, int port) {
        return ask(name, Perf.readWide(port)).attribute(WideCounters.TYPE);
    }

    private Mad ask(String name, Mad request) {
        return bench.ask(Address.gsi(bench.lid(name), 0), request).orElseThrow();
    }
}
