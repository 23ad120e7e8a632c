package dev.heddle.manager.sa;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.ib.mad.Attribute;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.MadStatus;
import dev.heddle.ib.mad.ManagementClass;
import dev.heddle.ib.mad.Method;
import dev.heddle.ib.mad.SlToVlTable;
import dev.heddle.ib.port.Address;
import dev.heddle.ib.port.MadPort;
import dev.heddle.ib.port.Role;
import dev.heddle.ib.sa.Sa;
import dev.heddle.ib.sa.SlToVlRecord;
import dev.heddle.ib.sa.VlArbitrationRecord;
import dev.heddle.manager.subnet.Bench;
import dev.heddle.manager.subnet.QuirkyPort;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.manager.subnet.SubnetSettings;
import dev.heddle.manager.sweep.schedule.SweepKind;
import dev.heddle.model.Values;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.PortId;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** SL2VL and arbitration tables that the SA has to read from the ports. */
class QosRecordsTest {
    private static final Ask<SlToVlRecord> VLS = Ask.of(SlToVlRecord.TYPE, SlToVlRecord.COMPONENTS);
    private static final Ask<VlArbitrationRecord> TURNS =
            Ask.of(VlArbitrationRecord.TYPE, VlArbitrationRecord.COMPONENTS);
    private static final SlToVlTable ODD = Values.slToVl(sl -> sl == 9 ? SlToVlTable.DROP : 0);

    private final Bench bench = new Bench("fattree2:4");
    private final QuirkyPort manager = bench.quirkyPort();
    private final PortId host = bench.hosts().get(1);
    private final MadPort port = bench.sim.open(host, Role.OBSERVER);
    private final Guid spine = bench.sim.topology().switches().stream()
            .map(Node::guid)
            .filter(sw -> bench.hosts().stream()
                    .noneMatch(each -> bench.sim.topology().peerOf(each).node().equals(sw)))
            .findFirst()
            .orElseThrow();
    private int transactions;

    private Mad exchange(Address to, Mad request) {
        port.send(to, request.toBytes(++transactions), 5000, 0);
        return Mad.wrap(port.receive(TimeUnit.SECONDS.toNanos(6)).mad());
    }

    private Address sa() {
        return Address.gsi(bench.sim.portInfo(host).masterSmLid(), 0);
    }

    private <A extends Attribute<A>> List<A> table(Ask<A> query) {
        Mad reply = exchange(sa(), query.by(Method.GET_TABLE));
        assertThat(reply.method()).isEqualTo(Method.GET_TABLE.response());
        assertThat(reply.status()).isEqualTo(MadStatus.OK);
        return Sa.records(reply, query.values().type());
    }

    private Lid spineLid() {
        return bench.sim.portInfo(new PortId(spine, 0)).lid();
    }

    private SlToVlRecord writeBehindItsBack() {
        assertThat(exchange(Address.smp(spineLid()), Values.lidRoutedSet(ODD, SlToVlTable.modifier(2, 3)))
                        .status())
                .isEqualTo(MadStatus.OK);
        return SlToVlRecord.of(spineLid(), 2, 3, ODD);
    }

    private static boolean isRead(Mad mad) {
        return mad.managementClass() == ManagementClass.SMP_LID_ROUTED && mad.method() == Method.GET;
    }

    private long reads() {
        return manager.sent.stream().filter(sent -> isRead(sent.mad())).count();
    }

    @Test
    void aRepeatReadsNothingEvenAfterLightSweepsAndJoins() {
        bench.bringUp(manager);
        List<SlToVlRecord> vls = table(VLS);
        List<VlArbitrationRecord> turns = table(TURNS);
        assertThat(vls).hasSize(6 * 5 * 5 + 8);
        assertThat(reads()).isGreaterThan(vls.size());

        manager.sent.clear();
        bench.sim.hosts().start();
        bench.sim.runFor(Duration.ofSeconds(25));

        assertThat(manager.smps(Method.SET)).isNotEmpty();
        assertThat(table(VLS)).isEqualTo(vls);
        assertThat(table(TURNS)).isEqualTo(turns);
        assertThat(reads()).isZero();
    }

    @Test
    void readsFillTheWindowButForOnePlaceAndStopAtASilentSwitch() {
        Subnet subnet = bench.bringUp(manager);
        manager.loses = QosRecordsTest::isRead;
        port.send(sa(), VLS.by(Method.GET_TABLE).toBytes(), 5000, 0);
        bench.sim.runFor(Duration.ofMillis(100));

        assertThat(reads()).isEqualTo(SubnetSettings.DEFAULT.transport().smpWindow() - 1);
        assertThat(bench.sweep(subnet, SweepKind.LIGHT).duration()).isLessThan(Duration.ofMillis(100));
        assertThat(Mad.wrap(port.receive(TimeUnit.SECONDS.toNanos(6)).mad()).status())
                .isEqualTo(Sa.NO_RESOURCES);

        manager.loses = mad -> false;
        assertThat(table(VLS)).hasSize(6 * 5 * 5 + 8);
    }

    @Test
    void aSweepKeepsAllOfTheWindowButOnePlace() {
        Subnet subnet = bench.bringUp(manager);
        AtomicInteger smps = new AtomicInteger();
        manager.loses = mad -> {
            if (mad.isDirected() && smps.incrementAndGet() == 1) {
                manager.inject(
                        Address.gsi(bench.sim.portInfo(host).lid(), 0),
                        VLS.by(Method.GET_TABLE).toBytes());
            }
            return isRead(mad);
        };

        bench.sweep(subnet, SweepKind.HEAVY);

        assertThat(reads()).isOne();
    }

    @Test
    void aSwitchThatRestartsIsReadAgain() {
        Subnet subnet = bench.bringUp(manager);
        SlToVlRecord odd = writeBehindItsBack();
        assertThat(table(VLS)).contains(odd);

        bench.sim.controls().reboot(spine);
        bench.settle();

        bench.assertWorks(subnet);
        assertThat(table(VLS)).hasSize(6 * 5 * 5 + 8).doesNotContain(odd);
    }

    @Test
    void aHeavySweepHasTablesReadAgain() {
        Subnet subnet = bench.bringUp(manager);
        table(VLS);
        SlToVlRecord odd = writeBehindItsBack();

        bench.sweep(subnet, SweepKind.HEAVY);

        assertThat(table(VLS)).contains(odd);
    }

    /** A port whose write has failed has no tables in the snapshot, before the sweep or after it. */
    @Test
    void aTableThatASweepWritesWithoutLearningOfItIsReadAgain() {
        Subnet subnet = bench.awaitUp(bench.start(manager, Bench.withQos(4)));
        Ask<SlToVlRecord> one = VLS.with(SlToVlRecord.LID, spineLid().value())
                .with(SlToVlRecord.INPUT_PORT, 2)
                .with(SlToVlRecord.OUTPUT_PORT, 3);
        List<SlToVlRecord> intended = table(one);
        manager.alter(mad -> mad.isDirected() && mad.carries(SlToVlTable.TYPE) && (mad.modifier() & 0xFF) == 3
                ? mad.with(Mad.STATUS, mad.get(Mad.STATUS) | MadStatus.INVALID_VALUE.code())
                : mad);
        bench.sim.controls().cut(new PortId(spine, 3));
        bench.sim.controls().restore(new PortId(spine, 3));
        bench.sim.runFor(Duration.ofSeconds(2));
        bench.sweep(subnet, SweepKind.UPDATE);
        SlToVlRecord odd = writeBehindItsBack();
        assertThat(table(one)).containsExactly(odd);

        bench.sweep(subnet, SweepKind.UPDATE);

        assertThat(table(one)).isEqualTo(intended);
    }
}
