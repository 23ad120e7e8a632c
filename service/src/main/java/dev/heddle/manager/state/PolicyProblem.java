package dev.heddle.manager.state;

/** Something wrong with a subnet's stored policy, or with this manager's knowledge of it. */
public record PolicyProblem(Kind kind, String detail) {

    /** The names are part of the API. */
    public enum Kind {
        /** The database is full, locked or away, or the local record cannot be written. */
        STORE_UNAVAILABLE,

        /** The database is not the one that this manager last used, or is an older copy of it. */
        STORE_REPLACED,

        /** A stored resource cannot be read. */
        POLICY_DAMAGED,

        /** This manager is master, and grants no key because it does not know the current partitions. */
        POLICY_IN_DOUBT,

        /** Another manager could become master without knowing this one's policy. */
        STORE_NOT_SHARED,

        /** The QoS policy gives an SL that the settings or a port's SL2VL table leave no room for. */
        QOS_POLICY_UNMET,

        /** A partition's multicast group has no MLID. */
        NO_MLID
    }
}
