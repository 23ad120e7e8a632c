package dev.heddle.store;

import dev.heddle.manager.sweep.takeover.OwnedSettings;
import dev.heddle.manager.sweep.takeover.OwnedSettingsStore;

/** The settings of a fabric that this installation may overwrite. */
record JdbcOwnedSettingsStore(Database database, String subnet) implements OwnedSettingsStore {
    @Override
    public OwnedSettings load() {
        return database
                .read(sql -> sql.query(
                        "SELECT subnet_prefix, qos, qos_unset, lmc, vl_limit FROM claim WHERE subnet = ?",
                        row -> new OwnedSettings(
                                row.getLong(1), row.getBoolean(2), row.getBoolean(3), row.getInt(4), row.getBoolean(5)),
                        subnet))
                .stream()
                .findFirst()
                .orElse(OwnedSettings.NONE);
    }

    @Override
    public void save(OwnedSettings owned) {
        database.write(sql -> sql.update(
                """
                INSERT INTO claim (subnet, subnet_prefix, qos, qos_unset, lmc, vl_limit) VALUES (?, ?, ?, ?, ?, ?)
                ON CONFLICT (subnet) DO UPDATE
                SET subnet_prefix = excluded.subnet_prefix, qos = excluded.qos, qos_unset = excluded.qos_unset,
                    lmc = excluded.lmc, vl_limit = excluded.vl_limit""", subnet, owned.subnetPrefix(), owned.qos(), owned.qosUnset(), owned.lmc(), owned.vlLimit()));
    }
}
