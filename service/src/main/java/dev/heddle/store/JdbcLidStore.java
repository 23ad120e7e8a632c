package dev.heddle.store;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.heddle.change.StoreException;
import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.lid.LidStore;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * LIDs, written behind the sweep's back and tried again until they are in. A crash before that loses nothing that
 * matters, because ports hold on to their LIDs and the next manager keeps what it finds.
 */
final class JdbcLidStore implements LidStore {
    private static final Logger LOG = LoggerFactory.getLogger(JdbcLidStore.class);
    private static final int RETRY_SECONDS = 2;

    private final Database database;
    private final String subnet;
    private final ScheduledThreadPoolExecutor writer = new ScheduledThreadPoolExecutor(
            1,
            new ThreadFactoryBuilder()
                    .setNameFormat("heddle-lids")
                    .setDaemon(true)
                    .build());
    private final Object writing = new Object();
    private final Assignments unwritten = new Assignments();
    private boolean scheduled;
    private boolean failing;

    /** LIDs by port, in which a LID has one owner. This bounds what can wait for a database that is away. */
    private static final class Assignments {
        final Map<Guid, Lid> lids = new HashMap<>();
        final Map<Lid, Guid> owners = new HashMap<>();

        void put(Guid port, Lid lid) {
            owners.remove(lids.remove(port));
            lids.remove(owners.put(lid, port));
            lids.put(port, lid);
        }

        void remove(Guid port, Lid lid) {
            lids.remove(port, lid);
            owners.remove(lid, port);
        }
    }

    JdbcLidStore(Database database, String subnet) {
        this.database = database;
        this.subnet = subnet;
        writer.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
    }

    @Override
    public Map<Guid, Lid> load() {
        Map<Guid, Lid> waiting = waiting();
        Assignments all = new Assignments();
        database.read(sql -> sql.query(
                        "SELECT port_guid, lid FROM port_lid WHERE subnet = ?",
                        row -> Map.entry(new Guid(row.getLong(1)), new Lid(row.getInt(2))),
                        subnet))
                .forEach(entry -> all.put(entry.getKey(), entry.getValue()));
        waiting.forEach(all::put);
        return all.lids;
    }

    @Override
    public synchronized void save(Map<Guid, Lid> lids) {
        lids.forEach(unwritten::put);
        schedule(0);
    }

    void close() {
        synchronized (this) {
            writer.shutdown();
        }
        flush();
    }

    private synchronized Map<Guid, Lid> waiting() {
        return new HashMap<>(unwritten.lids);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The task reports its own failures.
    private synchronized void schedule(int delaySeconds) {
        if (!scheduled && !unwritten.lids.isEmpty() && !writer.isShutdown()) {
            scheduled = true;
            writer.schedule(this::flush, delaySeconds, TimeUnit.SECONDS);
        }
    }

    private void flush() {
        synchronized (writing) {
            Map<Guid, Lid> lids = waiting();
            boolean written = lids.isEmpty() || write(lids);
            synchronized (this) {
                if (written) {
                    lids.forEach(unwritten::remove);
                }
                scheduled = false;
                schedule(written ? 0 : RETRY_SECONDS);
            }
        }
    }

    private boolean write(Map<Guid, Lid> lids) {
        try {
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
            failing = false;
        } catch (StoreException e) {
            if (!failing) {
                LOG.warn("{} LIDs of subnet {} are not stored yet: {}", lids.size(), subnet, e.getMessage());
            }
            failing = true;
        }
        return !failing;
    }
}
