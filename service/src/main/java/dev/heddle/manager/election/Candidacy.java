package dev.heddle.manager.election;

import java.time.Duration;

/**
 * How this manager stands for election.
 *
 * @param priority from 0 to 15; the highest becomes master, and the lowest port GUID among equals
 * @param smKey what managers that belong together share; OpenSM's default is 1
 * @param pollInterval how often a standby asks the master whether it is alive
 * @param pollRetries how often a failed poll is repeated before a standby looks for a new master
 */
public record Candidacy(int priority, long smKey, Duration pollInterval, int pollRetries) {
    public static final Candidacy DEFAULT = new Candidacy(0, 1, Duration.ofMillis(500), 2);

    public Candidacy {
        if (priority < 0 || priority > 15) {
            throw new IllegalArgumentException("the priority runs from 0 to 15, not " + priority);
        }
        if (pollInterval.isNegative() || pollInterval.isZero() || pollRetries < 0) {
            throw new IllegalArgumentException("the poll interval must be positive, and the retries not negative");
        }
    }

    @Override
    public String toString() {
        return "priority " + priority;
    }
}
