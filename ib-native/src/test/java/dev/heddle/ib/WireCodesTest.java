package dev.heddle.ib;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.ib.mad.AttributeType;
import dev.heddle.ib.mad.Capability;
import dev.heddle.ib.mad.ClassPortInfo;
import dev.heddle.ib.mad.Hex;
import dev.heddle.ib.mad.LftBlock;
import dev.heddle.ib.mad.MadStatus;
import dev.heddle.ib.mad.MftBlock;
import dev.heddle.ib.mad.MlnxExtendedPortInfo;
import dev.heddle.ib.mad.NodeDescription;
import dev.heddle.ib.mad.NodeInfo;
import dev.heddle.ib.mad.Notice;
import dev.heddle.ib.mad.PKeyBlock;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.ib.mad.SlToVlTable;
import dev.heddle.ib.mad.SmControl;
import dev.heddle.ib.mad.SmInfo;
import dev.heddle.ib.mad.SmState;
import dev.heddle.ib.mad.SwitchInfo;
import dev.heddle.ib.mad.VlArbitrationBlock;
import dev.heddle.ib.perf.NarrowCounters;
import dev.heddle.ib.perf.PerfCapabilities;
import dev.heddle.ib.perf.PortCounter;
import dev.heddle.ib.perf.WideCounters;
import dev.heddle.ib.sa.Sa;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The numbers of rdma-core's and OpenSM's headers. The simulator takes them from the same constants as the manager, so
 * it would not notice a wrong one.
 */
class WireCodesTest {
    @Test
    void attributes() {
        assertThat(Stream.<AttributeType<?>>of(
                                Notice.TYPE,
                                NodeDescription.TYPE,
                                NodeInfo.TYPE,
                                SwitchInfo.TYPE,
                                PortInfo.TYPE,
                                PKeyBlock.TYPE,
                                SlToVlTable.TYPE,
                                VlArbitrationBlock.TYPE,
                                LftBlock.TYPE,
                                MftBlock.TYPE,
                                SmInfo.TYPE,
                                MlnxExtendedPortInfo.TYPE)
                        .map(AttributeType::id))
                .containsExactly(0x02, 0x10, 0x11, 0x12, 0x15, 0x16, 0x17, 0x18, 0x19, 0x1B, 0x20, 0xFF90);
        assertThat(Stream.<AttributeType<?>>of(ClassPortInfo.TYPE, NarrowCounters.TYPE, WideCounters.TYPE)
                        .map(AttributeType::id))
                .containsExactly(0x01, 0x12, 0x1D);
    }

    @ParameterizedTest
    @CsvSource({
        "IS_SM, 0x2, 0",
        "SL_MAPPING, 0x40, 0",
        "SM_DISABLED, 0x400, 0",
        "EXTENDED_SPEEDS, 0x4000, 0",
        "CAPABILITY_MASK_2, 0x8000, 0",
        "CLIENT_REREGISTRATION, 0x02000000, 0",
        "MULTICAST_FDB_TOP, 0x40000000, 0",
        "WIDTH_2X, 0, 0x10",
        "SPEED_HDR, 0, 0x20",
        "SPEED_NDR, 0, 0x400",
        "EXTENDED_SPEEDS_2, 0, 0x800"
    })
    void capabilities(Capability capability, int mask, int mask2) {
        assertThat(capability).returns(mask, Capability::mask).returns(mask2, Capability::mask2);
    }

    @ParameterizedTest
    @CsvSource({"1, 0, SDR", "2, 0, DDR", "4, 0, QDR", "4, 1, FDR", "4, 2, EDR", "4, 4, HDR", "0, 8, NDR"})
    void speeds(int basic, int extended, LinkSpeed speed) {
        PortInfo port = PortInfo.TYPE
                .zero()
                .with(Capability.EXTENDED_SPEEDS)
                .with(PortInfo.LINK_SPEED_ACTIVE, basic)
                .with(PortInfo.LINK_SPEED_EXT_ACTIVE, extended);

        assertThat(port.speed(port)).isEqualTo(speed);
    }

    @Test
    void widthsMtusAndRates() {
        assertThat(IntStream.of(1, 2, 4, 8, 16)
                        .map(code -> PortInfo.TYPE
                                .zero()
                                .with(PortInfo.LINK_WIDTH_ACTIVE, code)
                                .width()
                                .lanes()))
                .containsExactly(1, 4, 8, 12, 2);
        assertThat(IntStream.rangeClosed(1, 5)
                        .map(code -> Mtu.ofCode(code).orElseThrow().bytes()))
                .containsExactly(256, 512, 1024, 2048, 4096);
        assertThat(IntStream.rangeClosed(2, 25)
                        .mapToDouble(code -> Rate.ofCode(code).orElseThrow().gbps())
                        .toArray())
                .containsExactly(
                        2.5, 10, 30, 5, 20, 40, 60, 80, 120, 14, 56, 112, 168, 25, 100, 200, 300, 28, 50, 400, 600, 800,
                        1200, 1600);
    }

    @Test
    void statuses() {
        assertThat(Stream.of(
                                MadStatus.BUSY,
                                MadStatus.REDIRECT,
                                MadStatus.BAD_VERSION,
                                MadStatus.UNSUPPORTED_ATTRIBUTE,
                                MadStatus.INVALID_VALUE)
                        .map(MadStatus::code))
                .containsExactly(1, 2, 4, 0xC, 0x1C);
        assertThat(Stream.of(
                                Sa.NO_RESOURCES,
                                Sa.INVALID_REQUEST,
                                Sa.NO_RECORDS,
                                Sa.TOO_MANY_RECORDS,
                                Sa.INVALID_GID,
                                Sa.INSUFFICIENT_COMPONENTS,
                                Sa.DENIED)
                        .map(MadStatus::code))
                .containsExactly(0x100, 0x200, 0x300, 0x400, 0x500, 0x600, 0x700);
    }

    @Test
    void managersStatesAndControls() {
        assertThat(Stream.of(SmState.NOT_ACTIVE, SmState.DISCOVERING, SmState.STANDBY, SmState.MASTER)
                        .map(SmState::code))
                .containsExactly(0, 1, 2, 3);
        assertThat(Stream.of(
                                SmControl.HANDOVER,
                                SmControl.ACKNOWLEDGE,
                                SmControl.DISABLE,
                                SmControl.STANDBY,
                                SmControl.DISCOVER)
                        .map(SmControl::modifier))
                .containsExactly(1, 2, 3, 4, 5);
    }

    @Test
    void theChangeFlagsOfTrap144AndThePortOfALinkError() {
        Notice blank = Notice.TYPE.zero();

        assertThat(blank.with(Notice.OTHER_LOCAL_CHANGES, true).with(Notice.SM_PRIORITY_CHANGED, true))
                .isEqualTo(Hex.decode(Notice.TYPE, "00".repeat(15) + "01 00000000 0008"));
        assertThat(blank.with(Notice.NODE_DESCRIPTION_CHANGED, true))
                .isEqualTo(Hex.decode(Notice.TYPE, "00".repeat(20) + "0001"));
        assertThat(blank.with(Notice.LID, 0x102).with(Notice.PORT, 7))
                .isEqualTo(Hex.decode(Notice.TYPE, "00".repeat(12) + "0102 07"));
    }

    @Test
    void optimizedVlMappingIsTheLowestBitOfItsByte() {
        assertThat(Stream.of("01", "02")
                        .map(flags -> Hex.decode(SwitchInfo.TYPE, "00".repeat(11) + flags)
                                .isSet(SwitchInfo.OPTIMIZED_SL_TO_VL_MAPPING)))
                .containsExactly(true, false);
    }

    @Test
    void portXmitWaitHasItsOwnCapability() {
        assertThat(new PerfCapabilities(0x1000, 0).hasNarrow(PortCounter.TRANSMIT_WAIT))
                .isTrue();
        assertThat(new PerfCapabilities(0xFFF, 0).hasNarrow(PortCounter.TRANSMIT_WAIT))
                .isFalse();
    }
}
