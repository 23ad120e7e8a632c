package dev.heddle.store;

import dev.heddle.ib.PKey;
import dev.heddle.partition.Access;
import dev.heddle.partition.Member;
import dev.heddle.partition.Partition;
import dev.heddle.partition.PartitionFile;
import dev.heddle.partition.PartitionFileWriter;
import dev.heddle.partition.PartitionPolicy;
import dev.heddle.partition.PartitionStore;
import dev.heddle.partition.Selector;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Partitions, with a row for each member, so that adding one to a large partition writes one row. */
record JdbcPartitionStore(Database database, String subnet) implements PartitionStore {
    private record MemberRow(int key, Member member) {}

    @Override
    public PartitionPolicy load() {
        return database.read(sql -> {
            Map<Integer, List<Member>> members = sql
                    .query("SELECT * FROM partition_member WHERE subnet = ?", JdbcPartitionStore::member, subnet)
                    .stream()
                    .collect(Collectors.groupingBy(
                            MemberRow::key, Collectors.mapping(MemberRow::member, Collectors.toList())));
            List<Partition> partitions = sql.query(
                    "SELECT * FROM partition_definition WHERE subnet = ?",
                    row -> PartitionFile.parse("stored partition", row.getString("definition"))
                            .partitions()
                            .get(0)
                            .withMembers(members.getOrDefault(row.getInt("p_key"), List.of())),
                    subnet);
            List<PKey> claimed = sql.query(
                    "SELECT p_key FROM partition_claim WHERE subnet = ?", row -> new PKey(row.getInt("p_key")), subnet);
            return PartitionPolicy.of(partitions, Set.copyOf(claimed));
        });
    }

    private static MemberRow member(ResultSet row) throws SQLException {
        return new MemberRow(
                row.getInt("p_key"),
                new Member(
                        Selector.parse(row.getString("ports")),
                        Access.valueOf(row.getString("access")),
                        row.getBoolean("index0"),
                        row.getString("host")));
    }

    @Override
    public void save(PartitionPolicy before, PartitionPolicy after) {
        database.write(sql -> {
            sql.batch(
                    "INSERT INTO partition_claim (subnet, p_key) VALUES (?, ?) ON CONFLICT DO NOTHING",
                    less(after.claimed(), before.claimed()),
                    key -> List.of(subnet, key.value()));
            sql.batch(
                    "DELETE FROM partition_definition WHERE subnet = ? AND p_key = ?",
                    less(before.partitions().keySet(), after.partitions().keySet()),
                    key -> List.of(subnet, key.value()));
            for (Partition partition : after.partitions().values()) {
                // The default partition exists without being stored, until it is claimed.
                PKey key = partition.key();
                Partition stored =
                        before.claimed().contains(key) ? before.partitions().get(key) : null;
                if (after.claimed().contains(key) && !partition.equals(stored)) {
                    save(sql, partition, stored == null ? List.of() : stored.members());
                }
            }
        });
    }

    private void save(Sql sql, Partition partition, List<Member> storedMembers) throws SQLException {
        int key = partition.key().value();
        sql.update(
                "INSERT INTO partition_definition (subnet, p_key, definition) VALUES (?, ?, ?)"
                        + " ON CONFLICT (subnet, p_key) DO UPDATE SET definition = excluded.definition",
                subnet,
                key,
                PartitionFileWriter.write(partition.withMembers(List.of())));
        sql.batch(
                "DELETE FROM partition_member WHERE subnet = ? AND p_key = ? AND ports = ?",
                less(storedMembers, partition.members()),
                member -> List.of(subnet, key, member.ports().toString()));
        sql.batch(
                "INSERT INTO partition_member (subnet, p_key, ports, access, index0, host) VALUES (?, ?, ?, ?, ?, ?)",
                less(partition.members(), storedMembers),
                member -> List.of(
                        subnet,
                        key,
                        member.ports().toString(),
                        member.access().name(),
                        member.index0(),
                        member.host()));
    }

    private static <T> List<T> less(Collection<T> all, Collection<T> others) {
        Set<T> excluded = new HashSet<>(others);
        return all.stream().filter(item -> !excluded.contains(item)).toList();
    }
}
