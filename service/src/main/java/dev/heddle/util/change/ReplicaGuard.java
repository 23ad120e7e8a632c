package dev.heddle.util.change;

/** What a manager knows beside the database, and may hold against it. The replica calls it in its turn, unless noted. */
public interface ReplicaGuard {
    ReplicaGuard NONE = new ReplicaGuard() {};

    /**
 * Why the database is not the one that this manager last saw; empty if it is.
 *
 * @param askedAt the ticker's time before the head was read
 */
default String objectionTo(Head head, long askedAt) {
        return "";
    }

    /** The highest revision that is known to exist outside the database. */
    default long highestRevision() {
        return 0;
    }

    /** Whether no other manager can have changed anything since the last reading. Any thread may ask. */
    default boolean isCurrent() {
        return false;
    }

    /** Throws {@link StoreException} if the database may not have the last word on a resource. Any thread may ask. */
    default void requireAuthority(Resource resource) {}

    /** May block, outside the turn, until {@link #beforeCommit} would let a change through. */
    default void awaitChange(Resource resource) {}

    /** Throws {@link StoreException} to stop the change. */
    default void beforeCommit(Resource resource) {}

    /** Writes the drains, which outlast a database, within the change that accepts another one. */
default void storeWhatIsHeld() {}

default void afterCommit(Head head, Transaction.Basis basis) {}

    /** This manager has taken the epoch from another, or from an earlier process. */
    default void afterClaim(Head head) {}

    /**
     * The owners hold what the head names.
     *
     * @param askedAt the ticker's time before the head was read
     */
    default void afterSync(Head head, boolean holdsEpoch, long askedAt) {}
}
