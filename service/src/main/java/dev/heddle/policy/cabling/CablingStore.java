package dev.heddle.policy.cabling;

import dev.heddle.util.change.StoreException;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;

/** One subnet's memory of its expected topology. Any method may throw {@link StoreException}. */
public interface CablingStore {
    /** For subnets whose plan ends with the process. */
    static CablingStore inMemory() {
        AtomicReference<String> stored = new AtomicReference<>("");
        return new CablingStore() {
            @Override
            public String load() {
                return Objects.requireNonNull(stored.get());
            }

            @Override
            public void save(String topologyFile) {
                stored.set(topologyFile);
            }
        };
    }

    /** The text of a topology file; empty if there is none. */
    String load();

    void save(String topologyFile);
}
