package dev.heddle.manager.event;

import dev.heddle.policy.audit.Subject;
import java.time.Duration;

/** The classes of events. Each has its own limits of size and age, so that a flood of one pushes out no other. Their names are stored. */
public enum Retention {
    /** What somebody changed, jobs apart. */
    AUDIT(8, 400),
    /** Links and nodes that came, went, retrained or were held. */
    CABLING(8, 90),
    JOBS(8, 90),
    /** What ports and hosts report, as often as they like. */
    REPORTS(2, 90),
    /** All else that the manager says. */
    MANAGER(2, 90),
    /** The ends of sweeps that changed something or did not succeed, with their reports. */
    SWEEPS(4, 90),
    JOB_SWEEPS(1, 90),
    /** Not stored. */
    DEBUG(2, 90);

    private final long maxBytes;
    private final Duration maxAge;

    Retention(int mebibytes, int days) {
        maxBytes = (long) mebibytes << 20;
        maxAge = Duration.ofDays(days);
    }

    public long maxBytes() {
        return maxBytes;
    }

    public Duration maxAge() {
        return maxAge;
    }

    public boolean isStored() {
        return this != DEBUG;
    }

    static Retention of(EventType type, Subject subject) {
        return switch (type) {
            case CHANGE -> subject.job().isEmpty() ? AUDIT : JOBS;
            case JOB_EXPIRED -> JOBS;
            case NODE_ADDED, NODE_REMOVED, LINK_UP, LINK_DOWN, LINK_RATE_CHANGED, LINK_HELD, LINK_RELEASED -> CABLING;
            case TRAP, PORT_BABBLING, JOIN_REFUSED, ALIAS_REFUSED, PORT_LIMIT_REACHED, LINK_ERRORS -> REPORTS;
            case SWEEP_STARTED, SWEEP_FINISHED -> DEBUG;
            default -> MANAGER;
        };
    }
}
