package dev.heddle.ib;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.Comparator;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ValuesTest {
    @ParameterizedTest
    @ValueSource(strings = {"0x0002c90300000011", "0X2C90300000011", "2c90300000011"})
    void guidsAreReadInAnySpelling(String text) {
        assertThat(Guid.parse(text)).hasToString("0x0002c90300000011");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "0x", "-1", "+1", "0x10002c90300000011", "node1"})
    void otherTextIsNoGuid(String text) {
        assertThatIllegalArgumentException().isThrownBy(() -> Guid.parse(text)).withMessageContaining("is not a GUID");
    }

    @Test
    void identifiersOrderAsUnsignedNumbers() {
        assertThat(new Guid(-1)).isGreaterThan(new Guid(1));
        assertThat(Gid.parse("ff12::1")).isGreaterThan(Gid.parse("7f12::1"));
        assertThat(Gid.parse("::8000:0:0:0")).isGreaterThan(Gid.parse("::1"));
    }

    @ParameterizedTest
    @CsvSource({
        "FF12:401B:FFFF:0000:0000:0000:FFFF:FFFF, ff12:401b:ffff::ffff:ffff",
        "0:0:0:0:0:0:0:0, ::",
        "1:0:0:2:0:0:3:4, 1::2:0:0:3:4",
        "1:0:0:2:0:0:0:4, 1:0:0:2::4",
        "1:2:3:0:5:6:7:8, 1:2:3:0:5:6:7:8",
        "fe80::, fe80::"
    })
    void gidsAreWrittenAsRfc5952Says(String text, String canonical) {
        assertThat(Gid.parse(text)).hasToString(canonical).isEqualTo(Gid.parse(canonical));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "localhost", "1::2::3", ":::", "1:2:3:4:5:6:7", "1:2:3:4::5:6:7:8", "12345::"})
    void otherTextIsNoGid(String text) {
        assertThatIllegalArgumentException().isThrownBy(() -> Gid.parse(text));
    }

    @Test
    void aBroadcastGroupCarriesItsPartitionsFullKey() {
        assertThat(Gid.ipoibBroadcast(new PKey(0x12))).hasToString("ff12:401b:8012::ffff:ffff");
    }

    @ParameterizedTest
    @CsvSource({
        "0, false, false",
        "1, true, false",
        "0xBFFF, true, false",
        "0xC000, false, true",
        "0xFFFE, false, true",
        "0xFFFF, false, false"
    })
    void lidsFallIntoRanges(int value, boolean unicast, boolean multicast) {
        assertThat(new Lid(value)).returns(unicast, Lid::isUnicast).returns(multicast, Lid::isMulticast);
    }

    @ParameterizedTest
    @CsvSource({
        "0x8001, 0x8001, true",
        "0x8001, 1, true",
        "1, 0x8001, true",
        "1, 1, false",
        "0x8001, 0x8002, false",
        "0x8000, 0x8000, false"
    })
    void keysAdmitEachOtherIfOneIsFull(int one, int other, boolean admitted) {
        assertThat(new PKey(one).admits(new PKey(other))).isEqualTo(admitted);
    }

    @ParameterizedTest
    @CsvSource({
        "X1, SDR, 2",
        "X4, SDR, 3",
        "X12, SDR, 4",
        "X4, QDR, 7",
        "X4, FDR10, 7",
        "X4, FDR, 12",
        "X2, FDR, 19",
        "X4, EDR, 16",
        "X2, HDR, 16",
        "X4, HDR, 17",
        "X4, NDR, 21",
        "X12, NDR, 24",
        "X4, XDR, 23",
        "X12, XDR, 25"
    })
    void linksHaveTheRateCodesOfTheVerbsLibrary(LinkWidth width, LinkSpeed speed, int code) {
        assertThat(Rate.of(width, speed)).isEqualTo(Rate.ofCode(code).orElseThrow());
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 4, 0x10, 0x100, 0x1_0000})
    void guidsInEvenStepsSpreadOverAHashTable(long step) {
        long buckets = LongStream.range(0, 1024)
                .map(i -> new Guid(0x0002_c903_0000_0000L + i * step).hashCode() & 1023)
                .distinct()
                .count();
        assertThat(buckets).isGreaterThan(256);
    }

    @Test
    void ratesAndMtusCompareBySize() {
        assertThat(Rate.values()).isSortedAccordingTo(Comparator.comparingDouble(Rate::gbps));
        assertThat(Rate.GBPS_2_5).hasToString("2.5 Gb/s");
        assertThat(Rate.GBPS_100).hasToString("100 Gb/s");
        assertThat(Mtu.ofCode(4)).isEqualTo(Mtu.ofBytes(2048)).isPresent();
        assertThat(Mtu.ofCode(6)).isEmpty();
    }
}
