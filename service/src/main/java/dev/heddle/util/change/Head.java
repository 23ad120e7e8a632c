package dev.heddle.util.change;

import dev.heddle.ib.Guid;
import java.security.SecureRandom;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/**
 * Where a subnet's stored state stands. Every write is a compare-and-set of its epoch and revision.
 *
 * @param storeId drawn at random when the database first hears of the subnet
 * @param epoch rises whenever a master claims the subnet, which fences off the one before
 * @param reach how many end ports that master saw
 * @param revision of the last change
 * @param revisions of the last change of each resource; absent for one that was never changed
 * @param confirmed the revision at which an operator last declared the whole policy right, or 0
 * @param managers the port GUIDs of the managers that use this database
 */
public record Head(
        long storeId,
        long epoch,
        int reach,
        long revision,
        Map<Resource, Long> revisions,
        long confirmed,
        Set<Guid> managers) {

    public Head {
        revisions = Map.copyOf(revisions);
        managers = Set.copyOf(managers);
    }

    public static Head fresh() {
        return new Head(new SecureRandom().nextLong(1, Long.MAX_VALUE), 0, 0, 0, Map.of(), 0, Set.of());
    }

    public long revision(Resource resource) {
        return revisions.getOrDefault(resource, 0L);
    }

    Head claimed(int newReach) {
        return new Head(storeId, epoch + 1, newReach, revision, revisions, confirmed, managers);
    }

    Head changed(Resource resource, long newRevision, boolean confirms) {
        Map<Resource, Long> next = new HashMap<>(revisions);
        next.put(resource, newRevision);
        return new Head(storeId, epoch, reach, newRevision, next, confirms ? newRevision : confirmed, managers);
    }

    Head with(Set<Guid> newManagers) {
        return new Head(storeId, epoch, reach, revision, revisions, confirmed, newManagers);
    }
}
