package dev.heddle.store;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Maps;
import dev.heddle.policy.job.Job;
import dev.heddle.policy.job.JobLimits;
import dev.heddle.policy.job.JobStore;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** The jobs, each in one row. Of a job that the caller knows, only the lease is read. */
record JdbcJobStore(Database database, String subnet) implements JobStore {
    /** The API cannot spell a later time. */
    private static final Instant LAST_TIME = Instant.parse("9999-12-31T23:59:59Z");

    private static final String SAVE = """
            INSERT INTO job (
                subnet, id, create_revision, revision, expire_millis, create_millis, creator, pattern, notes, hosts, traffic)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""";

    private record Lease(long createRevision, long revision, Instant expireTime) {}

    @Override
    public List<Job> load(List<Job> known) {
        if (known.isEmpty()) {
            return database.read(sql -> sql.query("SELECT * FROM job WHERE subnet = ?", JdbcJobStore::job, subnet));
        }
        Map<Long, Job> byCreation = Maps.uniqueIndex(known, Job::createRevision);
        return database.read(sql -> {
            List<Job> jobs = new ArrayList<>();
            for (Lease lease : sql.query(
                    "SELECT id, create_revision, revision, expire_millis FROM job WHERE subnet = ?",
                    JdbcJobStore::lease,
                    subnet)) {
                Job held = byCreation.get(lease.createRevision());
                if (held != null) {
                    jobs.add(held.withLease(lease.expireTime(), lease.revision()));
                } else {
                    jobs.addAll(sql.query(
                            "SELECT * FROM job WHERE subnet = ? AND create_revision = ?",
                            JdbcJobStore::job,
                            subnet,
                            lease.createRevision()));
                }
            }
            return jobs;
        });
    }

    @Override
    public void save(Job job) {
        database.write(sql -> {
            delete(List.of(job.id()));
            sql.update(
                    SAVE,
                    subnet,
                    job.id(),
                    job.createRevision(),
                    job.revision(),
                    job.expireTime().toEpochMilli(),
                    job.createTime().toEpochMilli(),
                    job.creator(),
                    TrafficColumns.pattern(job.traffic()),
                    String.join("\n", job.notes()),
                    String.join("\n", job.hosts()),
                    TrafficColumns.text(job.traffic()));
        });
    }

    @Override
    public void saveLease(Job job) {
        database.write(sql -> sql.update(
                "UPDATE job SET expire_millis = ?, revision = ? WHERE subnet = ? AND id = ?",
                job.expireTime().toEpochMilli(),
                job.revision(),
                subnet,
                job.id()));
    }

    @Override
    public void delete(Collection<String> ids) {
        database.write(sql -> sql.batch("DELETE FROM job WHERE subnet = ? AND id = ?", ids, id -> List.of(subnet, id)));
    }

    private static Lease lease(ResultSet row) throws SQLException {
        long createRevision = row.getLong("create_revision");
        checkArgument(createRevision > 0);
        return new Lease(createRevision, row.getLong("revision"), time(row, "expire_millis"));
    }

    private static Job job(ResultSet row) throws SQLException {
        Lease lease = lease(row);
        return new Job(
                JobLimits.checkId(row.getString("id")),
                row.getString("hosts").lines().toList(),
                JobLimits.checkSize(TrafficColumns.read(row.getString("pattern"), row.getString("traffic"))),
                row.getString("notes").lines().toList(),
                row.getString("creator"),
                time(row, "create_millis"),
                lease.expireTime(),
                lease.createRevision(),
                lease.revision());
    }

    private static Instant time(ResultSet row, String column) throws SQLException {
        long millis = row.getLong(column);
        checkArgument(millis >= 0 && millis <= LAST_TIME.toEpochMilli());
        return Instant.ofEpochMilli(millis);
    }
}
