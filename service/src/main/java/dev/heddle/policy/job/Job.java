package dev.heddle.policy.job;

import com.google.common.collect.Lists;
import dev.heddle.ib.Guid;
import dev.heddle.model.traffic.Traffic;
import dev.heddle.policy.audit.AuditEntry;
import dev.heddle.policy.audit.AuditNames;
import dev.heddle.util.change.Revisions;
import dev.heddle.util.text.Counted;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;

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
    // How audit entries begin. Nothing else tells when a job that has ended ran.
    public static final String CREATED = "created";
    public static final String DELETED = "deleted";

    public Job {
        hosts = List.copyOf(hosts);
        notes = List.copyOf(notes);
    }

    /** One that is planned without being stored. Jobs that are planned together need different numbers. */
    public static Job unstored(String id, Traffic traffic, long number) {
        return new Job(id, List.of(), traffic, List.of(), "", Instant.EPOCH, Instant.MAX, number, number);
    }

    /** Whether two lists hold the same jobs in the same order, whatever their leases. */
    public static boolean areSame(List<Job> some, List<Job> others) {
        return Lists.transform(some, Job::createRevision).equals(Lists.transform(others, Job::createRevision));
    }

    /** Negative if it is not among these jobs, which are in the order of their creation. */
    public int placeAmong(List<Job> jobs) {
        return Collections.binarySearch(jobs, this, Comparator.comparingLong(Job::createRevision));
    }

    public String etag() {
        return Revisions.etag(revision);
    }

    public Job withLease(Instant newExpireTime, long newRevision) {
        return new Job(id, hosts, traffic, notes, creator, createTime, newExpireTime, createRevision, newRevision);
    }

    /** The audit entry of a change, by whose ports the job's hosts are known after it has ended. */
    AuditEntry entry(String verb, String lease, AuditNames names) {
        Set<Guid> ports = traffic.ports();
        return new AuditEntry(
                verb + " the job " + id + " on " + Counted.of(ports.size(), "port") + " of " + names.hosts(ports)
                        + lease,
                names.endPorts(ports).ofJob(id));
    }

    Job createdAt(long newRevision) {
        return new Job(id, hosts, traffic, notes, creator, createTime, expireTime, newRevision, newRevision);
    }
}
