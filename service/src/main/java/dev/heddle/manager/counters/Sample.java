package dev.heddle.manager.counters;

import dev.heddle.ib.perf.FecCounters;
import dev.heddle.ib.perf.NarrowCounters;
import dev.heddle.ib.perf.PerfCapabilities;
import dev.heddle.ib.perf.PortCounter;
import dev.heddle.ib.perf.WideCounters;
import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What one poll of a port brought. Of each counter it uses the widest form that the agent has. */
record Sample(
        PerfCapabilities capabilities,
        @Nullable NarrowCounters narrow,
        @Nullable WideCounters wide,
        @Nullable FecCounters fec) {
    static final Set<PortCounter> FEC = Set.of(PortCounter.FEC_CORRECTED_BLOCKS, PortCounter.FEC_UNCORRECTABLE_BLOCKS);

    boolean isWide(PortCounter counter) {
        return wide != null && capabilities.hasWide(counter);
    }

    boolean has(PortCounter counter) {
        return isWide(counter)
                || (fec != null && isFec(counter))
                || (narrow != null && capabilities.hasNarrow(counter));
    }

    long value(PortCounter counter) {
        if (isFec(counter)) {
            return fec == null ? 0 : fec.value(counter);
        }
        if (wide != null && capabilities.hasWide(counter)) {
            return wide.value(counter);
        }
        return narrow == null ? 0 : narrow.value(counter);
    }

    boolean isFull(PortCounter counter) {
        if (isFec(counter)) {
            return fec != null && fec.isFull(counter);
        }
        return has(counter) && value(counter) == (isWide(counter) ? -1 : counter.narrowMax());
    }

    /**
     * The narrow counters that could fill before the next poll. Traffic counters that have a wide form are never among
     * them, because some devices would clear both.
     */
    Set<PortCounter> nearlyFull() {
        Set<PortCounter> counters = EnumSet.noneOf(PortCounter.class);
        for (PortCounter counter : PortCounter.ALL) {
            int quarters = counter.kind() == PortCounter.Kind.ERROR ? 3 : 1;
            if (has(counter)
                    && !isFec(counter)
                    && !capabilities.hasWide(counter)
                    && value(counter) > counter.narrowMax() / 4 * quarters) {
                counters.add(counter);
            }
        }
        return counters;
    }

    boolean isFecNearlyFull() {
        return fec != null && FEC.stream().anyMatch(fec::isNearlyFull);
    }

    private static boolean isFec(PortCounter counter) {
        return counter.kind() == PortCounter.Kind.FEC;
    }
}
