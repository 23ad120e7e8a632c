package dev.heddle.ib.mad;

import static dev.heddle.ib.mad.Hex.decode;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.ib.LinkSpeed;
import dev.heddle.ib.LinkWidth;
import dev.heddle.ib.Mtu;
import dev.heddle.ib.PKey;
import dev.heddle.ib.Rate;
import dev.heddle.ib.transport.Request;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class AttributeTest {
    /** Captured from ibsim: a switch's external 4x EDR port, whose capabilities are on port 0. */
    private static final PortInfo SWITCH_PORT = decode(PortInfo.TYPE, """
            0000000000000000 0000000000000000 0000000000000000 0000000001031f02
            7252004740400008 0804e04000000000 0000000000000000 0000000000002703""");

    @Test
    void aCapturedPortReadsAsSmpqueryShowsIt() {
        PortInfo port0 = PortInfo.TYPE.zero().with(Capability.EXTENDED_SPEEDS);
        assertThat(SWITCH_PORT)
                .returns(PortState.INIT, PortInfo::state)
                .returns(PhysicalState.LINK_UP, PortInfo::physicalState)
                .returns(LinkWidth.X4, PortInfo::width)
                .returns(LinkWidth.X12, PortInfo::widestSupported)
                .returns(Mtu.BYTES_2048, PortInfo::mtuCap)
                .returns(8, PortInfo::vlCap)
                .returns(LinkSpeed.EDR, info -> info.speed(port0))
                .returns(LinkSpeed.HDR, info -> info.fastestSupported(port0))
                .returns(Rate.GBPS_100, info -> Rate.of(info.width(), info.speed(port0)));
    }

    @Test
    void extendedSpeedsCountOnlyWithTheirCapability() {
        PortInfo xdr = SWITCH_PORT.withSpeed(LinkSpeed.XDR);
        PortInfo first = PortInfo.TYPE.zero().with(Capability.EXTENDED_SPEEDS);
        assertThat(xdr.toBytes()[56]).isEqualTo((byte) 0x20);
        assertThat(xdr.speed(PortInfo.TYPE.zero())).isEqualTo(LinkSpeed.QDR);
        assertThat(xdr.speed(first.with(PortInfo.CAPABILITY_MASK_2, 0x800))).isEqualTo(LinkSpeed.NDR);
        assertThat(xdr.speed(first.with(Capability.EXTENDED_SPEEDS_2))).isEqualTo(LinkSpeed.XDR);
    }

    @ParameterizedTest
    @EnumSource
    void everySpeedReadsBack(LinkSpeed speed) {
        PortInfo port = SWITCH_PORT
                .with(Capability.EXTENDED_SPEEDS)
                .with(Capability.EXTENDED_SPEEDS_2)
                .withSpeed(speed);

        assertThat(port.speed(port)).isEqualTo(speed == LinkSpeed.FDR10 ? LinkSpeed.QDR : speed);
    }

    @ParameterizedTest
    @CsvSource({
        "0x2c9, 0x1003, true",
        "0x2c9, 0xc738, true",
        "0x2c9, 0x673c, false",
        "0x2c9, 0xbd36, false",
        "0x1175, 0x1003, false"
    })
    void onlyDevicesThatKnowFdr10AreAskedForIt(int vendor, int device, boolean asked) {
        NodeInfo node = NodeInfo.TYPE.zero().with(NodeInfo.VENDOR_ID, vendor).with(NodeInfo.DEVICE_ID, device);
        assertThat(MlnxExtendedPortInfo.isOfferedBy(node)).isEqualTo(asked);
    }

    @Test
    void aSetKeepsUnknownBitsAndAsksForNoChangeOfState() {
        byte[] ones = new byte[64];
        Arrays.fill(ones, (byte) 0xFF);
        byte[] written =
                PortInfo.TYPE.decode(ones, 0).forSet().with(PortInfo.LMC, 0).toBytes();
        ones[32] = (byte) 0xF0;
        ones[33] = 0x0F;
        ones[34] = (byte) 0xF8;
        ones[51] = 0x7F;
        assertThat(written).isEqualTo(ones);
    }

    @Test
    void aValueThatDoesNotFitIsRefused() {
        assertThatIllegalArgumentException().isThrownBy(() -> SWITCH_PORT.with(PortInfo.LMC, 8));
        assertThatIllegalArgumentException().isThrownBy(() -> SWITCH_PORT.with(PortInfo.LID, -1));
    }

    @ParameterizedTest
    @CsvSource({"1, 1", "2, 2", "4, 3", "8, 4", "15, 5"})
    void vlCountsHaveCodes(int count, int code) {
        assertThat(PortInfo.vlCode(count)).isEqualTo(code);
        assertThat(PortInfo.vlCount(code)).isEqualTo(count);
    }

    @Test
    void tablesAreBigEndianArrays() {
        assertThat(PKeyBlock.of(List.of(PKey.DEFAULT, new PKey(0x12)), 0))
                .isEqualTo(decode(PKeyBlock.TYPE, "ffff 0012"));
        assertThat(decode(PKeyBlock.TYPE, "ffff 0012").key(1)).isEqualTo(new PKey(0x12));
        assertThat(decode(SlToVlTable.TYPE, "0f20").vl(1)).isEqualTo(SlToVlTable.DROP);
        assertThat(decode(VlArbitrationBlock.TYPE, "0004 f1c0").entry(1))
                .isEqualTo(new VlArbitrationBlock.Entry(1, 192));
        assertThat(VlArbitrationBlock.of(List.of(new VlArbitrationBlock.Entry(1, 192))))
                .isEqualTo(decode(VlArbitrationBlock.TYPE, "01c0"));
        assertThat(MftBlock.of(index -> index == 1 ? 0x8002 : 0)).isEqualTo(decode(MftBlock.TYPE, "0000 8002"));
        assertThat(decode(GuidInfo.TYPE, "0000000000000000 0002c90300000011").get(GuidInfo.GUID.element(1)))
                .isEqualTo(Guid.parse("2c90300000011").value());
    }

    @Test
    void aLinearBlockHasNoRoutesBeyondItsTable() {
        byte[] table = new byte[66];
        table[65] = (byte) 200;
        assertThat(LftBlock.of(table, 1)).isEqualTo(decode(LftBlock.TYPE, "00c8" + "ff".repeat(62)));
        assertThat(LftBlock.of(table, 1).port(1)).isEqualTo(200);
        assertThat(LftBlock.of(table, 2).port(0)).isEqualTo(LftBlock.NO_ROUTE);
    }

    @Test
    void modifiersPackTheirParts() {
        assertThat(MftBlock.modifier(2, MftBlock.blockOf(new Lid(0xC040)))).isEqualTo(0x2000_0002);
        assertThat(PKeyBlock.modifier(17, 1)).isEqualTo(0x11_0001);
        assertThat(SlToVlTable.modifier(3, 4)).isEqualTo(0x304);
        assertThat(VlArbitrationBlock.modifier(17, 3)).isEqualTo(0x3_0011);
        assertThat(PortInfo.modifier(5, true)).isEqualTo(0x8000_0005);
    }

    @Test
    void aDescriptionEndsAtAZeroOrFillsItsField() {
        assertThat(decode(NodeDescription.TYPE, "6c65616630 00 41").text()).isEqualTo("leaf0");
        assertThat(NodeDescription.of("x".repeat(70)).text()).hasSize(64);
    }

    @Test
    void keysAreNotPrinted() {
        long key = 0x5EC2E75EC2E7L;
        List<Object> holders = List.of(
                SWITCH_PORT.with(PortInfo.M_KEY, key),
                SmInfo.of(Guid.ZERO, key, 0, 0, SmState.MASTER),
                Notice.of(Trap.BAD_M_KEY, 1, new Lid(1)).with(Notice.M_KEY, key),
                Request.get(DirectedPath.LOCAL, NodeInfo.TYPE, 0).withMKey(key));
        assertThat(holders.toString()).doesNotContain("5ec2e7");
    }
}
