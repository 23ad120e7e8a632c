package dev.heddle.policy.drain;

import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.PortId;
import dev.heddle.policy.audit.AuditEntry;
import dev.heddle.policy.audit.AuditNames;
import dev.heddle.policy.audit.Subject;
import dev.heddle.util.change.Revisions;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * An order to keep traffic off a link or a switch.
 *
 * @param place port 0 for a whole switch; otherwise a port, so that the drain also covers a replacement cable
 * @param forced whether it holds even where it cuts off hosts
 * @param reason the operator's own words
 * @param revision at which it was stored
 */
public record Drain(PortId place, boolean forced, String reason, String creator, Instant createTime, long revision) {
    public static final int MAX_REASON = 500;

    public boolean isSwitch() {
        return place.number() == 0;
    }

    /** One of which only the effect is known. */
    public static Drain unnamed(PortId place, boolean forced) {
        return new Drain(place, forced, "", "", Instant.EPOCH, 0);
    }

    /** Empty for one that is {@link #unnamed}. */
    public Optional<Instant> knownCreateTime() {
        return Optional.of(createTime).filter(time -> !time.equals(Instant.EPOCH));
    }

    public String etag() {
        return Revisions.etag(revision);
    }

    AuditEntry entry(String verb, AuditNames names) {
        Optional<Link> link = names.linkAt(place);
        String what = isSwitch()
                ? "switch " + names.port(place)
                : link.map(cable -> "the link " + names.link(cable)).orElse("the link at " + names.port(place));
        return new AuditEntry(
                verb + " " + what + (reason.isEmpty() ? "" : " (" + reason + ")"),
                Subject.of(link.map(cable -> List.of(cable.a(), cable.b())).orElse(List.of(place))));
    }

    Drain withRevision(long newRevision) {
        return new Drain(place, forced, reason, creator, createTime, newRevision);
    }
}
