package dev.heddle.manager.state;

import dev.heddle.model.topology.PortId;
import dev.heddle.policy.drain.Drain;
import dev.heddle.util.change.Head;
import dev.heddle.util.change.Resource;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Squares a restored subnet with the local record of the machine that it is restored on. The record is there so that an
 * older database gives no revoked key back. It yields only where it shows that no partition has changed since the backup.
 */
public final class RestoredSubnet {
    /** What the local record says of the backup. */
    public enum Standing {
        /** There is no record, so nobody here knows what has changed since. */
        UNKNOWN,
        /** No later change of partitions was seen here. */
        CURRENT,
        /** Other partitions were seen here, so the manager starts in doubt. */
        OUTDATED
    }

    private final SubnetStores restored;
    private final Standing standing;
    private LocalRecord next;

    /** @param restored a database that is not yet in place, with the machine's real local record */
    public RestoredSubnet(SubnetStores restored) {
        this.restored = restored;
        Optional<LocalRecord> found = restored.local().load();
        Head head = restored.head().read();
        standing = found.map(record -> holdsAllPartitionsOf(record, head) ? Standing.CURRENT : Standing.OUTDATED)
                .orElse(Standing.UNKNOWN);
        next = found.orElse(LocalRecord.NONE);
    }

    private static boolean holdsAllPartitionsOf(LocalRecord record, Head backup) {
        return record.partitionsRevision() == 0
                || backup.confirmed() > record.revision()
                || (record.storeId() == backup.storeId()
                        && record.partitionsRevision() <= backup.revision(Resource.PARTITIONS));
    }

    public Standing standing() {
        return standing;
    }

    /** Call it before the database is put in place. It returns how many drains were added to the backup's. */
    public int prepare() {
        LocalRecord last = next;
        // A manager accepts any database while its record says "open", and opens the fabric if that is away.
        next = last.withPolicy(false, last.drains());
        if (last.open()) {
            restored.local().save(next);
        }
        if (standing == Standing.OUTDATED) {
            return 0;
        }
        Head head = restored.head().read();
        boolean sameStore = last.storeId() == head.storeId();
        List<Drain> lacking = sameStore && last.revision() <= head.revision() ? List.of() : drainsBeyondBackup(last);
        // The other manager of a pair has seen this revision too, and must not take the copy for an older one.
        long revision = sameStore ? Math.max(last.revision(), head.revision()) : head.revision();
        Head caughtUp = new Head(
                head.storeId(),
                head.epoch(),
                head.reach(),
                revision,
                head.revisions(),
                head.confirmed(),
                head.managers());
        restored.head().commit(head, caughtUp, () -> lacking.forEach(restored.drains()::save));
        next = next.at(caughtUp);
        return lacking.size();
    }

    /** Call it afterwards. Without a record, the loss of this database would pass for a fresh installation. */
    public void record() {
        restored.local().save(next);
    }

    private List<Drain> drainsBeyondBackup(LocalRecord last) {
        if (last.drains().isEmpty()) {
            return List.of();
        }
        Set<PortId> stored = restored.drains().load().stream().map(Drain::place).collect(Collectors.toSet());
        return last.drains().stream()
                .filter(drain -> !stored.contains(drain.place()))
                .toList();
    }
}
