package dev.heddle.policy.job;

import dev.heddle.model.traffic.Traffic;
import dev.heddle.util.change.Revisions;
import java.time.Instant;
import java.util.List;

/**
 * A job whose traffic gets routes of its own. Its ports are fixed when it is created, so that a host that restarts, or
 * takes another's name, changes nothing.
 *
 * @param hosts as the scheduler named them, in rank order
 * @param notes what had to be assumed in finding the ports
 * @param createRevision at which it was stored, which tells it from an earlier job of the same id
 * @param revision at which it last changed
 */
public record Job(
        String id,
        List<String> hosts,
        Traffic traffic,
        List<String> notes,
        String creator,
        Instant createTime,
        Instant expireTime,
        long createRevision,
        long revision) {
    public Job {
        hosts = List.copyOf(hosts);
        notes = List.copyOf(notes);
    }

    /** One that is planned without being stored. Jobs that are planned together need different numbers. */
    public static Job unstored(String id, Traffic traffic, long number) {
        return new Job(id, List.of(), traffic, List.of(), "", Instant.EPOCH, Instant.MAX, number, number);
    }

    public String etag() {
        return Revisions.etag(revision);
    }
}
