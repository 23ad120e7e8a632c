package dev.heddle.manager.state;

import dev.heddle.ib.Guid;
import dev.heddle.ib.PKey;
import dev.heddle.manager.election.StoreTag;
import dev.heddle.manager.mkey.NeighborMemory;
import dev.heddle.policy.drain.Drain;
import dev.heddle.util.change.Head;
import dev.heddle.util.change.Resource;
import dev.heddle.util.change.StoreException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * What a manager last saw of its database, kept on its own disk. It tells a lost database from a fresh one, and a site
 * without partitions from one whose partitions cannot be read. No key is ever granted from it but the full default key.
 *
 * @param storeId 0 if it has never seen one
 * @param open whether every port was to be a full member of the default partition, and of no other
 * @param managers all that share the database
 * @param otherStores the Heddles that do not, as they last spoke
 * @param awaited those of them that may have changed their partitions since
 * @param qosPolicy as a file; empty for none
 * @param qosPartitions the names of the partitions that this file names, by P_Key
 */
public record LocalRecord(
        long storeId,
        long revision,
        long partitionsRevision,
        boolean open,
        Set<Guid> managers,
        Map<Guid, StoreTag> otherStores,
        Set<Guid> awaited,
        List<Drain> drains,
        String qosPolicy,
        Map<PKey, String> qosPartitions) {
    public static final LocalRecord NONE =
            new LocalRecord(0, 0, 0, false, Set.of(), Map.of(), Set.of(), List.of(), "", Map.of());

    /** Where it outlives the process. */
    public interface Store {
        Optional<LocalRecord> load();

        /** Is durable on return, and cheap if nothing has changed. Throws {@link StoreException} if it fails. */
        void save(LocalRecord record);

        /** What is kept beside it. */
        NeighborMemory.Store neighbors();

        static Store inMemory() {
            NeighborMemory.Store neighbors = NeighborMemory.Store.inMemory();
            AtomicReference<@Nullable LocalRecord> saved = new AtomicReference<>();
            return new Store() {
                @Override
                public Optional<LocalRecord> load() {
                    return Optional.ofNullable(saved.get());
                }

                @Override
                public void save(LocalRecord record) {
                    saved.set(record);
                }

                @Override
                public NeighborMemory.Store neighbors() {
                    return neighbors;
                }
            };
        }
    }

    LocalRecord at(Head head) {
        return new LocalRecord(
                head.storeId(),
                head.revision(),
                head.revision(Resource.PARTITIONS),
                open,
                head.managers(),
                otherStores,
                awaited,
                drains,
                qosPolicy,
                qosPartitions);
    }

    LocalRecord withPolicy(boolean isOpen, List<Drain> newDrains) {
        return new LocalRecord(
                storeId,
                revision,
                partitionsRevision,
                isOpen,
                managers,
                otherStores,
                awaited,
                newDrains,
                qosPolicy,
                qosPartitions);
    }

    LocalRecord withQosPolicy(String file, Map<PKey, String> named) {
        return new LocalRecord(
                storeId, revision, partitionsRevision, open, managers, otherStores, awaited, drains, file, named);
    }

    LocalRecord withOtherStores(Map<Guid, StoreTag> tags, Set<Guid> newAwaited) {
        return new LocalRecord(
                storeId,
                revision,
                partitionsRevision,
                open,
                managers,
                tags,
                newAwaited,
                drains,
                qosPolicy,
                qosPartitions);
    }
}
