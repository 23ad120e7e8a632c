package dev.heddle.manager.election;

import dev.heddle.ib.Guid;
import java.time.Duration;
import java.util.Set;

/**
 * How this manager stands for election.
 *
 * @param priority from 0 to 15; the highest becomes master, and the lowest port GUID among equals
 * @param smKey what managers that belong together share; OpenSM's default is 1
 * @param pollInterval how often a standby asks the master whether it is alive
 * @param pollRetries how often a failed poll is repeated before a standby looks for a new master
 * @param allowed the port GUIDs that may be master; empty for all, and the zero GUID stands for this manager's own
 */
public record Candidacy(int priority, long smKey, Duration pollInterval, int pollRetries, Set<Guid> allowed) {
    public static final Candidacy DEFAULT = new Candidacy(0, 1, Duration.ofMillis(500), 2);

    public Candidacy {
        if (priority < 0 || priority > 15) {
            throw new IllegalArgumentException("the priority runs from 0 to 15, not " + priority);
        }
        if (pollInterval.isNegative() || pollInterval.isZero() || pollRetries < 0) {
            throw new IllegalArgumentException("the poll interval must be positive, and the retries not negative");
        }
    }

    public Candidacy(int priority, long smKey, Duration pollInterval, int pollRetries) {
        this(priority, smKey, pollInterval, pollRetries, Set.of());
    }

    /** Whether the manager on another port may be master. */
    public boolean allows(Guid port) {
        return allowed.isEmpty() || (!port.isZero() && allowed.contains(port));
    }

    public boolean allowsOwn(Guid port) {
        return allows(port) || allowed.contains(Guid.ZERO);
    }

    @Override
    public String toString() {
        return "priority " + priority;
    }
}
