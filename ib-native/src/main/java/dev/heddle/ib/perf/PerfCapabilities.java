package dev.heddle.ib.perf;

import dev.heddle.ib.mad.ClassPortInfo;

/** Which counters an agent has, by the two capability masks of its ClassPortInfo. */
public record PerfCapabilities(int mask, int mask2) {
    public static final int EXTENDED = 0x200;
    public static final int EXTENDED_WITHOUT_CASTS = 0x400;
    public static final int TRANSMIT_WAIT = 0x1000;
    public static final int RS_FEC = 0x4000;
    /** In the second mask. */
    public static final int WIDE_ERRORS = 0x2;

    /** What every agent has. */
    public static final PerfCapabilities BASIC = new PerfCapabilities(0, 0);

    public static PerfCapabilities of(ClassPortInfo info) {
        return new PerfCapabilities(info.get(ClassPortInfo.CAPABILITY_MASK), info.get(ClassPortInfo.CAPABILITY_MASK_2));
    }

    public boolean hasWideCounters() {
        return (mask & (EXTENDED | EXTENDED_WITHOUT_CASTS)) != 0;
    }

    public boolean hasWide(PortCounter counter) {
        return switch (counter.kind()) {
            case TRAFFIC -> hasWideCounters();
            case CAST -> (mask & EXTENDED) != 0;
            case ERROR, WAIT -> hasWideCounters() && (mask2 & WIDE_ERRORS) != 0;
            case FEC -> false;
        };
    }

    /** For the ports that run at FDR or faster. */
    public boolean hasFecCounters() {
        return (mask & RS_FEC) != 0;
    }

    public PerfCapabilities withoutFecCounters() {
        return new PerfCapabilities(mask & ~RS_FEC, mask2);
    }

    public boolean hasNarrow(PortCounter counter) {
        return counter.hasNarrowForm() && (counter.kind() != PortCounter.Kind.WAIT || (mask & TRANSMIT_WAIT) != 0);
    }
}
