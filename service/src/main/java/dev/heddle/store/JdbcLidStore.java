package dev.heddle.store;

import com.google.common.base.Preconditions;
import com.google.common.collect.ImmutableMap;
import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.manager.state.LidStore;
import java.util.List;
import java.util.Map;

/** The base LID that each port was last given. */
record JdbcLidStore(Database database, String subnet) implements LidStore {

    @Override
    public Map<Guid, Lid> load() {
        return database.read(sql -> ImmutableMap.copyOf(sql.queryHints(
                "SELECT port_guid, lid FROM port_lid WHERE subnet = ?",
                row -> Map.entry(new Guid(row.getLong(1)), unicast(row.getInt(2))),
                subnet)));
    }

    private static Lid unicast(int value) {
        Lid lid = new Lid(value);
        Preconditions.checkArgument(lid.isUnicast());
        return lid;
    }

    @Override
    public void save(Map<Guid, Lid> lids) {
        database.write(sql -> {
            sql.batch(
                    "DELETE FROM port_lid WHERE subnet = ? AND lid = ?",
                    lids.values(),
                    lid -> List.of(subnet, lid.value()));
            sql.batch(
                    """
                    INSERT INTO port_lid (subnet, port_guid, lid) VALUES (?, ?, ?)
                    ON CONFLICT (subnet, port_guid) DO UPDATE SET lid = excluded.lid""",
                    lids.entrySet(),
                    entry -> List.of(
                            subnet, entry.getKey().value(), entry.getValue().value()));
        });
    }
}
