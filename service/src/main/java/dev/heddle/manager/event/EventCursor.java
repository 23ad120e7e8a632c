package dev.heddle.manager.event;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;

/**
 * One reader's place in a log. It gives the kept events in the order of their ids, and then the others as they arrive:
 * those of the other manager of a pair come up to a second late.
 */
public final class EventCursor {
    private final KeptEvents kept;
    private final long afterId;
    private final Iterator<KeptEvents.Entry> backlog;
    private long seen;

    EventCursor(KeptEvents kept, long afterId, boolean withBacklog) {
        this.kept = kept;
        this.afterId = afterId;
        long start = kept.lastArrival();
        seen = start;
        backlog = withBacklog
                ? kept.after(afterId).filter(entry -> entry.arrival() <= start).iterator()
                : Collections.emptyIterator();
    }

    /** Up to {@code limit} events; none if the reader has had them all. */
    public List<Event> next(int limit) {
        List<Event> events = new ArrayList<>();
        while (events.size() < limit && backlog.hasNext()) {
            events.add(backlog.next().event());
        }
        Iterator<KeptEvents.Entry> arrived = kept.arrivedAfter(seen).iterator();
        while (events.size() < limit && arrived.hasNext() && !hasMissedEvents()) {
            KeptEvents.Entry entry = arrived.next();
            seen = entry.arrival();
            if (entry.event().sequence() > afterId) {
                events.add(entry.event());
            }
        }
        return events;
    }

    /** Whether an event was dropped before the reader came to it. It then gets no more. */
    public boolean hasMissedEvents() {
        return kept.lastDroppedArrival() > seen;
    }
}
