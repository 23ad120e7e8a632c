package dev.heddle.manager.sa;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.ib.Gid;
import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.ib.mad.LftBlock;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.MadStatus;
import dev.heddle.ib.mad.MftBlock;
import dev.heddle.ib.mad.SlToVlTable;
import dev.heddle.ib.port.Address;
import dev.heddle.ib.port.Delivery;
import dev.heddle.ib.port.MadPort;
import dev.heddle.ib.port.Role;
import dev.heddle.ib.sa.LftRecord;
import dev.heddle.ib.sa.LinkRecord;
import dev.heddle.ib.sa.MftRecord;
import dev.heddle.ib.sa.NodeRecord;
import dev.heddle.ib.sa.PathRecord;
import dev.heddle.ib.sa.Sa;
import dev.heddle.ib.sa.SlToVlRecord;
import dev.heddle.ib.sa.VlArbitrationRecord;
import dev.heddle.manager.subnet.Bench;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.model.Values;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.PortId;
import dev.heddle.sim.Audit;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The requests that Linux sends, as bytes, from a host of the strict simulator to a running manager. */
class HostRequestsTest {
    private static final String BROADCAST = "ff12401bffff0000 00000000ffffffff";
    private static final String ALL_NODES = "ff12601bffff0000 0000000000000001";
    private static final String NO_GID = "0".repeat(32);

    private final Bench bench = new Bench("fattree2:8");
    private final Subnet subnet = bench.bringUp();
    private final PortId host = bench.hosts().get(5);
    private final PortId peer = bench.hosts().get(30);
    private final MadPort port = bench.sim.open(host, Role.OBSERVER);
    private int transactions;

    private Guid guid(PortId id) {
        return bench.sim.topology().port(id).orElseThrow().guid();
    }

    private String gid(PortId id) {
        return "fe80000000000000" + guid(id).digits();
    }

    private String lid(PortId id) {
        return "%04x".formatted(bench.sim.portInfo(id).lid().value());
    }

    private static byte[] bytes(int length, String digits) {
        return Arrays.copyOf(HexFormat.of().parseHex(digits.replaceAll("\\s", "")), length);
    }

    private Mad ask(int method, int attribute, long mask, String content) {
        String header =
                "010302%02x 00000000 00000000%08x %04x0000 00000000".formatted(method, ++transactions, attribute)
                        + "00".repeat(24)
                        + "%016x".formatted(mask);
        port.send(Address.gsi(bench.sim.portInfo(host).masterSmLid(), 0), bytes(256, header + content), 1000, 0);
        Delivery reply = port.receive(TimeUnit.SECONDS.toNanos(2));
        assertThat(reply.status()).as("a reply").isZero();
        assertThat(bench.sim.refusals()).isEmpty();
        return Mad.wrap(reply.mad());
    }

    private static void assertReply(Mad reply, int method, String content) {
        assertThat(reply.status()).isEqualTo(MadStatus.OK);
        assertThat(reply.get(Mad.METHOD)).isEqualTo(method);
        assertThat(reply.get(Sa.RMPP_HEADER)).containsOnly(0);
        assertThat(HexFormat.of().formatHex(reply.toBytes(), 56, 256))
                .isEqualTo(HexFormat.of().formatHex(bytes(200, content)));
    }

    private String member(String mgid, String rest) {
        return mgid + gid(host) + rest;
    }

    @Test
    void classPortInfoOffersMulticastAndSendOnlyFullMembers() {
        ByteBuffer info = ByteBuffer.wrap(ask(0x01, 0x01, 0, "").toBytes());
        assertThat(info.getShort(56)).isEqualTo((short) 0x0102);
        assertThat(info.getShort(58) & 0x2200).isEqualTo(0x2200);
        assertThat(info.getInt(60) >>> 5 & 1 << 12).isNotZero();
    }

    @Test
    void theBroadcastJoinGetsTheWholeGroupEveryTime() {
        for (int time = 0; time < 2; time++) {
            assertReply(
                    ask(0x02, 0x38, 0x10083, member(BROADCAST, "00000000 0000 00 00 ffff 00 00 00000000 01")),
                    0x81,
                    member(BROADCAST, "00000b1b c000 84 00 ffff 83 92 00000000 21"));
        }
    }

    @Test
    void otherIpoibJoinsCreateTheirGroupAndLeavesEndIt() {
        String terms = "00000b1b 0000 84 00 ffff 83 00 00000000 ";
        String group = "00000b1b c001 84 00 ffff 83 92 00000000 ";
        assertReply(ask(0x02, 0x38, 0x173F7, member(ALL_NODES, terms + "08")), 0x81, member(ALL_NODES, group + "28"));
        assertReply(ask(0x02, 0x38, 0x173F7, member(ALL_NODES, terms + "01")), 0x81, member(ALL_NODES, group + "29"));
        assertReply(ask(0x15, 0x38, 0x10003, member(ALL_NODES, terms + "08")), 0x95, member(ALL_NODES, group + "21"));
        assertThat(ask(0x15, 0x38, 0x10003, member(ALL_NODES, terms + "09"))
                        .status()
                        .code())
                .isEqualTo(0x0200);
        assertReply(ask(0x15, 0x38, 0x10003, member(ALL_NODES, terms + "01")), 0x95, member(ALL_NODES, group + "20"));
        assertThat(subnet.membership().groups().all()).hasSize(1);
    }

    @Test
    void anOldKernelsSendOnlyJoinCannotCreateAGroup() {
        assertThat(ask(0x02, 0x38, 0x10083, member(ALL_NODES, "00000000 0000 00 00 ffff 00 00 00000000 01"))
                        .status()
                        .code())
                .isEqualTo(0x0600);
    }

    @Test
    void anRdmaCmJoinGetsAnMgidAndWhatItsLinkCarries() {
        assertReply(
                ask(0x02, 0x38, 0x130C7, member(NO_GID, "01234567 0000 00 00 ffff 00 00 00000000 01")),
                0x81,
                member("ff12a01bffff0000 0000000000000001", "01234567 c001 85 00 ffff 90 92 00000000 21"));
    }

    @ParameterizedTest
    @CsvSource({
        "0x340C, 0000000000000000, 00 01 ffff 0000", // IPoIB
        "0x780F, 0000000001061144, 00 81 ffff 0280", // rdma_cm over IPv4, with a type of service
        "0x3C0F, 0000000001061144, 28 81 ffff 0000", // rdma_cm over IPv6, with a traffic class
        "0x000C, 0000000000000000, 00 00 0000 0000" // libibmad
    })
    void aPathIsReversibleHasNoHopLimitAndALongLife(long mask, String service, String terms) {
        String ends = service + gid(peer) + gid(host);
        assertReply(
                ask(0x01, 0x35, mask, ends + "0000 0000 00000000" + terms),
                0x81,
                ends + lid(peer) + lid(host) + "00000000 00 80 ffff 0000 85 90 92");
    }

    @Test
    void anUnknownGidHasNoPath() {
        assertThat(ask(0x01, 0x35, 0xC, "0".repeat(16) + "fe80000000000000 00000000deadbeef" + gid(host))
                        .status()
                        .code())
                .isEqualTo(0x0300);
    }

    @Test
    void tablesArriveWhole() {
        Mad nodes = ask(0x12, 0x11, 0, "");
        List<Guid> ports =
                bench.sim.topology().endPorts().stream().map(EndPort::guid).toList();
        assertThat(nodes.length()).isEqualTo(56 + 112 * ports.size());
        assertThat(Sa.records(nodes, NodeRecord.TYPE))
                .extracting(node -> node.info().portGuid())
                .containsExactlyInAnyOrderElementsOf(ports);
        assertThat(Sa.records(ask(0x12, 0x35, 0, ""), PathRecord.TYPE))
                .hasSize(ports.size() * ports.size())
                .doesNotHaveDuplicates();
        assertThat(Sa.records(ask(0x12, 0x20, 0, ""), LinkRecord.TYPE))
                .hasSize(2 * bench.sim.topology().links().size());
        assertThat(ask(0x12, 0x31, 0, "")).returns(56, Mad::length).returns(MadStatus.OK, Mad::status);
    }

    @Test
    void forwardingRecordsShowWhatTheSwitchesHold() {
        ask(0x02, 0x38, 0x10083, member(BROADCAST, "00000000 0000 00 00 ffff 00 00 00000000 01"));
        bench.settle();
        PortId uplink = bench.sim.topology().peerOf(host);
        String leaf = lid(new PortId(uplink.node(), 0));
        LftRecord linear = ask(0x01, 0x15, 3, leaf + "0000").attribute(LftRecord.TYPE);
        assertThat(IntStream.range(1, 45).map(linear.read(8, LftBlock.TYPE)::port))
                .containsExactlyElementsOf(IntStream.range(1, 45)
                        .mapToObj(lid -> bench.sim.route(uplink.node(), new Lid(lid)))
                        .toList());
        assertThat(ask(0x01, 0x17, 0xB, leaf + "0000")
                        .attribute(MftRecord.TYPE)
                        .read(8, MftBlock.TYPE)
                        .portMask(0))
                .isEqualTo(1 << uplink.number());
    }

    @Test
    void qosTablesThatNoSweepNeededAreReadFromThePort() {
        PortId uplink = bench.sim.topology().peerOf(host);
        Lid leaf = bench.sim.portInfo(new PortId(uplink.node(), 0)).lid();
        SlToVlTable odd = Values.slToVl(sl -> sl == 9 ? SlToVlTable.DROP : 0);
        port.send(
                Address.smp(leaf),
                Values.lidRoutedSet(odd, SlToVlTable.modifier(2, 3)).toBytes(),
                1000,
                0);
        assertThat(Mad.wrap(port.receive(TimeUnit.SECONDS.toNanos(2)).mad()).status())
                .isEqualTo(MadStatus.OK);

        String lid = "%04x".formatted(leaf.value());
        assertThat(Sa.records(ask(0x12, 0x13, 5, lid + "00 03"), SlToVlRecord.TYPE))
                .hasSize(9)
                .containsOnlyOnce(SlToVlRecord.of(leaf, 2, 3, odd));
        assertThat(Sa.records(ask(0x12, 0x36, 1, lid(peer)), VlArbitrationRecord.TYPE))
                .extracting(found -> found.get(VlArbitrationRecord.BLOCK))
                .containsExactly(1, 2, 3, 4);
        assertThat(Sa.records(ask(0x12, 0x36, 1, lid), VlArbitrationRecord.TYPE))
                .hasSize(9 * 4);
    }

    @Test
    void aFloodedPacketReachesEachMemberOnceAsHostsComeAndGo() {
        Gid mgid = Gid.parse("ff12:401b:ffff::42");
        bench.sim.hosts().start();
        bench.await(subnet, () -> bench.sim.hosts().unsettled().isEmpty());
        List<PortId> members = List.of(host, peer, bench.hosts().get(17));
        members.forEach(member -> bench.sim.hosts().join(member, mgid, false));
        bench.settle();
        Lid mlid = subnet.membership().groups().find(mgid).orElseThrow().mlid();
        assertThat(Audit.of(bench.sim).flood(host, mlid)).isEqualTo(Map.of(guid(peer), 1, guid(members.get(2)), 1));
        assertThat(Audit.of(bench.sim).flood(host, new Lid(0xC000)))
                .hasSize(bench.hosts().size() - 1)
                .allSatisfy((member, copies) -> assertThat(copies).isOne());

        bench.sim.hosts().leave(peer, mgid);
        bench.sim.controls().reboot(members.get(2).node());
        bench.sim.runFor(Duration.ofSeconds(5));
        assertThat(Audit.of(bench.sim).flood(host, mlid)).isEqualTo(Map.of(guid(members.get(2)), 1));
        assertThat(Audit.of(bench.sim).withGroups(Audit.joinedGroups(bench.sim)).defects())
                .isEmpty();
        assertThat(bench.sim.refusals()).isEmpty();
    }
}
