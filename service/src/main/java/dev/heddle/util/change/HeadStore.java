package dev.heddle.util.change;

import dev.heddle.ib.Guid;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;

/** Holds one subnet's {@link Head}, and makes transactions of the writes to its other stores. */
public interface HeadStore {

    /** A subnet that the store has not heard of gets a fresh head. */
    Head read();

    /**
     * Makes the writes and sets the head, all or nothing.
     *
     * @param writes calls to the subnet's other stores
     * @throws ConflictException if the stored head is no longer {@code from}
     * @throws UnknownOutcomeException if it may yet turn out to have been done. A later commit decides that for good.
     */
    void commit(Head from, Head to, Runnable writes);

    /** Notes that a manager uses the store, and forgets those that have not said so since {@code oldest}. */
    void register(Guid manager, Instant now, Instant oldest);

    static HeadStore inMemory() {
        return new HeadStore() {
            private final Map<Guid, Instant> managers = new HashMap<>();
            private Head head = Head.fresh();

            @Override
            public synchronized Head read() {
                return head.with(managers.keySet());
            }

            @Override
            public synchronized void commit(Head from, Head to, Runnable writes) {
                if (from.storeId() != head.storeId()
                        || from.epoch() != head.epoch()
                        || from.revision() != head.revision()) {
                    throw new ConflictException();
                }
                writes.run();
                head = to;
            }

            @Override
            public synchronized void register(Guid manager, Instant now, Instant oldest) {
                managers.values().removeIf(oldest::isAfter);
                managers.put(manager, now);
            }
        };
    }
}
