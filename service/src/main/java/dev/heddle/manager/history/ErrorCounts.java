package dev.heddle.manager.history;

import dev.heddle.ib.perf.PortCounter;
import java.util.Map;

/**
 * What the error counters at the two ends of a link showed when they were last read, without those that showed zero.
 * They are stored with the link's episodes, so whatever they have counted beyond this is in no episode.
 */
public record ErrorCounts(boolean known, Map<PortCounter, Long> a, Map<PortCounter, Long> b) {
    static final ErrorCounts ZERO = new ErrorCounts(true, Map.of(), Map.of());
    static final ErrorCounts UNKNOWN = new ErrorCounts(false, Map.of(), Map.of());

    boolean isEmpty() {
        return a.isEmpty() && b.isEmpty();
    }
}
