package dev.heddle.policy.qos;

import dev.heddle.ib.PKey;
import dev.heddle.policy.partition.PathLimits;
import java.util.OptionalInt;

/**
 * What a QoS policy gives to a path.
 *
 * @param packetLife the code of PacketLifeTime
 * @param pKeys the only partitions in which there is a path, by their low 15 bits; empty for any
 */
public record QosLevel(String name, String use, int sl, PathLimits limits, OptionalInt packetLife, NumberRanges pKeys) {
    /** The name of the level of queries that fit no rule. */
    static final String DEFAULT = "DEFAULT";

    /** A level of {@code qos-ulps}. */
    static QosLevel ofSl(String name, int sl) {
        return new QosLevel(name, "", sl, PathLimits.NONE, OptionalInt.empty(), NumberRanges.NONE);
    }

    public boolean allows(PKey key) {
        return pKeys.isEmpty() || pKeys.contains(key.partition());
    }
}
