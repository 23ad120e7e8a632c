package dev.heddle.policy.partition;

import dev.heddle.util.change.StoreException;
import java.util.List;

/** One subnet's memory of its partitions. Any method may throw {@link StoreException}. */
public interface PartitionStore {

    /** @param known partitions that need not be read again if their revision is still the stored one */
    PartitionPolicy load(PartitionPolicy known);

    /** @param before what is stored now, so that only the difference needs writing */
    void save(PartitionPolicy before, PartitionPolicy after);

    /** Deletes all partitions, readable or not. Their keys stay claimed. */
    void clear();

    /** For subnets whose partitions end with the process. */
    static PartitionStore inMemory() {
        return new PartitionStore() {
            private volatile PartitionPolicy stored = PartitionPolicy.INITIAL;

            @Override
            public PartitionPolicy load(PartitionPolicy known) {
                return stored;
            }

            @Override
            public synchronized void save(PartitionPolicy before, PartitionPolicy after) {
                stored = after.claiming(stored.claimed());
            }

            @Override
            public synchronized void clear() {
                stored = PartitionPolicy.of(List.of(), stored.claimed());
            }
        };
    }
}
