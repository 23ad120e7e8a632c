package dev.heddle.ib;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** A 128-bit global identifier: a subnet prefix and a port GUID, or the name of a multicast group. */
public record Gid(long high, long low) implements Comparable<Gid> {
    public static final long DEFAULT_PREFIX = 0xFE80_0000_0000_0000L;
    public static final Gid ZERO = new Gid(0, 0);

    private static final int GROUPS = 8;
    private static final Pattern GROUP = Pattern.compile("\\p{XDigit}{1,4}");

    public static Gid of(long prefix, Guid port) {
        return new Gid(prefix, port.value());
    }

    /** The link-local IPoIB broadcast group of a partition. */
    public static Gid ipoibBroadcast(PKey key) {
        return new Gid(0xFF12_401B_0000_0000L | (long) key.full().value() << 16, 0xFFFF_FFFFL);
    }

    /** Reads IPv6 notation. {@code InetAddress} would look other text up as a host name. */
    public static Gid parse(String text) {
        int gap = text.indexOf("::");
        List<String> groups = new ArrayList<>(groupsOf(gap < 0 ? text : text.substring(0, gap)));
        if (gap >= 0) {
            List<String> tail = groupsOf(text.substring(gap + 2));
            do {
                groups.add("0");
            } while (groups.size() + tail.size() < GROUPS);
            groups.addAll(tail);
        }
        if (groups.size() != GROUPS || !groups.stream().allMatch(GROUP.asMatchPredicate())) {
            throw new IllegalArgumentException(
                    "'" + text + "' is not a GID: write it like an IPv6 address, such as ff12:401b:ffff::1");
        }
        long[] halves = new long[2];
        for (int i = 0; i < GROUPS; i++) {
            halves[i / 4] = halves[i / 4] << 16 | Integer.parseInt(groups.get(i), 16);
        }
        return new Gid(halves[0], halves[1]);
    }

    private static List<String> groupsOf(String text) {
        return text.isEmpty() ? List.of() : List.of(text.split(":", -1));
    }

    public Guid guid() {
        return new Guid(low);
    }

    public boolean isZero() {
        return high == 0 && low == 0;
    }

    public boolean isMulticast() {
        return high >>> 56 == 0xFF;
    }

    @Override
    public int compareTo(Gid other) {
        int order = Long.compareUnsigned(high, other.high);
        return order != 0 ? order : Long.compareUnsigned(low, other.low);
    }

    /** IPv6 notation, with the first longest run of zero groups left out (RFC 5952). */
    @Override
    public String toString() {
        List<String> groups = new ArrayList<>();
        int gapEnd = 0;
        int gapLength = 1;
        for (int i = 0, zeros = 0; i < GROUPS; i++) {
            long group = (i < 4 ? high : low) >>> (48 - 16 * (i % 4)) & 0xFFFF;
            groups.add(Long.toHexString(group));
            zeros = group == 0 ? zeros + 1 : 0;
            if (zeros > gapLength) {
                gapLength = zeros;
                gapEnd = i + 1;
            }
        }
        if (gapEnd == 0) {
            return String.join(":", groups);
        }
        return String.join(":", groups.subList(0, gapEnd - gapLength)) + "::"
                + String.join(":", groups.subList(gapEnd, GROUPS));
    }
}
