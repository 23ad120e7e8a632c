package dev.heddle.store;

import dev.heddle.ib.Guid;
import dev.heddle.manager.event.Event;
import dev.heddle.manager.history.HistoryStore;
import dev.heddle.manager.history.LinkHistory;
import dev.heddle.manager.history.SeenNode;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** A subnet's history. It is read in pages, each in a transaction of its own, since changes share the connection. */
record JdbcHistoryStore(Database database, String subnet) implements HistoryStore {
    private static final int PAGE = 2000;

    private static final String SAVE_WRITER = """
            INSERT INTO history_writer (subnet, manager, last_event_id, fabric_writes) VALUES (?, ?, ?, ?)
            ON CONFLICT (subnet, manager) DO UPDATE SET
                last_event_id = CASE WHEN excluded.last_event_id > history_writer.last_event_id
                    THEN excluded.last_event_id ELSE history_writer.last_event_id END,
                fabric_writes = history_writer.fabric_writes + excluded.fabric_writes""";

    private static final String SAVE_LINK = """
            INSERT INTO link_record (subnet, a_guid, a_port, b_guid, b_port, content) VALUES (?, ?, ?, ?, ?, ?)
            ON CONFLICT (subnet, a_guid, a_port, b_guid, b_port) DO UPDATE SET content = excluded.content""";

    private static final String SAVE_NODE = """
            INSERT INTO seen_node (subnet, guid, missing_millis, type, port_count, description, ports)
            VALUES (?, ?, ?, ?, ?, ?, ?)
            ON CONFLICT (subnet, guid) DO UPDATE SET
                missing_millis = excluded.missing_millis, type = excluded.type, port_count = excluded.port_count,
                description = excluded.description, ports = excluded.ports""";

    @Override
    public List<Writer> writers() {
        return database.read(sql -> sql.queryHints(
                "SELECT * FROM history_writer WHERE subnet = ?",
                row -> new Writer(
                        new Guid(row.getLong("manager")), row.getLong("last_event_id"), row.getLong("fabric_writes")),
                subnet));
    }

    @Override
    public List<Event> events(Guid manager, long afterId) {
        return inPages("event", "id", afterId + 1, "manager = " + manager.value(), EventColumns::read);
    }

    @Override
    public List<Event> pending() {
        return database.read(
                sql -> sql.queryHints("SELECT * FROM pending_event WHERE subnet = ?", EventColumns::read, subnet));
    }

    @Override
    public void savePending(Event entry) {
        database.write(sql -> insert(sql, "pending_event", List.of(entry)));
    }

    @Override
    public List<LinkHistory> links() {
        return inPages("link_record", "a_guid", Long.MIN_VALUE, "1 = 1", FabricColumns::link);
    }

    @Override
    public List<SeenNode> nodes(boolean missing) {
        String condition = missing ? "missing_millis IS NOT NULL" : "missing_millis IS NULL";
        return inPages("seen_node", "guid", Long.MIN_VALUE, condition, FabricColumns::node);
    }

    /** A page ends with all rows of its last key, so the key need not be unique. */
    private <T> List<T> inPages(String table, String key, long first, String condition, Sql.RowReader<T> reader) {
        String rows = " FROM " + table + " WHERE subnet = ? AND " + condition + " AND " + key + " >= ?";
        List<T> all = new ArrayList<>();
        for (long from = first; ; ) {
            long start = from;
            long end = database.read(sql -> {
                long last = sql
                        .query(
                                "SELECT " + key + rows + " ORDER BY " + key + " LIMIT 1 OFFSET " + PAGE,
                                row -> row.getLong(1),
                                subnet,
                                start)
                        .stream()
                        .findFirst()
                        .orElse(Long.MAX_VALUE);
                all.addAll(sql.queryHints(
                        "SELECT *" + rows + " AND " + key + " <= ? ORDER BY " + key, reader, subnet, start, last));
                return last;
            });
            if (end == Long.MAX_VALUE) {
                return all;
            }
            from = end + 1;
        }
    }

    @Override
    public void write(Batch batch) {
        database.write(sql -> {
            writeEvents(sql, batch);
            writeFabric(sql, batch);
            sql.update(SAVE_WRITER, subnet, batch.manager().value(), batch.lastEventId(), batch.writesFabric() ? 1 : 0);
        });
    }

    private void writeEvents(Sql sql, Batch batch) throws SQLException {
        sql.batch(
                "DELETE FROM pending_event WHERE subnet = ? AND change_id = ?",
                batch.events().stream().filter(event -> event.changeId() != 0).toList(),
                event -> List.of(subnet, event.changeId()));
        insert(sql, "event", batch.events());
        insert(sql, "pending_event", batch.pending());
        sql.batch(
                "DELETE FROM event WHERE subnet = ? AND retention = ? AND id <= ?",
                batch.droppedThrough().entrySet(),
                limit -> List.of(subnet, limit.getKey().name(), limit.getValue()));
    }

    /** A write of unknown outcome is made again, and two managers may both log an entry that one of them left. */
    private void insert(Sql sql, String table, List<Event> events) throws SQLException {
        sql.batch(
                "INSERT INTO " + table + " " + EventColumns.VALUES + " ON CONFLICT DO NOTHING",
                events,
                event -> EventColumns.of(subnet, event));
    }

    private void writeFabric(Sql sql, Batch batch) throws SQLException {
        sql.batch(
                "DELETE FROM link_record WHERE subnet = ? AND a_guid = ? AND a_port = ? AND b_guid = ? AND b_port = ?",
                batch.links().stream().filter(LinkHistory::isEmpty).toList(),
                record -> FabricColumns.key(subnet, record.link()));
        sql.batch(
                SAVE_LINK,
                batch.links().stream().filter(record -> !record.isEmpty()).toList(),
                record -> FabricColumns.of(subnet, record));
        sql.batch(SAVE_NODE, batch.nodes(), seen -> FabricColumns.of(subnet, seen));
        sql.batch(
                "DELETE FROM seen_node WHERE subnet = ? AND guid = ?",
                batch.forgotten(),
                guid -> List.of(subnet, guid.value()));
    }
}
