package dev.heddle.policy.groups;

import dev.heddle.ib.Gid;
import dev.heddle.ib.Guid;
import dev.heddle.ib.PKey;
import java.util.List;
import java.util.Optional;

/** The MGIDs of IP over InfiniBand (RFC 4391), which carry a signature and their partition's key. */
public final class IpGroups {
    private static final long IPV4 = 0x401BL << 32;
    private static final long IPV6 = 0x601BL << 32;
    private static final long SIGNATURE = 0xFFFFL << 32;
    private static final long FLAGS_AND_SCOPE = 0xFFFFL << 48;
    private static final long SOLICITED_NODE = 0x1_FF00_0000L;

    /** What a group is for, as its MGID tells. */
    public enum Kind {
        BROADCAST,
        IPV4,
        IPV6,
        OTHER
    }

    private IpGroups() {}

    public static Kind kindOf(Gid mgid) {
        if (keyOf(mgid).isEmpty()) {
            return Kind.OTHER;
        }
        return isBroadcast(mgid) ? Kind.BROADCAST : (mgid.high() & SIGNATURE) == IPV4 ? Kind.IPV4 : Kind.IPV6;
    }

    /** The full key that an IP group's MGID names. It is absent for any other group. */
    public static Optional<PKey> keyOf(Gid mgid) {
        long signature = mgid.high() & SIGNATURE;
        PKey key = new PKey((int) (mgid.high() >>> Short.SIZE) & 0xFFFF);
        return mgid.isMulticast() && (signature == IPV4 || signature == IPV6) && key.isValid()
                ? Optional.of(key.full())
                : Optional.empty();
    }

    /** The broadcast group of an IP group's partition and scope, from which hosts take the group's parameters. */
    static Optional<Gid> broadcastOf(Gid mgid) {
        return keyOf(mgid)
                .map(Gid::ipoibBroadcast)
                .map(linkLocal -> new Gid(
                        (mgid.high() & FLAGS_AND_SCOPE) | (linkLocal.high() & ~FLAGS_AND_SCOPE), linkLocal.low()));
    }

    static boolean isBroadcast(Gid mgid) {
        return broadcastOf(mgid).filter(mgid::equals).isPresent();
    }

    /** The groups that Linux joins after the broadcast group: all hosts, all nodes, and its link-local solicited node. */
    public static List<Gid> joinedBy(Guid port, PKey key) {
        long ipv4 = Gid.ipoibBroadcast(key).high();
        long ipv6 = (ipv4 & ~SIGNATURE) | IPV6;
        return List.of(new Gid(ipv4, 1), new Gid(ipv6, 1), new Gid(ipv6, SOLICITED_NODE | (port.value() & 0xFF_FFFF)));
    }
}
