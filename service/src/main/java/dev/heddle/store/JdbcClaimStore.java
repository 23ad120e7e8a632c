package dev.heddle.store;

import dev.heddle.manager.sweep.takeover.ClaimStore;
import dev.heddle.manager.sweep.takeover.Claims;

/** The settings of a fabric that this installation may overwrite. */
record JdbcClaimStore(Database database, String subnet) implements ClaimStore {
    @Override
    public Claims load() {
        return database
                .read(sql -> sql.query(
                        "SELECT subnet_prefix, qos FROM claim WHERE subnet = ?",
                        row -> new Claims(row.getLong(1), row.getBoolean(2)),
                        subnet))
                .stream()
                .findFirst()
                .orElse(Claims.NONE);
    }

    @Override
    public void save(Claims claims) {
        database.write(sql -> sql.update("""
                INSERT INTO claim (subnet, subnet_prefix, qos) VALUES (?, ?, ?)
                ON CONFLICT (subnet) DO UPDATE SET subnet_prefix = excluded.subnet_prefix, qos = excluded.qos""", subnet, claims.subnetPrefix(), claims.qos()));
    }
}
