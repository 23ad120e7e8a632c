package dev.heddle.store;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Sets;
import dev.heddle.ib.Gid;
import dev.heddle.ib.Guid;
import dev.heddle.ib.PKey;
import dev.heddle.manager.state.InheritedState;
import dev.heddle.policy.groups.GroupParameters;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** What is kept of another manager. Each row only ever grants something, so a damaged one is passed over. */
record JdbcInheritedStore(Database database, String subnet) implements InheritedState.Store {
    private static final int HEXADECIMAL = 16;

    @Override
    public InheritedState load() {
        return database.read(sql -> new InheritedState(
                !sql.query("SELECT 1 FROM inherited_limit WHERE subnet = ?", row -> true, subnet)
                        .isEmpty(),
                ImmutableMap.copyOf(sql.queryHints(
                        "SELECT * FROM inherited_keys WHERE subnet = ?",
                        row -> Map.entry(new Guid(row.getLong("port_guid")), table(row.getString("p_keys"))),
                        subnet)),
                ImmutableMap.copyOf(sql.queryHints(
                        "SELECT * FROM inherited_group WHERE subnet = ?",
                        row -> Map.entry(Gid.parse(row.getString("mgid")), GroupColumns.read(row)),
                        subnet))));
    }

    private static List<PKey> table(String text) {
        return Splitter.on(' ').splitToList(text).stream()
                .map(key -> new PKey(Integer.parseInt(key, HEXADECIMAL)))
                .toList();
    }

    @Override
    public void save(InheritedState before, InheritedState after) {
        database.write(sql -> {
            if (after.limitsDefault()) {
                sql.update("INSERT INTO inherited_limit (subnet) VALUES (?) ON CONFLICT DO NOTHING", subnet);
            }
            saveTables(sql, before.tables(), after.tables());
            Set<Map.Entry<Gid, GroupParameters>> groups =
                    Sets.difference(after.groups().entrySet(), before.groups().entrySet());
            sql.batch(
                    "DELETE FROM inherited_group WHERE subnet = ? AND mgid = ?",
                    groups,
                    group -> List.of(subnet, group.getKey().toString()));
            sql.batch(
                    "INSERT INTO inherited_group (subnet, mgid, %s) VALUES (?, ?, %s)"
                            .formatted(GroupColumns.NAMES, GroupColumns.PLACES),
                    groups,
                    group -> GroupColumns.after(List.of(subnet, group.getKey().toString()), group.getValue()));
        });
    }

    private void saveTables(Sql sql, Map<Guid, List<PKey>> before, Map<Guid, List<PKey>> after) throws SQLException {
        sql.batch(
                "DELETE FROM inherited_keys WHERE subnet = ? AND port_guid = ?",
                Sets.difference(before.keySet(), after.keySet()),
                port -> List.of(subnet, port.value()));
        sql.batch(
                """
                INSERT INTO inherited_keys (subnet, port_guid, p_keys) VALUES (?, ?, ?)
                ON CONFLICT (subnet, port_guid) DO UPDATE SET p_keys = excluded.p_keys""",
                Sets.difference(after.entrySet(), before.entrySet()),
                port -> List.of(
                        subnet,
                        port.getKey().value(),
                        port.getValue().stream()
                                .map(key -> Integer.toHexString(key.value()))
                                .collect(Collectors.joining(" "))));
    }
}
