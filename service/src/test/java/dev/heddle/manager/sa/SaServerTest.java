package dev.heddle.manager.sa;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.heddle.format.generate.FabricSpec;
import dev.heddle.ib.Gid;
import dev.heddle.ib.Lid;
import dev.heddle.ib.PKey;
import dev.heddle.ib.mad.Capability;
import dev.heddle.ib.mad.ClassPortInfo;
import dev.heddle.ib.mad.GidField;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.MadStatus;
import dev.heddle.ib.mad.Method;
import dev.heddle.ib.mad.PKeyBlock;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.ib.mad.SlToVlTable;
import dev.heddle.ib.mad.VlArbitrationBlock;
import dev.heddle.ib.sa.LinkRecord;
import dev.heddle.ib.sa.NodeRecord;
import dev.heddle.ib.sa.PKeyTableRecord;
import dev.heddle.ib.sa.PathRecord;
import dev.heddle.ib.sa.PortInfoRecord;
import dev.heddle.ib.sa.Sa;
import dev.heddle.ib.sa.SlToVlRecord;
import dev.heddle.ib.sa.SmInfoRecord;
import dev.heddle.ib.sa.VlArbitrationRecord;
import dev.heddle.manager.sa.SaCounters.RequestOutcome;
import dev.heddle.manager.snapshot.Assessment;
import dev.heddle.manager.snapshot.Snapshot;
import dev.heddle.model.Values;
import dev.heddle.model.fabric.PortQos;
import dev.heddle.plan.RoutingPolicy;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SaServerTest {
    private static final Ask<NodeRecord> NODES = Ask.of(NodeRecord.TYPE, NodeRecord.COMPONENTS);
    private static final Ask<PortInfoRecord> PORTS = Ask.of(PortInfoRecord.TYPE, PortInfoRecord.COMPONENTS);
    private static final Ask<PathRecord> PATHS = Ask.of(PathRecord.TYPE, PathRecord.COMPONENTS);
    private static final Mad CLASS_PORT_INFO = Sa.request(Method.GET, ClassPortInfo.TYPE.zero(), 0);

    private Desk desk = new Desk(Lab.UP);

    private long count(RequestOutcome outcome) {
        return desk.sa.counters().requests(outcome);
    }

    @Test
    void itIsSilentToStrangersToWrongKeysAndWhileNotMaster() {
        desk.deliver(999, CLASS_PORT_INFO);
        desk.deliver(desk.lid("a"), CLASS_PORT_INFO.with(Sa.SM_KEY, Desk.SA_KEY + 1));
        assertThat(desk.run()).isEmpty();
        desk.master = false;
        desk.deliver(desk.lid("a"), CLASS_PORT_INFO);
        assertThat(desk.run()).isEmpty();
        assertThat(Stream.of(
                                RequestOutcome.DROPPED_UNKNOWN_PORT,
                                RequestOutcome.DROPPED_WRONG_KEY,
                                RequestOutcome.DROPPED_NOT_MASTER)
                        .map(this::count))
                .containsOnly(1L);
    }

    @Test
    void whatItCannotReadIsCountedAndRefused() {
        assertThat(desk.ask("a", CLASS_PORT_INFO.with(Mad.CLASS_VERSION, 1)).status())
                .isEqualTo(MadStatus.BAD_VERSION);
        assertThat(desk.ask("a", NODES.by(Method.SET)).status()).isEqualTo(MadStatus.UNSUPPORTED_ATTRIBUTE);
        assertThat(desk.ask("a", Mad.wrap(Arrays.copyOf(NODES.by(Method.GET).toBytes(), 60)))
                        .status())
                .isEqualTo(Sa.INVALID_REQUEST);
        assertThat(count(RequestOutcome.MALFORMED)).isEqualTo(3);
    }

    @Test
    void everyRequestOfRandomContentGetsOneReply() {
        Random random = new Random(1);
        int[] attributes = {
            0x01, 0x03, 0x11, 0x12, 0x13, 0x14, 0x15, 0x17, 0x18, 0x20, 0x30, 0x31, 0x33, 0x35, 0x36, 0x38, 0x3A, 0xF3
        };
        int[] methods = {0x01, 0x02, 0x06, 0x12, 0x13, 0x14, 0x15};
        for (int round = 0; round < 20_000; round++) {
            byte[] bytes = CLASS_PORT_INFO
                    .with(Sa.SM_KEY, random.nextBoolean() ? 0 : Desk.SA_KEY)
                    .with(
                            Sa.COMPONENT_MASK,
                            (random.nextLong() >>> random.nextInt(64)) | (round % 3 == 0 ? 0x130C7 : 0))
                    .toBytes();
            bytes[3] = (byte) methods[random.nextInt(methods.length)];
            bytes[17] = (byte) attributes[random.nextInt(attributes.length)];
            for (int i = 56; i < 256; i++) {
                bytes[i] = (byte) (random.nextBoolean() ? 0 : random.nextInt(random.nextBoolean() ? 8 : 256));
            }
            Mad request = Mad.wrap(bytes);
            desk.ask(
                    "a",
                    round % 2 == 0
                            ? request
                            : request.with(new GidField<>(56), Gid.ZERO).with(new GidField<>(72), desk.gid("a")));
        }
        assertThat(count(RequestOutcome.ANSWERED)).isGreaterThan(1000);
    }

    @Test
    void aPortSeesOnlyItsPartitions() {
        Stream.of("a", "b", "c", "slow", "s1", "s2").forEach(name -> desk.setKeys(name, 0x7FFF));
        assertThat(desk.table("a", NODES))
                .extracting(node -> node.get(NodeRecord.LID))
                .containsExactlyInAnyOrder(desk.lid("a"), desk.lid("manager"));
        assertThat(desk.table(
                        "a",
                        NODES.with(NodeRecord.PORT_GUID, desk.port("b").guid().value())))
                .isEmpty();
        assertThat(desk.table("a", Ask.of(LinkRecord.TYPE, LinkRecord.COMPONENTS)))
                .isEmpty();
        assertThat(desk.table("manager", NODES)).hasSize(7);
    }

    @Test
    void keysAreForTrustedRequestsAndCannotBeGuessedAt() {
        desk.changePort("b", port -> port.withInfo(port.info().with(PortInfo.M_KEY, 77L)));
        assertThat(desk.table("a", PORTS.with(PortInfoRecord.M_KEY, 77L))).isEmpty();
        assertThat(desk.table("a", PORTS.with(PortInfoRecord.M_KEY, 77L).trusted()))
                .hasSize(1);
        Ask<SmInfoRecord> managers = Ask.of(SmInfoRecord.TYPE, SmInfoRecord.COMPONENTS);
        assertThat(Stream.of(managers, managers.trusted())
                        .map(query -> desk.table("a", query).get(0).get(SmInfoRecord.SM_KEY)))
                .containsExactly(0L, 99L);
        Ask<PKeyTableRecord> keys =
                Ask.of(PKeyTableRecord.TYPE, PKeyTableRecord.COMPONENTS).with(PKeyTableRecord.LID, desk.lid("b"));
        assertThat(desk.ask("a", keys.by(Method.GET_TABLE)).status()).isEqualTo(Sa.INVALID_REQUEST);
        assertThat(desk.table("a", keys.trusted())
                        .get(0)
                        .read(8, PKeyBlock.TYPE)
                        .key(0))
                .isEqualTo(PKey.DEFAULT);
    }

    @Test
    void capabilitiesMatchBitByBitOnRequest() {
        Mad exact = PORTS.with(PortInfoRecord.CAPABILITY_MASK, Capability.IS_SM.mask())
                .by(Method.GET);
        assertThat(desk.ask("a", exact).status()).isEqualTo(Sa.NO_RECORDS);
        assertThat(desk.ask("a", exact.with(Mad.MODIFIER, 1 << 31))
                        .attribute(PortInfoRecord.TYPE)
                        .get(PortInfoRecord.LID))
                .isEqualTo(desk.lid("manager"));
    }

    @Test
    void qosTablesAreServedWhereTheyAreKnown() {
        SlToVlTable vls = Values.slToVl(sl -> sl % 2);
        VlArbitrationBlock turns = VlArbitrationBlock.of(List.of(new VlArbitrationBlock.Entry(1, 64)));
        desk.changeNode(
                "s2",
                node -> node.withPort(node.port(2)
                        .orElseThrow()
                        .withQos(new PortQos(List.of(SlToVlTable.TYPE.zero(), vls), Map.of(3, turns)))));
        Lid sw = new Lid(desk.lid("s2"));
        assertThat(desk.table(
                        "a",
                        Ask.of(SlToVlRecord.TYPE, SlToVlRecord.COMPONENTS)
                                .with(SlToVlRecord.LID, sw.value())
                                .with(SlToVlRecord.INPUT_PORT, 1)
                                .with(SlToVlRecord.OUTPUT_PORT, 2)))
                .containsExactly(SlToVlRecord.of(sw, 1, 2, vls));
        assertThat(desk.table(
                        "a",
                        Ask.of(VlArbitrationRecord.TYPE, VlArbitrationRecord.COMPONENTS)
                                .with(VlArbitrationRecord.LID, sw.value())
                                .with(VlArbitrationRecord.PORT, 2)
                                .with(VlArbitrationRecord.BLOCK, 3)))
                .containsExactly(VlArbitrationRecord.of(sw, 2, 3, turns));
    }

    @Test
    void aFloodCostsOnlyItsSender() {
        IntStream.range(0, Inbox.MAX_PER_PORT + 10).forEach(i -> desk.deliver(desk.lid("a"), CLASS_PORT_INFO));
        desk.deliver(desk.lid("b"), CLASS_PORT_INFO);
        assertThat(desk.run().get(1).to().lid().value()).isEqualTo(desk.lid("b"));
        assertThat(count(RequestOutcome.DROPPED_OVERLOAD)).isEqualTo(10);
    }

    @Test
    void aLargeTableGivesWayAndAllPathsOfALargeFabricAreRefused() {
        desk = new Desk(Desk.bringUp(FabricSpec.parse("fattree2:32").topology(), RoutingPolicy.DEFAULT));
        desk.deliver(1, PATHS.with(PathRecord.SLID, 1).by(Method.GET_TABLE));
        desk.deliver(1, PATHS.by(Method.GET_TABLE));
        desk.deliver(1, CLASS_PORT_INFO);
        assertThat(desk.run())
                .extracting(sent -> sent.mad().status(), sent -> sent.mad().length())
                .containsExactly(
                        tuple(Sa.NO_RESOURCES, 256), tuple(MadStatus.OK, 256), tuple(MadStatus.OK, 56 + 64 * 560));

        IntStream.range(0, 20).forEach(i -> desk.deliver(1, NODES.by(Method.GET_TABLE)));
        assertThat(desk.run()).hasSize(Searches.MAX_WAITING_PER_PORT);
    }

    @Test
    void othersAreAnsweredWhileQosTablesAreRead() {
        Mad vls = Ask.of(SlToVlRecord.TYPE, SlToVlRecord.COMPONENTS).by(Method.GET_TABLE);
        desk.deliver(desk.lid("a"), vls);
        desk.sa.step();
        desk.deliver(desk.lid("a"), vls);
        desk.deliver(desk.lid("b"), CLASS_PORT_INFO);

        List<Desk.Sent> sent = desk.run();

        assertThat(sent.stream().filter(each -> each.mad().method().isResponse()))
                .extracting(each -> each.to().lid().value())
                .containsExactly(desk.lid("b"), desk.lid("a"));
        assertThat(count(RequestOutcome.DROPPED_OVERLOAD)).isOne();
    }

    @Test
    void aNewMasterIsSilentUntilItHasRoutedTheFabric() {
        int host = desk.lid("a");
        desk.master = false;
        desk.run();
        desk.snapshot = new Snapshot(1, desk.now, Lab.UP.fabric(), Lab.UP.layout(), null, Assessment.NONE);
        desk.master = true;

        desk.deliver(host, CLASS_PORT_INFO);

        assertThat(desk.run()).isEmpty();
    }

    @Test
    void classPortInfoHasTheCapabilitiesThatTheManualStates() {
        ClassPortInfo info = desk.ask("a", CLASS_PORT_INFO).attribute(ClassPortInfo.TYPE);

        assertThat(Stream.of(ClassPortInfo.CAPABILITY_MASK, ClassPortInfo.CAPABILITY_MASK_2)
                        .map(info::get))
                .containsExactly(0x2700, 0x2B4E8);
    }

    @Test
    void aReplyThatTheKernelRefusesHoldsUpNoOther() {
        desk.refusedLid = desk.lid("a");
        desk.deliver(desk.lid("a"), NODES.by(Method.GET_TABLE));
        desk.deliver(desk.lid("b"), NODES.by(Method.GET_TABLE));

        assertThat(desk.run()).map(sent -> sent.to().lid().value()).containsExactly(desk.lid("b"));
    }
}
