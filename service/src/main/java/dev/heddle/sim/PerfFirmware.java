package dev.heddle.sim;

import dev.heddle.ib.perf.PerfCapabilities;
import java.util.List;
import java.util.SplittableRandom;

/**
 * What varies between the performance agents of real nodes.
 *
 * @param sharesCounters clearing a narrow traffic counter clears the wide one too
 * @param queuePair where the agent listens; it redirects requests to queue pair 1 if that is elsewhere
 */
record PerfFirmware(PerfCapabilities capabilities, boolean sharesCounters, int queuePair) {
    static final PerfFirmware MODERN = new PerfFirmware(
            new PerfCapabilities(
                    PerfCapabilities.EXTENDED | PerfCapabilities.TRANSMIT_WAIT | PerfCapabilities.RS_FEC, 0),
            true,
            1);

    static PerfFirmware random(SplittableRandom random) {
        int extended = List.of(
                        0,
                        PerfCapabilities.EXTENDED_WITHOUT_CASTS,
                        PerfCapabilities.EXTENDED,
                        PerfCapabilities.EXTENDED)
                .get(random.nextInt(4));
        int wait = random.nextBoolean() ? PerfCapabilities.TRANSMIT_WAIT : 0;
        int wideErrors =
                extended == PerfCapabilities.EXTENDED && random.nextBoolean() ? PerfCapabilities.WIDE_ERRORS : 0;
        int queuePair = random.nextInt(4) == 0 ? 2 + random.nextInt(1000) : 1;
        int fec = extended == PerfCapabilities.EXTENDED ? PerfCapabilities.RS_FEC : 0;
        return new PerfFirmware(
                new PerfCapabilities(extended | wait | fec, wideErrors), random.nextBoolean(), queuePair);
    }
}
