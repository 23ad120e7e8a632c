package dev.heddle.model.topology;

import dev.heddle.ib.Lid;

/**
 * What a switch can do.
 *
 * @param linearCapacity the entries of its linear forwarding table, counting LID 0
 * @param multicastCapacity the entries of its multicast forwarding table; 0 if it cannot forward multicast
 */
public record SwitchTraits(boolean enhancedPort0, int linearCapacity, int multicastCapacity) {
    /** What is assumed of a switch that is known only from a file or a generator. */
    public static SwitchTraits typical(boolean enhancedPort0) {
        return new SwitchTraits(enhancedPort0, Lid.LAST_UNICAST + 1, Lid.LAST_MULTICAST - Lid.FIRST_MULTICAST + 1);
    }
}
