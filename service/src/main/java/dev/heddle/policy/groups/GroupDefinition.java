package dev.heddle.policy.groups;

import dev.heddle.ib.Gid;
import dev.heddle.ib.Lid;

/** A group apart from its members. */
public record GroupDefinition(Gid mgid, Lid mlid, GroupParameters parameters, Origin origin) {
    public static final int SUBNET_SCOPE = 2;

    /** Who made a group, which decides when it ends. */
    public enum Origin {
        /** The broadcast group, or one of a partition. It lasts as long as its partition. */
        PERMANENT,
        /** The group lasts until it is deleted through the API. */
        OPERATOR,
        /** The group ends with its last full member. */
        HOST
    }

    /** How far the group reaches. */
    public int scope() {
        return (int) (mgid.high() >>> 48) & 0xF;
    }
}
