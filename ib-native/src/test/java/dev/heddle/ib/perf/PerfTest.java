package dev.heddle.ib.perf;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.ib.mad.Mad;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HexFormat;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** The expected values are what libibmad prints for an attribute of the bytes 1, 2, 3 and so on. */
class PerfTest {
    private static final byte[] COUNTING = new byte[192];
    private static final long[] NARROW = {
        1286, 7, 8, 2314, 2828, 3342, 3856, 17, 18, 1, 4, 5912, 421141276, 488513312, 555885348, 623257384, 690629420
    };
    private static final long[] WIDE = {
        0x494a4b4c4d4e4f50L, 0x5152535455565758L, 0x595a5b5c5d5e5f60L, 0x6162636465666768L, 0x696a6b6c6d6e6f70L,
        0x7172737475767778L, 0x797a7b7c7d7e7f80L, 0x8182838485868788L, 0x898a8b8c8d8e8f90L, 0x9192939495969798L,
        0x999a9b9c9d9e9fa0L, 0xa1a2a3a4a5a6a7a8L, 651345242494996240L, 1230066625199609624L, 1808788007904223008L,
        2387509390608836392L, 0xa9aaabacadaeafb0L, 2966230773313449776L, 3544952156018063160L, 4123673538722676544L,
        4702394921427289928L, 0xb1b2b3b4b5b6b7b8L
    };

    static {
        for (int i = 0; i < COUNTING.length; i++) {
            COUNTING[i] = (byte) (i + 1);
        }
    }

    @Test
    void readsAndWritesNarrowCounters() {
        NarrowCounters read = NarrowCounters.TYPE.decode(COUNTING, 0);

        assertThat(PortCounter.ALL.stream()
                        .filter(PortCounter::hasNarrowForm)
                        .mapToLong(read::value)
                        .toArray())
                .containsExactly(NARROW);
        assertThat(HexFormat.of().formatHex(NarrowCounters.of(2, read::value).toBytes()))
                .isEqualTo("00020000" + "05060708090a0b0c0d0e0f101112" + "00140000" + "1718"
                        + "191a1b1c1d1e1f202122232425262728292a2b2c");
    }

    @Test
    void readsAndWritesWideCounters() {
        WideCounters read = WideCounters.TYPE.decode(COUNTING, 0);
        byte[] written = WideCounters.of(2, read::value).toBytes();

        assertThat(PortCounter.ALL.stream()
                        .filter(PortCounter::hasWideForm)
                        .mapToLong(read::value)
                        .toArray())
                .containsExactly(WIDE);
        assertThat(written).startsWith(0, 2, 0, 0, 0, 0, 0, 0).endsWith(Arrays.copyOfRange(COUNTING, 8, 184));
    }

    @Test
    void underReedSolomonTheBlocksAreThePorts() {
        FecCounters read = FecCounters.TYPE.decode(COUNTING, 0);

        assertThat(read.value(PortCounter.FEC_CORRECTED_BLOCKS)).isEqualTo(0x8d8e8f90L);
        assertThat(read.value(PortCounter.FEC_UNCORRECTABLE_BLOCKS)).isEqualTo(0x91929394L);
    }

    @Test
    void otherwiseTheyAreThoseOfTwelveLanes() {
        FecCounters read = FecCounters.TYPE.decode(Arrays.copyOf(Arrays.copyOf(COUNTING, 140), 192), 0);

        // Each lane shows 0x04040404 more than the one before.
        assertThat(read.value(PortCounter.FEC_CORRECTED_BLOCKS)).isEqualTo(12 * 0x2d2e2f30L + 66 * 0x04040404L);
        assertThat(read.value(PortCounter.FEC_UNCORRECTABLE_BLOCKS)).isEqualTo(12 * 0x5d5e5f60L + 66 * 0x04040404L);
        assertThat(read.isNearlyFull(PortCounter.FEC_UNCORRECTABLE_BLOCKS)).isFalse();
        assertThat(FecCounters.onLane(1, 3, 1L << 40, 0).isFull(PortCounter.FEC_CORRECTED_BLOCKS))
                .isTrue();
    }

    @Test
    void aClearOfTheFecCountersSelectsAll() {
        byte[] bytes = Perf.clearFec(7).toBytes();

        assertThat(HexFormat.of().formatHex(bytes, 0, 20)).isEqualTo("01040102" + "00".repeat(12) + "001f0000");
        assertThat(HexFormat.of().formatHex(bytes, 64, 80)).isEqualTo("0007" + "00".repeat(6) + "ff".repeat(8));
    }

    @Test
    void narrowCountersStopWhenFull() {
        NarrowCounters full = NarrowCounters.of(1, counter -> Long.MAX_VALUE);

        assertThat(full.value(PortCounter.BUFFER_OVERRUNS)).isEqualTo(15);
        assertThat(full.value(PortCounter.TRANSMIT_DATA)).isEqualTo(0xFFFF_FFFFL);
    }

    @Test
    void aClearSelectsItsCountersInBothMasks() {
        Set<PortCounter> counters = EnumSet.range(PortCounter.SYMBOL_ERRORS, PortCounter.VL15_DROPPED);
        counters.add(PortCounter.TRANSMIT_WAIT);
        Mad clear = Perf.clearNarrow(7, counters);
        byte[] bytes = clear.toBytes();

        assertThat(HexFormat.of().formatHex(bytes, 0, 20)).isEqualTo("01040102" + "00".repeat(12) + "00120000");
        assertThat(HexFormat.of().formatHex(bytes, 64, 84)).isEqualTo("00070fff" + "00".repeat(14) + "0100");
        assertThat(PortCounter.ALL)
                .filteredOn(clear.attribute(NarrowCounters.TYPE)::selects)
                .containsExactlyElementsOf(counters);
    }

    @Test
    void eitherExtendedBitOffersWideTraffic() {
        assertThat(PortCounter.ALL)
                .filteredOn(PerfCapabilities.BASIC::hasNarrow)
                .hasSize(16);
        assertThat(PortCounter.ALL)
                .filteredOn(new PerfCapabilities(0x400, 0)::hasWide)
                .hasSize(4);
        assertThat(PortCounter.ALL)
                .filteredOn(new PerfCapabilities(0x200, 0)::hasWide)
                .hasSize(8);
        assertThat(PortCounter.ALL)
                .filteredOn(PortCounter::hasWideForm)
                .allMatch(new PerfCapabilities(0x200, 2)::hasWide);
    }
}
