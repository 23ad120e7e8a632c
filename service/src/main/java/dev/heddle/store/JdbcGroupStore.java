package dev.heddle.store;

import com.google.common.base.Preconditions;
import dev.heddle.ib.Gid;
import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.policy.groups.GroupDefinition;
import dev.heddle.policy.groups.GroupStore;
import dev.heddle.policy.groups.JoinState;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Multicast groups and the members that operators gave them. */
record JdbcGroupStore(Database database, String subnet) implements GroupStore {
    private static final String SAVE_GROUP = """
            INSERT INTO multicast_group (subnet, mgid, mlid, origin, revision, %s) VALUES (?, ?, ?, ?, ?, %s)
            ON CONFLICT (subnet, mgid) DO UPDATE SET
                mlid = excluded.mlid, origin = excluded.origin, revision = excluded.revision, p_key = excluded.p_key,
                q_key = excluded.q_key, mtu_code = excluded.mtu_code, rate_code = excluded.rate_code,
                sl = excluded.sl, traffic_class = excluded.traffic_class, flow_label = excluded.flow_label,
                hop_limit = excluded.hop_limit, packet_life = excluded.packet_life""".formatted(GroupColumns.NAMES, GroupColumns.PLACES);

    private record MemberRow(String mgid, Guid port, JoinState state) {}

    @Override
    public List<StoredGroup> load() {
        return database.read(sql -> {
            Map<String, Map<Guid, JoinState>> members =
                    sql
                            .query("SELECT * FROM multicast_member WHERE subnet = ?", JdbcGroupStore::member, subnet)
                            .stream()
                            .collect(Collectors.groupingBy(
                                    MemberRow::mgid, Collectors.toMap(MemberRow::port, MemberRow::state)));
            return sql.query(
                    "SELECT * FROM multicast_group WHERE subnet = ? ORDER BY mlid",
                    row -> new StoredGroup(
                            definition(row),
                            members.getOrDefault(row.getString("mgid"), Map.of()),
                            row.getLong("revision")),
                    subnet);
        });
    }

    @Override
    public void save(GroupDefinition group, Map<Guid, JoinState> changedMembers, long revision) {
        String mgid = group.mgid().toString();
        List<Object> identity =
                List.of(subnet, mgid, group.mlid().value(), group.origin().name(), revision);
        database.write(sql -> {
            sql.update(
                    SAVE_GROUP, GroupColumns.after(identity, group.parameters()).toArray());
            sql.batch(
                    "DELETE FROM multicast_member WHERE subnet = ? AND mgid = ? AND port_guid = ?",
                    changedMembers.keySet(),
                    port -> List.of(subnet, mgid, port.value()));
            sql.batch(
                    "INSERT INTO multicast_member (subnet, mgid, port_guid, join_state) VALUES (?, ?, ?, ?)",
                    changedMembers.entrySet().stream()
                            .filter(member -> !member.getValue().isNone())
                            .toList(),
                    member -> List.of(
                            subnet,
                            mgid,
                            member.getKey().value(),
                            member.getValue().bits()));
        });
    }

    @Override
    public void delete(Gid mgid) {
        database.write(sql ->
                sql.update("DELETE FROM multicast_group WHERE subnet = ? AND mgid = ?", subnet, mgid.toString()));
    }

    private static MemberRow member(ResultSet row) throws SQLException {
        return new MemberRow(
                row.getString("mgid"), new Guid(row.getLong("port_guid")), new JoinState(row.getInt("join_state")));
    }

    private static GroupDefinition definition(ResultSet row) throws SQLException {
        GroupDefinition group = new GroupDefinition(
                Gid.parse(row.getString("mgid")),
                new Lid(row.getInt("mlid")),
                GroupColumns.read(row),
                GroupDefinition.Origin.valueOf(row.getString("origin")));
        Preconditions.checkArgument(group.mgid().isMulticast() && group.mlid().isMulticast());
        return group;
    }
}
