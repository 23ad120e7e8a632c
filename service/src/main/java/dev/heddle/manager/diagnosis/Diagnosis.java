package dev.heddle.manager.diagnosis;

import dev.heddle.manager.event.Event;
import java.util.List;

/**
 * What is or was wrong for those who were asked about. The names of its enums are part of the API.
 *
 * @param findings the worst, in order
 * @param findingCount with those that are left out
 * @param changes the latest, newest first
 * @param hosts as a Slurm list; empty for the whole fabric
 */
public record Diagnosis(
        String summary,
        Outcome outcome,
        List<Impact> findings,
        int findingCount,
        List<Event> changes,
        int changeCount,
        List<String> unknowns,
        String hosts) {
    public enum Outcome {
        HEALTHY,
        RECOVERED,
        IMPAIRED
    }

    public enum Severity {
        INFO,
        WARNING,
        ERROR
    }

    /** From closest to farthest. */
    public enum Exposure {
        ATTACHED,
        ROUTED,
        FORMERLY_ROUTED,
        POSSIBLE
    }

    /**
     * A fault, and what it means to those who were asked about.
     *
     * @param hosts those of them whom it hits, as a Slurm list
     * @param otherHosts likewise, those who share it with them
     */
    public record Impact(
            Fault fault,
            Severity severity,
            Exposure exposure,
            String detail,
            String advice,
            List<String> jobs,
            String hosts,
            String otherHosts,
            List<String> otherPartitions) {}
}
