package dev.heddle.manager.event;

import com.google.common.base.Ascii;
import dev.heddle.ib.Guid;
import dev.heddle.manager.event.EventType.Severity;
import dev.heddle.manager.sweep.schedule.SweepReport;
import dev.heddle.model.topology.PortId;
import dev.heddle.policy.audit.Subject;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One thing that happened.
 *
 * @param sequence its id, or 0 until it is in a log
 * @param manager the port GUID of the manager that logged it
 * @param message may quote node descriptions, so it is untrusted text
 * @param actor who made the change through the API; empty for what the manager or the fabric did
 * @param changeId of an audit entry that was stored with its change; otherwise 0
 * @param sweep the report of the sweep that it ends, if that is worth keeping
 */
public record Event(
        long sequence,
        Guid manager,
        Instant time,
        EventType type,
        Severity severity,
        Retention retention,
        String message,
        Subject subject,
        String actor,
        long changeId,
        @Nullable SweepReport sweep) {
    private static final int MAX_MESSAGE_LENGTH = 4000;

    // What the parts of an event take of the heap, with its places in a log.
    private static final int EVENT_BYTES = 350;
    private static final int PORT_BYTES = 9;
    private static final int SWEEP_BYTES = 1000;
    private static final int SWEEP_ITEM_BYTES = 130;

    public Event {
        time = time.truncatedTo(ChronoUnit.MILLIS);
        // PostgreSQL stores no NUL in a text.
        message = Ascii.truncate(message, MAX_MESSAGE_LENGTH, "...").replace('\0', '?');
    }

    public List<PortId> ports() {
        return subject.ports();
    }

    /** One that is no warning, since an operator has announced or acknowledged it. */
    public Event expected() {
        return new Event(
                sequence, manager, time, type, Severity.INFO, retention, message, subject, actor, changeId, sweep);
    }

    public Event by(String caller, long change) {
        return new Event(sequence, manager, time, type, severity, retention, message, subject, caller, change, sweep);
    }

    public Event ending(SweepReport report, Retention kept) {
        return new Event(sequence, manager, time, type, severity, kept, message, subject, actor, changeId, report);
    }

    Event numbered(long id, Guid logger) {
        return new Event(id, logger, time, type, severity, retention, message, subject, actor, changeId, sweep);
    }

    /** What it takes of the heap, roughly. */
    public int bytes() {
        int own = EVENT_BYTES + message.length() + PORT_BYTES * ports().size();
        return sweep == null
                ? own
                : own
                        + SWEEP_BYTES
                        + SWEEP_ITEM_BYTES
                                * (sweep.changes().sampled() + sweep.problems().size());
    }
}
