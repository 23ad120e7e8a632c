package dev.heddle.store;

import dev.heddle.ib.Guid;
import dev.heddle.model.topology.PortId;
import dev.heddle.policy.drain.Drain;
import dev.heddle.policy.drain.DrainStore;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;

/** The links and switches that are out of service. */
record JdbcDrainStore(Database database, String subnet) implements DrainStore {
    private static final String SAVE = """
            INSERT INTO drain (subnet, node_guid, port, forced, reason, creator, create_millis, revision)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?)
            ON CONFLICT (subnet, node_guid, port) DO UPDATE SET
                forced = excluded.forced, reason = excluded.reason, creator = excluded.creator,
                create_millis = excluded.create_millis, revision = excluded.revision
            WHERE excluded.create_millis <> 0""";

    @Override
    public List<Drain> load() {
        return database.read(sql -> sql.query("SELECT * FROM drain WHERE subnet = ?", JdbcDrainStore::drain, subnet));
    }

    @Override
    public void save(Drain drain) {
        database.write(sql -> sql.update(
                SAVE,
                subnet,
                drain.place().node().value(),
                drain.place().number(),
                drain.forced(),
                drain.reason(),
                drain.creator(),
                drain.createTime().toEpochMilli(),
                drain.revision()));
    }

    @Override
    public void delete(PortId place) {
        database.write(sql -> sql.update(
                "DELETE FROM drain WHERE subnet = ? AND node_guid = ? AND port = ?",
                subnet,
                place.node().value(),
                place.number()));
    }

    private static Drain drain(ResultSet row) throws SQLException {
        return new Drain(
                new PortId(new Guid(row.getLong("node_guid")), row.getInt("port")),
                row.getBoolean("forced"),
                row.getString("reason"),
                row.getString("creator"),
                Instant.ofEpochMilli(row.getLong("create_millis")),
                row.getLong("revision"));
    }
}
