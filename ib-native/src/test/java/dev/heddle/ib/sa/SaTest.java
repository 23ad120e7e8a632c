package dev.heddle.ib.sa;

import static dev.heddle.ib.mad.Hex.assertLayout;
import static dev.heddle.ib.mad.Hex.decode;
import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.ib.Lid;
import dev.heddle.ib.PKey;
import dev.heddle.ib.mad.Hex;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.Method;
import dev.heddle.ib.mad.MftBlock;
import dev.heddle.ib.mad.PKeyBlock;
import dev.heddle.ib.mad.SlToVlTable;
import dev.heddle.ib.mad.VlArbitrationBlock;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Layouts and mask bits follow the structures and constants of OpenSM's public header, ib_types.h. */
class SaTest {
    @Test
    void pathRecord() {
        PathRecord fixed = decode(PathRecord.TYPE, """
                0000000001061144 fe800000000000000002c90300000021 fe800000000000000002c90300000011
                0009 0001 8abcde40 28 81 8001 1235 84 90 52 07""");
        assertLayout(
                fixed,
                Map.ofEntries(
                        entry(PathRecord.SERVICE_ID, 0x1061144L),
                        entry(PathRecord.DGID, "fe80::2:c903:0:21"),
                        entry(PathRecord.SGID, "fe80::2:c903:0:11"),
                        entry(PathRecord.DLID, 9),
                        entry(PathRecord.SLID, 1),
                        entry(PathRecord.RAW_TRAFFIC, 1),
                        entry(PathRecord.FLOW_LABEL, 0xABCDE),
                        entry(PathRecord.HOP_LIMIT, 0x40),
                        entry(PathRecord.TRAFFIC_CLASS, 0x28),
                        entry(PathRecord.REVERSIBLE, 1),
                        entry(PathRecord.NUMB_PATH, 1),
                        entry(PathRecord.P_KEY, 0x8001),
                        entry(PathRecord.QOS_CLASS, 0x123),
                        entry(PathRecord.SL, 5),
                        entry(PathRecord.MTU_SELECTOR, 2),
                        entry(PathRecord.MTU, 4),
                        entry(PathRecord.RATE_SELECTOR, 2),
                        entry(PathRecord.RATE, 16),
                        entry(PathRecord.PACKET_LIFE_SELECTOR, 1),
                        entry(PathRecord.PACKET_LIFE, 18),
                        entry(PathRecord.PREFERENCE, 7)));
    }

    @Test
    void informInfo() {
        InformInfo fixed = decode(
                InformInfo.TYPE, "fe800000000000000002c90300000021 0001 0009 0000 01 01 0003 0040 00000112 00 000004");
        assertLayout(
                fixed,
                Map.ofEntries(
                        entry(InformInfo.GID, "fe80::2:c903:0:21"),
                        entry(InformInfo.LID_RANGE_BEGIN, 1),
                        entry(InformInfo.LID_RANGE_END, 9),
                        entry(InformInfo.IS_GENERIC, 1),
                        entry(InformInfo.SUBSCRIBE, 1),
                        entry(InformInfo.NOTICE_TYPE, 3),
                        entry(InformInfo.TRAP_NUMBER, 64),
                        entry(InformInfo.QUEUE_PAIR, 1),
                        entry(InformInfo.RESP_TIME_VALUE, 18),
                        entry(InformInfo.PRODUCER_TYPE, 4)));
    }

    @Test
    void recordsPutTheirKeysInFront() {
        Lid lid = new Lid(0x102);
        assertThat(LinkRecord.of(lid, 3, new Lid(5), 4)).isEqualTo(decode(LinkRecord.TYPE, "0102 03 04 0005"));
        assertThat(MftRecord.of(lid, 2, 0x101, MftBlock.of(i -> i == 0 ? 6 : 0)))
                .isEqualTo(decode(MftRecord.TYPE, "0102 2101 00000000 0006"));
        assertThat(PKeyTableRecord.of(lid, 7, 1, PKeyBlock.of(List.of(PKey.DEFAULT), 0)))
                .isEqualTo(decode(PKeyTableRecord.TYPE, "0102 0001 07 000000 ffff"));
        assertThat(SlToVlRecord.of(lid, 3, 4, decode(SlToVlTable.TYPE, "0123456789abcdef")))
                .isEqualTo(decode(SlToVlRecord.TYPE, "0102 03 04 00000000 0123456789abcdef"));
        assertThat(VlArbitrationRecord.of(lid, 7, 3, VlArbitrationBlock.TYPE.zero()))
                .isEqualTo(decode(VlArbitrationRecord.TYPE, "0102 07 03"));
    }

    @Test
    void fieldsHaveTheMaskBitsThatLinuxSends() {
        assertThat(PathRecord.COMPONENTS.mask(List.of(
                        PathRecord.SERVICE_ID,
                        PathRecord.DGID,
                        PathRecord.SGID,
                        PathRecord.REVERSIBLE,
                        PathRecord.NUMB_PATH,
                        PathRecord.P_KEY,
                        PathRecord.QOS_CLASS)))
                .isEqualTo(0x780F);
        assertThat(McMemberRecord.COMPONENTS.mask(List.of(
                        McMemberRecord.MGID, McMemberRecord.PORT_GID, McMemberRecord.P_KEY, McMemberRecord.JOIN_STATE)))
                .isEqualTo(0x10083);
        assertThat(NodeRecord.COMPONENTS.mask(NodeRecord.PORT_GUID)).isEqualTo(1L << 8);
        assertThat(PortInfoRecord.COMPONENTS.mask(PortInfoRecord.CAPABILITY_MASK))
                .isEqualTo(1L << 7);
        assertThat(PortInfoRecord.COMPONENTS.mask(PortInfoRecord.CAPABILITY_MASK_2))
                .isEqualTo(1L << 53);
        assertThat(ServiceRecord.COMPONENTS.mask(ServiceRecord.DATA)).isEqualTo((1L << 37) - (1L << 7));
        assertThat(MftRecord.COMPONENTS.mask(MftRecord.BLOCK)).isEqualTo(1L << 3);
        assertThat(MultiPathRecord.COMPONENTS.mask(MultiPathRecord.DGID_COUNT)).isEqualTo(1L << 20);
        assertThat(MultiPathRecord.asPathMask(1L << 7 | 1L << 11))
                .isEqualTo(PathRecord.COMPONENTS.mask(List.of(PathRecord.P_KEY, PathRecord.MTU)));
    }

    @Test
    void onlyMaskedComponentsAreCompared() {
        LinkRecord link = LinkRecord.of(new Lid(1), 2, new Lid(3), 4);
        LinkRecord query = link.with(LinkRecord.TO_PORT, 9);
        assertThat(LinkRecord.COMPONENTS.match(0xFFFF_FFFBL, query, link)).isTrue();
        assertThat(LinkRecord.COMPONENTS.match(0x4, query, link)).isFalse();
    }

    @Test
    void aTableHasExactlyItsRecordsAndTheActiveFlag() {
        Mad request = Sa.request(Method.GET_TABLE, LinkRecord.TYPE.zero(), 1)
                .with(Sa.SM_KEY, 1L)
                .with(Mad.TRANSACTION_ID, 7L);
        List<LinkRecord> links =
                List.of(LinkRecord.of(new Lid(1), 2, new Lid(3), 4), LinkRecord.of(new Lid(3), 4, new Lid(1), 2));
        Mad table = Sa.table(request, LinkRecord.TYPE, links);
        assertThat(table.toBytes()).isEqualTo(Hex.bytes(72, """
                01 03 02 92 0000 0000 0000000000000007 0020 0000 00000000
                01 01 01 00 00000000 00000000 0000000000000000 0001 0000 0000000000000001
                0001020400030000 0003040200010000"""));
        assertThat(Sa.records(table, LinkRecord.TYPE)).isEqualTo(links);
        assertThat(Sa.table(request, LinkRecord.TYPE, List.of()))
                .returns(56, Mad::length)
                .returns(0, mad -> mad.get(Sa.ATTRIBUTE_OFFSET))
                .returns(1, mad -> mad.get(Sa.RMPP_ACTIVE));
    }

    @Test
    void aSingleReplyHasNoRmppHeaderAndNoKey() {
        Mad request = Sa.request(Method.SET, McMemberRecord.TYPE.zero(), 0)
                .with(Sa.SM_KEY, 1L)
                .with(Sa.RMPP_ACTIVE, true);
        assertThat(Sa.refusal(request, Sa.INVALID_REQUEST).toBytes())
                .isEqualTo(Hex.bytes(256, "01 03 02 81 0200 0000 0000000000000000 0038"));
    }

    @Test
    void stridesAreRoundedUpToEightBytes() {
        assertThat(Stream.of(NodeRecord.TYPE, PathRecord.TYPE, McMemberRecord.TYPE, SmInfoRecord.TYPE)
                        .map(Sa::stride))
                .containsExactly(112, 64, 56, 32);
    }
}
