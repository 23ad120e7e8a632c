package dev.heddle.store;

import com.google.common.base.Splitter;
import dev.heddle.ib.Guid;
import dev.heddle.ib.PKey;
import dev.heddle.manager.event.Event;
import dev.heddle.manager.event.EventType;
import dev.heddle.manager.event.EventType.Severity;
import dev.heddle.manager.event.Retention;
import dev.heddle.model.topology.PortId;
import dev.heddle.policy.audit.Subject;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** An event as a row. */
final class EventColumns {
    static final String VALUES = """
            (subnet, manager, id, millis, type, severity, retention, actor, change_id, job, partitions, message, ports, sweep)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""";

    private static final Splitter WORDS = Splitter.on(' ').omitEmptyStrings();

    private EventColumns() {}

    @SuppressWarnings("NullAway") // JDBC binds null as SQL's NULL.
    static List<Object> of(String subnet, Event event) {
        Subject subject = event.subject();
        return Arrays.asList(
                subnet,
                event.manager().value(),
                event.sequence(),
                event.time().toEpochMilli(),
                event.type().name(),
                event.severity().name(),
                event.retention().name(),
                event.actor(),
                event.changeId() == 0 ? null : event.changeId(),
                subject.job(),
                subject.partitions().stream().sorted().map(PKey::toString).collect(Collectors.joining(" ")),
                event.message(),
                subject.ports().stream().map(EventColumns::text).collect(Collectors.joining(" ")),
                event.sweep() == null ? "" : SweepJson.write(event.sweep()));
    }

    static Event read(ResultSet row) throws SQLException {
        String sweep = row.getString("sweep");
        return new Event(
                row.getLong("id"),
                new Guid(row.getLong("manager")),
                Instant.ofEpochMilli(row.getLong("millis")),
                EventType.valueOf(row.getString("type")),
                Severity.valueOf(row.getString("severity")),
                Retention.valueOf(row.getString("retention")),
                row.getString("message"),
                new Subject(
                        WORDS.splitToStream(row.getString("ports"))
                                .map(EventColumns::port)
                                .toList(),
                        WORDS.splitToStream(row.getString("partitions"))
                                .map(key -> new PKey(Integer.decode(key)))
                                .collect(Collectors.toSet()),
                        row.getString("job")),
                row.getString("actor"),
                row.getLong("change_id"),
                sweep.isEmpty() ? null : SweepJson.read(sweep));
    }

    /** As {@code GUID-NUMBER}. */
    static String text(PortId port) {
        return port.node() + "-" + port.number();
    }

    static PortId port(String text) {
        int dash = text.indexOf('-');
        return new PortId(Guid.parse(text.substring(0, dash)), Integer.parseInt(text.substring(dash + 1)));
    }
}
