package dev.heddle.manager.counters;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.heddle.format.generate.TestFabric;
import dev.heddle.ib.Lid;
import dev.heddle.ib.PKey;
import dev.heddle.ib.mad.AttributeType;
import dev.heddle.ib.mad.ClassPortInfo;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.MadStatus;
import dev.heddle.ib.mad.ManagementClass;
import dev.heddle.ib.mad.Method;
import dev.heddle.ib.perf.FecCounters;
import dev.heddle.ib.perf.NarrowCounters;
import dev.heddle.ib.perf.PortCounter;
import dev.heddle.ib.port.Address;
import dev.heddle.manager.subnet.Bench;
import dev.heddle.manager.subnet.QuirkyPort;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.manager.subnet.SubnetSettings;
import dev.heddle.policy.audit.ChangeOptions;
import dev.heddle.policy.partition.PartitionFile;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What the poller sends, and where. */
class PerfRequestsTest {
    private static final Duration THREE_POLLS = Duration.ofSeconds(25);

    private final TestFabric names =
            new TestFabric().switches("s").host("sm", "s").host("dual", "s", "s");
    private final Bench bench = new Bench(names.build());
    private final QuirkyPort port = bench.quirkyPort();
    private final Subnet subnet = bench.start(port, SubnetSettings.DEFAULT);

    @Test
    void eachAgentIsAskedForItsCapabilitiesOnceAndForItsOwnPortsAtItsOwnLid() {
        bench.sim.runFor(THREE_POLLS);

        assertThat(requests(ClassPortInfo.TYPE).map(sent -> sent.to().lid()))
                .containsExactlyInAnyOrder(lid("s", 0), lid("sm", 1), lid("dual", 1), lid("dual", 2));
        assertThat(requests(NarrowCounters.TYPE))
                .extracting(
                        sent -> sent.to().lid(),
                        sent -> sent.mad().attribute(NarrowCounters.TYPE).get(NarrowCounters.PORT_SELECT))
                .hasSize(3 * 6)
                .containsOnly(
                        tuple(lid("s", 0), 1),
                        tuple(lid("s", 0), 2),
                        tuple(lid("s", 0), 3),
                        tuple(lid("sm", 1), 1),
                        tuple(lid("dual", 1), 1),
                        tuple(lid("dual", 2), 2));
    }

    @Test
    void anErrorCounterIsClearedOnceItIsThreeQuartersFull() {
        bench.sim.traffic().count(names.portId("s", 1), PortCounter.SYMBOL_ERRORS, 49_000);
        bench.sim.traffic().count(names.portId("s", 1), PortCounter.RECEIVE_ERRORS, 49_200);
        bench.sim.runFor(THREE_POLLS);

        assertThat(requests(NarrowCounters.TYPE).map(QuirkyPort.Sent::mad).filter(mad -> mad.method() == Method.SET))
                .map(set -> set.attribute(NarrowCounters.TYPE).get(NarrowCounters.COUNTER_SELECT))
                .containsExactly(0x0008);
    }

    @Test
    void anAgentThatClaimsFecCountersAndHasNoneIsAskedOnceAndStillRead() {
        port.alter(mad -> mad.managementClass() == ManagementClass.PERFORMANCE && mad.carries(FecCounters.TYPE)
                ? mad.with(Mad.METHOD, Method.GET.code()).response(MadStatus.UNSUPPORTED_ATTRIBUTE)
                : mad);

        bench.sim.runFor(THREE_POLLS);

        assertThat(requests(FecCounters.TYPE)).hasSize(4);
        assertThat(subnet.links().counters().failures(true).errors()).isZero();
        Reading reading = subnet.links().counters().of(names.portId("s", 1)).orElseThrow();
        assertThat(reading.offers(PortCounter.SYMBOL_ERRORS)).isTrue();
        assertThat(reading.offers(PortCounter.FEC_CORRECTED_BLOCKS)).isFalse();
    }

    @Test
    void aRedirectsLidQueuePairLevelAndKeyAreFollowed() {
        bench.awaitUp(subnet);
        subnet.partitions()
                .replaceAll(PartitionFile.parse("text", "T=0x44 : ALL=full;").partitions(), ChangeOptions.APPLY);
        bench.settle();
        ClassPortInfo elsewhere = ClassPortInfo.TYPE
                .zero()
                .edit()
                .set(ClassPortInfo.REDIRECT_LID, 99)
                .set(ClassPortInfo.REDIRECT_QP, 7)
                .set(ClassPortInfo.REDIRECT_SL, 3)
                .set(ClassPortInfo.REDIRECT_P_KEY, 0x8044)
                .build();
        port.alter(mad -> mad.managementClass() == ManagementClass.PERFORMANCE
                ? mad.with(Mad.METHOD, Method.GET.code()).response(MadStatus.REDIRECT, elsewhere)
                : mad);

        bench.sim.runFor(THREE_POLLS);

        int slot = bench.sim.keys(bench.sim.defaultPort()).indexOf(new PKey(0x8044));
        assertThat(slot).isPositive();
        assertThat(port.sent).map(QuirkyPort.Sent::to).contains(new Address(new Lid(99), 7, 3, 0, slot, null));
    }

    private Lid lid(String node, int number) {
        return bench.sim.portInfo(names.portId(node, number)).lid();
    }

    private Stream<QuirkyPort.Sent> requests(AttributeType<?> type) {
        return port.sent.stream()
                .filter(sent -> sent.mad().managementClass() == ManagementClass.PERFORMANCE
                        && sent.mad().carries(type));
    }
}
