package dev.heddle.ib.port;

import dev.heddle.ib.Gid;
import dev.heddle.ib.Lid;
import org.jspecify.annotations.Nullable;

/**
 * The other end of a MAD. A reply goes to the very address that its request came from. The Q_Key is not here, because
 * the queue pair decides it.
 */
public record Address(
        Lid lid,
        int queuePair,
        int sl,
        int pathBits,
        int pKeyIndex,
        @Nullable GlobalRoute globalRoute) {
    /** The Q_Key of every queue pair but 0. */
    public static final int GSI_Q_KEY = 0x8001_0000;

    /** Where directed-route SMPs go. */
    public static final Address DIRECTED = smp(Lid.PERMISSIVE);

    /** The global route header of a packet that has one. */
    public record GlobalRoute(Gid gid, int gidIndex, int hopLimit, int trafficClass, int flowLabel) {}

    /** A port's subnet-management agent, on queue pair 0. */
    public static Address smp(Lid lid) {
        return new Address(lid, 0, 0, 0, 0, null);
    }

    /** A port's general services, such as the SA and PerfMgt, on queue pair 1. */
    public static Address gsi(Lid lid, int sl) {
        return new Address(lid, 1, sl, 0, 0, null);
    }
}
