package dev.heddle.manager.history;

import dev.heddle.ib.Guid;
import dev.heddle.ib.port.Ticker;
import dev.heddle.manager.event.Event;
import dev.heddle.manager.event.EventLog;
import dev.heddle.manager.event.EventType;
import dev.heddle.policy.audit.AuditEntry;
import dev.heddle.policy.audit.AuditNames;
import dev.heddle.policy.audit.Auditor;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;

/**
 * Stores each audit entry in the transaction of its change. The entry has no id there: it gets one as an event, after
 * the commit, so that ids stay in order. If its manager dies or never hears of the commit, it is found and logged later.
 */
public final class AuditTrail {
    /** The time in which a manager that lives has stored the event of its own entry. */
    private static final Duration GRACE = Duration.ofSeconds(5);

    private final HistoryStore store;
    private final EventLog events;
    private final AuditNames names;
    private final Ticker ticker;
    private final Set<Long> underWay = ConcurrentHashMap.newKeySet();

    /** When each entry of another manager was first found. The history's thread owns it. */
    private Map<Long, Long> found = Map.of();

    AuditTrail(HistoryStore store, EventLog events, AuditNames names, Ticker ticker) {
        this.store = store;
        this.events = events;
        this.names = names;
        this.ticker = ticker;
    }

    /** For a command that changes the database while no manager runs. The next one logs its entries. */
    public static Auditor offline(HistoryStore store, String actor) {
        EventLog unread = new EventLog(EventLog.UNLOGGED_SUBNET, Guid.ZERO, InstantSource.system());
        return new AuditTrail(store, unread, new AuditNames(guid -> Optional.empty()), Ticker.SYSTEM).auditor(actor);
    }

    Auditor auditor(String actor) {
        return (transaction, describe, writes) -> {
            Event entry = begin(describe.apply(names), actor);
            try {
                transaction.commit(() -> {
                    writes.run();
                    store.savePending(entry);
                });
            } catch (RuntimeException e) {
                underWay.remove(entry.changeId());
                throw e;
            }
            transaction.afterChange(() -> end(entry));
        };
    }

    /** For a change of the history itself, which stores the entry that it is given. */
    void record(AuditEntry what, String actor, Consumer<Event> change) {
        Event entry = begin(what, actor);
        try {
            change.accept(entry);
            end(entry);
        } finally {
            underWay.remove(entry.changeId());
        }
    }

    private Event begin(AuditEntry what, String actor) {
        long changeId = ThreadLocalRandom.current().nextLong(1, Long.MAX_VALUE);
        underWay.add(changeId);
        return events.draft(EventType.CHANGE, what.message(), what.subject()).by(actor, changeId);
    }

    private void end(Event entry) {
        events.add(entry);
        underWay.remove(entry.changeId());
    }

    /** @param alsoOfOthers whether to take those that another manager has left */
    void logOrphans(boolean alsoOfOthers) {
        long now = ticker.nanos();
        Map<Long, Long> waiting = new HashMap<>();
        List<Event> orphans = new ArrayList<>();
        for (Event entry : store.pending()) {
            long since = found.getOrDefault(entry.changeId(), now);
            waiting.put(entry.changeId(), since);
            boolean isOwn = entry.manager().equals(events.manager());
            if (isOwn ? !underWay.contains(entry.changeId()) : alsoOfOthers && now - since >= GRACE.toNanos()) {
                orphans.add(entry);
            }
        }
        found = waiting;
        orphans.stream().sorted(Comparator.comparing(Event::time)).forEach(events::add);
    }
}
