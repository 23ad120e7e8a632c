package dev.heddle.util.change;

/** One attempt at a change, which sees the stored state as it is now. */
public interface Transaction {

    /** What the change needs to know of the stored state. */
    enum Basis {
        /** It edits the current policy. */
        EDIT,

        /** It declares this database's policy right, whatever a manager with another database holds. */
        CONFIRM,

        /** As {@link #CONFIRM}, and it also accepts a database that was damaged, replaced or restored. */
        REPLACE
    }

    /** The revision of whatever the change touches. */
    long revision();

    /** Whether the owner's memory is not what is stored. It must then read the store itself, and publish nothing. */
    boolean isBlind();

    /** Stores all of these writes or none. The owner publishes the change once this has returned. */
    void commit(Runnable writes);

    /** Runs an action once the owner has published what it committed, so that whoever hears of a change finds it made. */
    void afterChange(Runnable action);
}
