package dev.heddle.store;

import dev.heddle.ib.Guid;
import dev.heddle.ib.PKey;
import dev.heddle.policy.services.Service;
import dev.heddle.policy.services.ServiceId;
import dev.heddle.policy.services.ServiceStore;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;

/** The services that were registered through the API. */
record JdbcServiceStore(Database database, String subnet) implements ServiceStore {
    private static final String DELETE = "DELETE FROM service WHERE subnet = ? AND port_guid = ? AND service_id = ?";
    private static final long NEVER = Long.MAX_VALUE;

    @Override
    public List<Service.Registered> load() {
        return database.read(
                sql -> sql.query("SELECT * FROM service WHERE subnet = ?", JdbcServiceStore::service, subnet));
    }

    @Override
    public void save(Service.Registered service, Instant now) {
        Instant expiry = service.expiry();
        database.write(sql -> {
            sql.update("DELETE FROM service WHERE subnet = ? AND expiry_millis <= ?", subnet, now.toEpochMilli());
            sql.update(DELETE, subnet, service.port().value(), service.id().value());
            sql.update(
                    """
                    INSERT INTO service (subnet, port_guid, service_id, p_key, name, owner, holders, expiry_millis, revision)
                    VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)""",
                    subnet,
                    service.port().value(),
                    service.id().value(),
                    service.pKey().value(),
                    service.name(),
                    service.owner(),
                    service.holders(),
                    expiry == null ? NEVER : expiry.toEpochMilli(),
                    service.revision());
        });
    }

    @Override
    public void delete(Guid port, ServiceId id) {
        database.write(sql -> sql.update(DELETE, subnet, port.value(), id.value()));
    }

    private static Service.Registered service(ResultSet row) throws SQLException {
        long expiry = row.getLong("expiry_millis");
        return new Service.Registered(
                new Guid(row.getLong("port_guid")),
                new ServiceId(row.getLong("service_id")),
                new PKey(row.getInt("p_key")),
                row.getString("name"),
                row.getString("owner"),
                row.getInt("holders"),
                expiry == NEVER ? null : Instant.ofEpochMilli(expiry),
                row.getLong("revision"));
    }
}
