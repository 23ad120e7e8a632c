package dev.heddle.benchmark;

import java.util.Optional;

/**
 * What one run of OpenSM on one fabric showed.
 *
 * @param used the engine that made the tables, which is minhop when the one asked for gave up
 * @param running absent if routing passed the limit
 */
record OpenSmRun(String used, Elapsed route, Elapsed up, Optional<Running> running) {
    /** @param tables absent on a fabric whose tables take too long to read back */
    record Running(long smps, long peakMegabytes, Optional<RouteReport> tables, Optional<CutLink.Mended> cut) {}

    Optional<RouteReport> tables() {
        return running.flatMap(Running::tables);
    }
}
