package dev.heddle.ib;

import java.util.Arrays;
import java.util.Optional;

/** A maximum transfer unit. The constants are in ascending order. */
public enum Mtu {
    BYTES_256(1),
    BYTES_512(2),
    BYTES_1024(3),
    BYTES_2048(4),
    BYTES_4096(5);

    private static final Mtu[] BY_SIZE = values();

    private final int code;

    Mtu(int code) {
        this.code = code;
    }

    public static Optional<Mtu> ofCode(int code) {
        return code >= 1 && code <= BY_SIZE.length ? Optional.of(BY_SIZE[code - 1]) : Optional.empty();
    }

    public static Optional<Mtu> ofBytes(int bytes) {
        return Arrays.stream(BY_SIZE).filter(mtu -> mtu.bytes() == bytes).findFirst();
    }

    public int code() {
        return code;
    }

    public int bytes() {
        return 128 << code;
    }

    public Mtu min(Mtu other) {
        return code <= other.code ? this : other;
    }
}
