package dev.heddle.store;

import com.google.common.collect.Sets;
import dev.heddle.ib.Guid;
import dev.heddle.util.change.ConflictException;
import dev.heddle.util.change.Head;
import dev.heddle.util.change.HeadStore;
import dev.heddle.util.change.Resource;
import java.sql.SQLException;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A subnet's head, and the transactions that it arbitrates. */
record JdbcHeadStore(Database database, String subnet) implements HeadStore {

    @Override
    public Head read() {
        return database.read(this::find).orElseGet(this::create);
    }

    private Optional<Head> find(Sql sql) throws SQLException {
        Map<Resource, Long> revisions = new EnumMap<>(Resource.class);
        sql.queryHints(
                        "SELECT * FROM resource_revision WHERE subnet = ?",
                        row -> Map.entry(Resource.valueOf(row.getString("resource")), row.getLong("revision")),
                        subnet)
                .forEach(entry -> revisions.put(entry.getKey(), entry.getValue()));
        Set<Guid> managers = Set.copyOf(
                sql.query("SELECT port_guid FROM manager WHERE subnet = ?", row -> new Guid(row.getLong(1)), subnet));
        return sql
                .query(
                        "SELECT * FROM subnet_head WHERE subnet = ?",
                        row -> new Head(
                                row.getLong("store_id"),
                                row.getLong("epoch"),
                                row.getInt("reach"),
                                row.getLong("revision"),
                                revisions,
                                row.getLong("confirmed"),
                                managers),
                        subnet)
                .stream()
                .findFirst();
    }

    private Head create() {
        database.write(sql -> sql.update("""
                INSERT INTO subnet_head (subnet, store_id, epoch, reach, revision, confirmed)
                SELECT ?, ?, 0, 0, COALESCE(MAX(revision), 0), 0 FROM resource_revision WHERE subnet = ?
                ON CONFLICT DO NOTHING""", subnet, Head.fresh().storeId(), subnet));
        return database.read(this::find).orElseThrow(ConflictException::new);
    }

    /** The head is locked last, so that a manager that freezes among its writes does not keep another from claiming it. */
    @Override
    public void commit(Head from, Head to, Runnable writes) {
        database.write(sql -> {
            writes.run();
            sql.batch(
                    """
                    INSERT INTO resource_revision (subnet, resource, revision) VALUES (?, ?, ?)
                    ON CONFLICT (subnet, resource) DO UPDATE SET revision = excluded.revision""",
                    Sets.difference(to.revisions().entrySet(), from.revisions().entrySet()),
                    entry -> List.of(subnet, entry.getKey().name(), entry.getValue()));
            int matched = sql.update(
                    """
                    UPDATE subnet_head SET epoch = ?, reach = ?, revision = ?, confirmed = ?
                    WHERE subnet = ? AND store_id = ? AND epoch = ? AND revision = ?""",
                    to.epoch(),
                    to.reach(),
                    to.revision(),
                    to.confirmed(),
                    subnet,
                    from.storeId(),
                    from.epoch(),
                    from.revision());
            if (matched == 0) {
                throw new ConflictException();
            }
        });
    }

    @Override
    public void register(Guid manager, Instant now, Instant oldest) {
        database.write(sql -> {
            sql.update(
                    "DELETE FROM manager WHERE subnet = ? AND (port_guid = ? OR seen_millis < ?)",
                    subnet,
                    manager.value(),
                    oldest.toEpochMilli());
            sql.update(
                    "INSERT INTO manager (subnet, port_guid, seen_millis) VALUES (?, ?, ?)",
                    subnet,
                    manager.value(),
                    now.toEpochMilli());
        });
    }
}
