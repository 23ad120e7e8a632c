package dev.heddle.manager.event;

import com.google.common.collect.Lists;
import dev.heddle.ib.Guid;
import dev.heddle.model.topology.PortId;
import dev.heddle.policy.audit.Subject;
import dev.heddle.util.change.RisingIds;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A subnet's events: this manager's, and those that the database holds of earlier runs and of its peer. Any thread
 * may add to it and read it, and none of them waits for a reader or for the database.
 */
public final class EventLog {
    /** The name for a subnet whose events are kept out of the process's log. No user can give it. */
    public static final String UNLOGGED_SUBNET = "(unlogged)";

    private static final Logger LOG = System.getLogger(EventLog.class.getName());
    private static final Pattern CONTROL_CHARACTERS = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");

    /** Scripts wait for these words, so a host must not be able to put them in the log by its description. */
    private static final String SUBNET_UP = "SUBNET UP";

    private final String subnet;
    private final Guid manager;
    private final InstantSource clock;
    private final RisingIds ids;
    private final KeptEvents kept = new KeptEvents();
    private final List<Runnable> watchers = new CopyOnWriteArrayList<>();
    private volatile long last;
    private volatile long lastToStore;

    /** @param manager the GUID of this manager's port */
    public EventLog(String subnet, Guid manager, InstantSource clock) {
        this.subnet = subnet;
        this.manager = manager;
        this.clock = clock;
        ids = new RisingIds(clock);
    }

    public void add(EventType type, String message, PortId... ports) {
        add(type, message, List.of(ports), "");
    }

    public void add(EventType type, String message, List<PortId> ports, String actor) {
        add(draft(type, message, Subject.of(ports)).by(actor, 0));
    }

    /** An event of this moment, for {@link #add(Event)}. */
    public Event draft(EventType type, String message, Subject subject) {
        return new Event(
                0,
                manager,
                clock.instant(),
                type,
                type.severity(),
                Retention.of(type, subject),
                message,
                subject,
                "",
                0,
                null);
    }

    /** An audit entry that is in the log already is passed over. */
    public void add(Event draft) {
        if (append(draft)) {
            log(draft);
            watchers.forEach(Runnable::run);
        }
    }

    private synchronized boolean append(Event draft) {
        if (kept.hasChange(draft.changeId())) {
            return false;
        }
        Event event = draft.numbered(ids.next(), manager);
        kept.add(event);
        last = event.sequence();
        if (event.retention().isStored()) {
            lastToStore = last;
        }
        return true;
    }

    /** Takes in events from the database. */
    public void merge(List<Event> stored) {
        for (Event event : stored) {
            synchronized (this) {
                ids.pass(event.sequence());
                kept.add(event);
                last = Math.max(last, event.sequence());
            }
        }
        watchers.forEach(Runnable::run);
    }

    /** Gives this run's events ids above those of earlier runs, if they lack them. It belongs before any {@link #merge}. */
    public synchronized void continueAfter(long earlierId) {
        List<Event> own = after(0, Integer.MAX_VALUE);
        if (own.isEmpty() || own.get(0).sequence() <= earlierId) {
            ids.followEarlierRun();
            ids.pass(earlierId);
            kept.clear();
            own.forEach(this::append);
        }
    }

    public synchronized void dropOutdated() {
        kept.dropOutdated(clock.instant());
    }

    public RisingIds ids() {
        return ids;
    }

    public Guid manager() {
        return manager;
    }

    /** The highest id; 0 before the first event. */
    public long last() {
        return last;
    }

    /** The id of the newest event of this run that belongs in the database. */
    public long lastToStore() {
        return lastToStore;
    }

    /** By class, the highest id that is no longer kept. */
    public Map<Retention, Long> droppedThrough() {
        return kept.droppedThrough();
    }

    /** Up to {@code limit} events that follow the given one, oldest first. */
    public List<Event> after(long sequence, int limit) {
        return Lists.reverse(newestFirst()
                        .takeWhile(event -> event.sequence() > sequence)
                        .toList())
                .stream()
                .limit(limit)
                .toList();
    }

    public Stream<Event> newestFirst() {
        return kept.newestFirst().map(KeptEvents.Entry::event);
    }

    /**
     * The kept events that follow an id, and all to come. An id above the last may be the peer's, or one that a crash
     * has lost; but on a first run it is of some other history, and gives all.
     */
    public synchronized EventCursor followAfter(long id) {
        return new EventCursor(kept, id <= last ? id : ids.isFirstRun() ? 0 : last, true);
    }

    /** The events to come. */
    public synchronized EventCursor follow() {
        return new EventCursor(kept, last, false);
    }

    /** The watcher runs after each event on the thread that added it, so it must not block. */
    public void watch(Runnable watcher) {
        watchers.add(watcher);
    }

    public void unwatch(Runnable watcher) {
        watchers.remove(watcher);
    }

    private void log(Event event) {
        Level level =
                switch (event.severity()) {
                    case DEBUG -> Level.DEBUG;
                    case INFO -> Level.INFO;
                    case WARNING -> Level.WARNING;
                    case ERROR -> Level.ERROR;
                };
        if (LOG.isLoggable(level) && !subnet.equals(UNLOGGED_SUBNET)) {
            String actor = event.actor().isEmpty() ? "" : " (by " + event.actor() + ")";
            LOG.log(level, subnet + ": " + logLine(event.type(), event.message() + actor));
        }
    }

    static String logLine(EventType type, String message) {
        String line = CONTROL_CHARACTERS.matcher(message).replaceAll("?");
        return type == EventType.SUBNET_UP ? line : line.replace(SUBNET_UP, "SUBNET?UP");
    }
}
