package dev.heddle.manager.sa;

import dev.heddle.ib.Guid;
import dev.heddle.ib.port.Ticker;
import dev.heddle.manager.event.EventLog;
import dev.heddle.manager.event.EventType;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** Turns refusals into events. Hosts retry for ever, so a port's cause is told once a minute, and only so many in all. */
final class RefusalEvents {
    static final int MAX_PER_PERIOD = 100;
    private static final long PERIOD_NANOS = TimeUnit.MINUTES.toNanos(1);

    private final EventType type;
    private final EventLog events;
    private final Ticker ticker;
    private final Set<Map.Entry<Guid, String>> told = new HashSet<>();
    private long periodStart;

    RefusalEvents(EventType type, EventLog events, Ticker ticker) {
        this.type = type;
        this.events = events;
        this.ticker = ticker;
    }

    /** @param action what the port cannot do, such as {@code join ff12::1} */
    void report(Endpoint port, String action, String cause) {
        if (told.isEmpty() || ticker.nanos() - periodStart >= PERIOD_NANOS) {
            told.clear();
            periodStart = ticker.nanos();
        }
        if (told.size() < MAX_PER_PERIOD && told.add(Map.entry(port.guid(), cause))) {
            events.add(type, port + " cannot " + action + ": " + cause, port.id());
        }
    }
}
