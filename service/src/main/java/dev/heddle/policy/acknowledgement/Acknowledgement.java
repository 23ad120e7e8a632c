package dev.heddle.policy.acknowledgement;

import dev.heddle.model.topology.PortId;
import dev.heddle.policy.audit.AuditEntry;
import dev.heddle.policy.audit.Subject;
import dev.heddle.util.change.Revisions;
import java.time.Instant;
import java.util.List;
import java.util.Locale;

/**
 * An operator's word that the problems of some links, switches or hosts are known.
 *
 * @param subject what it is about, by the names that it had then, with commas between several links or switches
 * @param places both ends of each link, so that a replacement cable is covered too; otherwise port 0 of each node
 * @param reason the operator's own words
 * @param revision at which it was stored
 */
public record Acknowledgement(
        Target target,
        String subject,
        List<PortId> places,
        String reason,
        String creator,
        Instant createTime,
        Instant expireTime,
        long revision) {
    /** Their names are stored. */
    public enum Target {
        LINK,
        SWITCH,
        HOST
    }

    public Acknowledgement {
        places = places.stream().distinct().sorted().toList();
        if (places.isEmpty()) {
            throw new IllegalArgumentException("an acknowledgement needs a place");
        }
    }

    /** No two that are in force share a place, so the first identifies it. */
    public PortId id() {
        return places.get(0);
    }

    /** Whether it is of more than one link, switch or adapter. */
    public boolean isOfSeveral() {
        return target == Target.LINK ? subject.contains(",") : places.size() > 1;
    }

    public String etag() {
        return Revisions.etag(revision);
    }

    /** Such as {@code switch leaf01}. */
    public String describe() {
        return target.name().toLowerCase(Locale.ROOT) + " " + subject;
    }

    AuditEntry entry(String verb) {
        return new AuditEntry(
                verb + " " + describe() + " until " + expireTime + " (" + reason + ")", Subject.of(places));
    }

    boolean holdsAt(Instant time) {
        return time.isBefore(expireTime);
    }

    Acknowledgement withRevision(long newRevision) {
        return new Acknowledgement(target, subject, places, reason, creator, createTime, expireTime, newRevision);
    }
}
