package dev.heddle.policy.partition;

import dev.heddle.ib.PKey;
import java.util.List;
import java.util.Locale;

/** How a port belongs to a partition. Two limited members cannot talk to each other. */
public enum Access {
    LIMITED,
    FULL,
    /** Takes two slots, so that a hypervisor can hand either key to a guest. */
    BOTH;

    /** As partitions.conf spells it. */
    String word() {
        return name().toLowerCase(Locale.ROOT);
    }

    public List<PKey> keys(PKey partition) {
        return switch (this) {
            case LIMITED -> List.of(partition.limited());
            case FULL -> List.of(partition.full());
            case BOTH -> List.of(partition.full(), partition.limited());
        };
    }
}
