package dev.heddle.store;

import dev.heddle.policy.cabling.CablingStore;

/** The expected topology, as the file that it came in. */
record JdbcCablingStore(Database database, String subnet) implements CablingStore {
    @Override
    public String load() {
        return database.read(sql -> String.join(
                "",
                sql.query("SELECT content FROM expected_topology WHERE subnet = ?", row -> row.getString(1), subnet)));
    }

    @Override
    public void save(String topologyFile) {
        database.write(sql -> sql.update(
                "INSERT INTO expected_topology (subnet, content) VALUES (?, ?)"
                        + " ON CONFLICT (subnet) DO UPDATE SET content = excluded.content",
                subnet,
                topologyFile));
    }
}
