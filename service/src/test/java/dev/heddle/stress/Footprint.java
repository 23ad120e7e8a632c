package dev.heddle.stress;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summingLong;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.UnixOperatingSystemMXBean;
import dev.heddle.manager.event.Event;
import dev.heddle.manager.event.EventLog;
import dev.heddle.manager.event.Retention;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;

/**
 * What the process holds: the manager, its simulator and its clients together. The history fills for longer than a run lasts,
 * so it is counted apart and held against its own limits, and all else must stay flat.
 *
 * @param heapBytes without {@code eventBytes}
 * @param eventBytes the heap that the log charges to its events
 * @param databaseBytes of the pages in use, but for those of events and links' records
 * @param staleEvents how many more events the database holds than the log, or 0
 */
public record Footprint(
        long heapBytes,
        long eventBytes,
        long threads,
        long descriptors,
        long databaseBytes,
        long staleEvents,
        long logBytes) {
    private static final String PAGES_BESIDE_HISTORY = """
            SELECT SUM(pgsize) FROM dbstat JOIN sqlite_master USING (name)
            WHERE tbl_name NOT IN ('event', 'link_record')""";

    static Footprint now(Path dataFolder, EventLog log) {
        ManagementFactory.getMemoryMXBean().gc();
        long heap = ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getType() == MemoryType.HEAP)
                .mapToLong(pool -> pool.getCollectionUsage().getUsed())
                .sum();
        long descriptors = ManagementFactory.getPlatformMXBean(UnixOperatingSystemMXBean.class)
                .getOpenFileDescriptorCount();
        List<Event> events = log.newestFirst().toList();
        Map<Retention, Long> byClass = events.stream().collect(groupingBy(Event::retention, summingLong(Event::bytes)));
        // The walk may meet a new event and also the old ones that it pushes out.
        byClass.forEach((retention, bytes) ->
                assertThat(bytes).as("events of %s", retention).isLessThan(retention.maxBytes() * 11 / 10));
        long eventBytes = byClass.values().stream().mapToLong(Long::longValue).sum();
        long kept =
                events.stream().filter(event -> event.retention().isStored()).count();
        try (Connection database = DriverManager.getConnection("jdbc:sqlite:" + dataFolder.resolve("heddle.db"))) {
            return new Footprint(
                    heap - eventBytes,
                    eventBytes,
                    ManagementFactory.getThreadMXBean().getThreadCount(),
                    descriptors,
                    number(database, PAGES_BESIDE_HISTORY),
                    Math.max(0, number(database, "SELECT COUNT(*) FROM event") - kept),
                    Files.size(dataFolder.resolve("heddle.db-wal")));
        } catch (SQLException | IOException e) {
            throw new AssertionError(e);
        }
    }

    private static long number(Connection database, String query) throws SQLException {
        try (Statement statement = database.createStatement();
                ResultSet row = statement.executeQuery(query)) {
            assertThat(row.next()).isTrue();
            return row.getLong(1);
        }
    }
}
