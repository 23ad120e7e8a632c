package dev.heddle.store;

import static java.util.stream.Collectors.joining;

import dev.heddle.ib.Guid;
import dev.heddle.model.topology.PortId;
import dev.heddle.policy.acknowledgement.Acknowledgement;
import dev.heddle.policy.acknowledgement.AcknowledgementStore;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;

/** The problems that are known. A damaged row is passed over, since its loss only lets an alert through. */
record JdbcAcknowledgementStore(Database database, String subnet) implements AcknowledgementStore {
    private static final String INSERT = """
            INSERT INTO acknowledgement (subnet, node_guid, port, target, subject, reason, creator,
                create_millis, expire_millis, revision, places)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""";
    private static final String DELETE = "DELETE FROM acknowledgement WHERE subnet = ? AND node_guid = ? AND port = ?";

    @Override
    public List<Acknowledgement> load() {
        return database.read(sql -> sql.queryHints(
                "SELECT * FROM acknowledgement WHERE subnet = ?", JdbcAcknowledgementStore::read, subnet));
    }

    @Override
    public void save(Acknowledgement saved) {
        PortId id = saved.id();
        database.write(sql -> {
            sql.update(DELETE, subnet, id.node().value(), id.number());
            sql.update(
                    INSERT,
                    subnet,
                    id.node().value(),
                    id.number(),
                    saved.target().name(),
                    saved.subject(),
                    saved.reason(),
                    saved.creator(),
                    saved.createTime().toEpochMilli(),
                    saved.expireTime().toEpochMilli(),
                    saved.revision(),
                    saved.places().stream()
                            .map(place -> place.node() + " " + place.number())
                            .collect(joining("\n")));
        });
    }

    @Override
    public void delete(PortId id) {
        database.write(sql -> sql.update(DELETE, subnet, id.node().value(), id.number()));
    }

    private static Acknowledgement read(ResultSet row) throws SQLException {
        return new Acknowledgement(
                Acknowledgement.Target.valueOf(row.getString("target")),
                row.getString("subject"),
                row.getString("places")
                        .lines()
                        .map(line -> line.split(" ", 2))
                        .map(words -> new PortId(Guid.parse(words[0]), Integer.parseInt(words[1])))
                        .toList(),
                row.getString("reason"),
                row.getString("creator"),
                Instant.ofEpochMilli(row.getLong("create_millis")),
                Instant.ofEpochMilli(row.getLong("expire_millis")),
                row.getLong("revision"));
    }
}
