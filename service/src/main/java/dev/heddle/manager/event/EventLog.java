package dev.heddle.manager.event;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.heddle.model.topology.PortId;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;

/** A subnet's latest events. Any thread may add to it and read it, and none of them waits for a reader. */
public final class EventLog {
    public static final int CAPACITY = 10_000;

    /** The name for a subnet whose events are kept out of the process's log. No user can give it. */
    public static final String UNLOGGED_SUBNET = "(unlogged)";

    private static final Logger LOG = System.getLogger(EventLog.class.getName());
    private static final Pattern CONTROL_CHARACTERS = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");

    /** Scripts wait for these words, so a host must not be able to put them in the log by its description. */
    private static final String SUBNET_UP = "SUBNET UP";

    private final String subnet;
    private final InstantSource clock;

    @GuardedBy("this")
    private final List<Event> ring = new ArrayList<>();

    private final List<Runnable> watchers = new CopyOnWriteArrayList<>();

    @GuardedBy("this")
    private long last;

    public EventLog(String subnet, InstantSource clock) {
        this.subnet = subnet;
        this.clock = clock;
    }

    public void add(EventType type, String message, PortId... ports) {
        add(type, message, List.of(ports), "");
    }

    public void add(EventType type, String message, List<PortId> ports, String actor) {
        synchronized (this) {
            Event event = new Event(++last, clock.instant(), type, message, List.copyOf(ports), actor);
            if (ring.size() < CAPACITY) {
                ring.add(event);
            } else {
                ring.set(slot(last), event);
            }
        }
        log(type, actor.isEmpty() ? message : message + " (by " + actor + ")");
        watchers.forEach(Runnable::run);
    }

    /** The sequence number of the newest event; 0 before the first. */
    public synchronized long last() {
        return last;
    }

    /** Up to {@code limit} events that follow the given one, oldest first. A gap shows that some were dropped. */
    public synchronized List<Event> after(long sequence, int limit) {
        List<Event> events = new ArrayList<>();
        for (long seen = Math.max(sequence, last - ring.size()); seen < last && events.size() < limit; seen++) {
            events.add(ring.get(slot(seen + 1)));
        }
        return events;
    }

    /** The watcher runs after each event on the thread that added it, so it must not block. */
    public void watch(Runnable watcher) {
        watchers.add(watcher);
    }

    public void unwatch(Runnable watcher) {
        watchers.remove(watcher);
    }

    private static int slot(long sequence) {
        return (int) ((sequence - 1) % CAPACITY);
    }

    private void log(EventType type, String message) {
        Level level =
                switch (type.severity()) {
                    case DEBUG -> Level.DEBUG;
                    case INFO -> Level.INFO;
                    case WARNING -> Level.WARNING;
                    case ERROR -> Level.ERROR;
                };
        if (LOG.isLoggable(level) && !subnet.equals(UNLOGGED_SUBNET)) {
            LOG.log(level, subnet + ": " + logLine(type, message));
        }
    }

    static String logLine(EventType type, String message) {
        String line = CONTROL_CHARACTERS.matcher(message).replaceAll("?");
        return type == EventType.SUBNET_UP ? line : line.replace(SUBNET_UP, "SUBNET?UP");
    }
}
