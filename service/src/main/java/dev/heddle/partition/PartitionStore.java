package dev.heddle.partition;

import dev.heddle.change.StoreException;

/** One subnet's memory of its partitions. Each call is atomic and durable, or throws {@link StoreException}. */
public interface PartitionStore {
    /** For subnets whose partitions end with the process. */
    static PartitionStore inMemory() {
        return new PartitionStore() {
            private volatile PartitionPolicy stored = PartitionPolicy.INITIAL;

            @Override
            public PartitionPolicy load() {
                return stored;
            }

            @Override
            public void save(PartitionPolicy before, PartitionPolicy after) {
                stored = after;
            }
        };
    }

    PartitionPolicy load();

    /** @param before what is stored now, so that only the difference needs writing */
    void save(PartitionPolicy before, PartitionPolicy after);
}
