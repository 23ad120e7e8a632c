package dev.heddle.policy.services;

import java.util.HexFormat;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The 64-bit number that a connection asks for. Those of RDMA-CM are a port space and a port, such as {@code tcp:4420}. */
public record ServiceId(long value) implements Comparable<ServiceId> {
    private static final Map<String, Long> PORT_SPACES =
            Map.of("ipoib", 0x0002L, "tcp", 0x0106L, "udp", 0x0111L, "ib", 0x013FL);
    private static final int LAST_PORT = 0xFFFF;
    private static final Pattern SPELLING = Pattern.compile("([a-z]+):(\\d{1,5})|0x(\\p{XDigit}{1,16})");

    /** A bare number is refused, since it could be a port as well as an ID in either base. */
    public static ServiceId parse(String text) {
        Matcher parts = SPELLING.matcher(text.strip().toLowerCase(Locale.ROOT));
        if (parts.matches()) {
            if (parts.group(3) != null) {
                return new ServiceId(Long.parseUnsignedLong(parts.group(3), 16));
            }
            Long space = PORT_SPACES.get(parts.group(1));
            int port = Integer.parseInt(parts.group(2));
            if (space != null && port <= LAST_PORT) {
                return new ServiceId(space << 16 | port);
            }
        }
        throw new IllegalArgumentException(
                "'" + text
                        + "' is not a service ID: write tcp, udp, ib or ipoib with a port up to 65535, such as tcp:4420, or 0x and up to 16 hexadecimal digits");
    }

    public String hex() {
        return "0x" + HexFormat.of().toHexDigits(value);
    }

    @Override
    public int compareTo(ServiceId other) {
        return Long.compareUnsigned(value, other.value);
    }

    @Override
    public String toString() {
        return PORT_SPACES.entrySet().stream()
                .filter(space -> space.getValue() == value >>> 16)
                .map(space -> space.getKey() + ":" + (value & LAST_PORT))
                .findFirst()
                .orElseGet(this::hex);
    }
}
