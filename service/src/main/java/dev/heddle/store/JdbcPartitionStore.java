package dev.heddle.store;

import com.google.common.base.Preconditions;
import com.google.common.collect.Sets;
import dev.heddle.ib.Mtu;
import dev.heddle.ib.PKey;
import dev.heddle.ib.Rate;
import dev.heddle.policy.partition.Access;
import dev.heddle.policy.partition.Member;
import dev.heddle.policy.partition.Members;
import dev.heddle.policy.partition.Partition;
import dev.heddle.policy.partition.PartitionPolicy;
import dev.heddle.policy.partition.PartitionStore;
import dev.heddle.policy.partition.PathLimits;
import dev.heddle.policy.partition.PortSelector;
import dev.heddle.policy.partition.StoredDefinition;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Partitions, with a row for each member, so that adding one to a large partition writes one row. */
record JdbcPartitionStore(Database database, String subnet) implements PartitionStore {
    private static final int NO_LIMIT = 0;

    @Override
    public PartitionPolicy load(PartitionPolicy known) {
        return database.read(sql -> {
            List<Partition> partitions = new ArrayList<>();
            for (Partition defined : sql.query(
                    "SELECT * FROM partition_definition WHERE subnet = ?", row -> definition(row, known), subnet)) {
                partitions.add(
                        isUnchanged(defined.key(), defined.revision(), known) ? defined : withMembers(sql, defined));
            }
            return PartitionPolicy.of(partitions, claimed(sql));
        });
    }

    private static boolean isUnchanged(PKey key, long revision, PartitionPolicy known) {
        return known.stored(key).filter(held -> held.revision() == revision).isPresent();
    }

    private static Partition definition(ResultSet row, PartitionPolicy known) throws SQLException {
        PKey key = new PKey(row.getInt("p_key"));
        long revision = row.getLong("revision");
        if (isUnchanged(key, revision, known)) {
            return known.stored(key).orElseThrow();
        }
        Partition defined = StoredDefinition.read(row.getString("definition"));
        Preconditions.checkArgument(defined.key().equals(key));
        int mtu = row.getInt("mtu_limit_code");
        int rate = row.getInt("rate_limit_code");
        return defined.withLimits(new PathLimits(
                        mtu == NO_LIMIT ? null : Mtu.ofCode(mtu).orElseThrow(),
                        rate == NO_LIMIT ? null : Rate.ofCode(rate).orElseThrow()))
                .withExclusive(row.getBoolean("is_exclusive"))
                .withRevision(revision);
    }

    private Partition withMembers(Sql sql, Partition partition) throws SQLException {
        return partition.withMembers(sql.query(
                "SELECT * FROM partition_member WHERE subnet = ? AND p_key = ?",
                row -> new Member(
                        PortSelector.parse(row.getString("ports")),
                        Access.valueOf(row.getString("access")),
                        row.getBoolean("index0"),
                        row.getString("host")),
                subnet,
                partition.key().value()));
    }

    private Set<PKey> claimed(Sql sql) throws SQLException {
        return Set.copyOf(sql.query(
                "SELECT * FROM partition_claim WHERE subnet = ?", row -> new PKey(row.getInt("p_key")), subnet));
    }

    @Override
    public void clear() {
        database.write(sql -> {
            sql.update("DELETE FROM partition_definition WHERE subnet = ?", subnet);
            sql.update(
                    "DELETE FROM partition_claim WHERE subnet = ? AND p_key NOT BETWEEN 1 AND ?",
                    subnet,
                    Partition.DEFAULT_KEY.value());
        });
    }

    @Override
    public void save(PartitionPolicy before, PartitionPolicy after) {
        database.write(sql -> {
            sql.batch(
                    "INSERT INTO partition_claim (subnet, p_key) VALUES (?, ?) ON CONFLICT DO NOTHING",
                    Sets.difference(after.claimed(), before.claimed()),
                    key -> List.of(subnet, key.value()));
            sql.batch(
                    "DELETE FROM partition_definition WHERE subnet = ? AND p_key = ?",
                    Sets.difference(
                            before.partitions().keySet(), after.partitions().keySet()),
                    key -> List.of(subnet, key.value()));
            for (Partition partition : after.partitions().values()) {
                Optional<Partition> stored = before.stored(partition.key());
                if (after.claimed().contains(partition.key()) && !stored.equals(Optional.of(partition))) {
                    save(sql, partition, stored.map(Partition::members).orElse(Members.NONE));
                }
            }
        });
    }

    private void save(Sql sql, Partition partition, Members stored) throws SQLException {
        int key = partition.key().value();
        PathLimits limits = partition.limits();
        sql.update(
                """
                INSERT INTO partition_definition
                    (subnet, p_key, definition, mtu_limit_code, rate_limit_code, is_exclusive, revision)
                VALUES (?, ?, ?, ?, ?, ?, ?)
                ON CONFLICT (subnet, p_key) DO UPDATE SET
                    definition = excluded.definition, mtu_limit_code = excluded.mtu_limit_code,
                    rate_limit_code = excluded.rate_limit_code, is_exclusive = excluded.is_exclusive,
                    revision = excluded.revision""",
                subnet,
                key,
                StoredDefinition.write(partition),
                limits.mtu() == null ? NO_LIMIT : limits.mtu().code(),
                limits.rate() == null ? NO_LIMIT : limits.rate().code(),
                partition.exclusive(),
                partition.revision());
        sql.batch(
                "DELETE FROM partition_member WHERE subnet = ? AND p_key = ? AND ports = ?",
                stored.notIn(partition.members()),
                member -> List.of(subnet, key, member.ports().toString()));
        sql.batch(
                "INSERT INTO partition_member (subnet, p_key, ports, access, index0, host) VALUES (?, ?, ?, ?, ?, ?)",
                partition.members().notIn(stored),
                member -> List.of(
                        subnet,
                        key,
                        member.ports().toString(),
                        member.access().name(),
                        member.index0(),
                        member.host()));
    }
}
