package dev.heddle.store;

import dev.heddle.policy.qos.QosRuleStore;

/** The QoS policy, as a {@code qos-policy.conf}. A subnet without one has no row. */
record JdbcQosRuleStore(Database database, String subnet) implements QosRuleStore {
    private static final String INSERT = "INSERT INTO qos_policy (subnet, content) VALUES (?, ?) ON CONFLICT (subnet)";

    @Override
    public String load() {
        return database.read(sql -> String.join(
                "", sql.query("SELECT content FROM qos_policy WHERE subnet = ?", row -> row.getString(1), subnet)));
    }

    @Override
    public void save(String file) {
        if (file.isEmpty()) {
            database.write(sql -> sql.update("DELETE FROM qos_policy WHERE subnet = ?", subnet));
        } else {
            database.write(sql -> sql.update(INSERT + " DO UPDATE SET content = excluded.content", subnet, file));
        }
    }

    @Override
    public void saveIfAbsent(String file) {
        database.write(sql -> sql.update(INSERT + " DO NOTHING", subnet, file));
    }
}
