package dev.heddle.policy.qos;

import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;

/** Keeps one subnet's QoS policy across restarts, as the text of its file. Any method may throw a {@code StoreException}. */
public interface QosRuleStore {
    /** Empty if there is none. */
    String load();

    /** @param file empty to remove the policy */
    void save(String file);

    /** Leaves a stored policy as it is. */
    void saveIfAbsent(String file);

    /** For subnets whose policy ends with the process. */
    static QosRuleStore inMemory() {
        AtomicReference<String> stored = new AtomicReference<>("");
        return new QosRuleStore() {
            @Override
            public String load() {
                return Objects.requireNonNull(stored.get());
            }

            @Override
            public void save(String file) {
                stored.set(file);
            }

            @Override
            public void saveIfAbsent(String file) {
                stored.updateAndGet(present -> present.isEmpty() ? file : present);
            }
        };
    }
}
