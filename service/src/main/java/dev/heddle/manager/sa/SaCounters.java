package dev.heddle.manager.sa;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;

/** What the SA has done since it was made. Any thread may read them. */
public final class SaCounters {
    /** How a request ended. Those that are dropped get no reply. */
    public enum RequestOutcome {
        ANSWERED,
        NO_RECORDS,
        REFUSED,
        MALFORMED,
        DROPPED_DUPLICATE,
        DROPPED_FOREIGN_PORT,
        DROPPED_NOT_MASTER,
        DROPPED_OVERLOAD,
        DROPPED_UNKNOWN_PORT,
        DROPPED_WRONG_KEY
    }

    /** How a Report to a subscriber ended. */
    public enum ReportOutcome {
        ACKNOWLEDGED,
        UNACKNOWLEDGED,
        /** A notice that no subscriber got, because too many were waiting. */
        DROPPED
    }

    private final Map<Enum<?>, LongAdder> counts = new ConcurrentHashMap<>();

    SaCounters() {}

    public long requests(RecordKind kind) {
        return counter(kind).sum();
    }

    public long requests(RequestOutcome outcome) {
        return counter(outcome).sum();
    }

    public long reports(ReportOutcome outcome) {
        return counter(outcome).sum();
    }

    public long refusals(PortLimit limit) {
        return counter(limit).sum();
    }

    void count(Enum<?> what) {
        counter(what).increment();
    }

    private LongAdder counter(Enum<?> what) {
        LongAdder counter = counts.get(what);
        return counter != null ? counter : counts.computeIfAbsent(what, any -> new LongAdder());
    }
}
