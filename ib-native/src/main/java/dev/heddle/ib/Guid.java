package dev.heddle.ib;

import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The 64-bit identity of a node, port or system image. GUIDs order as unsigned numbers. */
public record Guid(long value) implements Comparable<Guid> {
    public static final Guid ZERO = new Guid(0);

    /** All that {@link #parse} reads. */
    public static final Pattern SPELLING = Pattern.compile("(?:0[xX])?(\\p{XDigit}{1,16})");

    /** With {@code 0x} or all 16 digits. Fewer bare digits could be a name, and OpenSM reads them as decimal. */
    public static final Pattern CLEAR_SPELLING = Pattern.compile("0[xX]\\p{XDigit}{1,16}|\\p{XDigit}{16}");

    private static final long GOLDEN_RATIO = 0x9E37_79B9_7F4A_7C15L;

    /** Reads hexadecimal digits of either case, with or without {@code 0x}. */
    public static Guid parse(String text) {
        Matcher spelling = SPELLING.matcher(text);
        if (!spelling.matches()) {
            throw new IllegalArgumentException("'" + text + "' is not a GUID: write up to 16 hexadecimal digits");
        }
        return new Guid(Long.parseUnsignedLong(spelling.group(1), 16));
    }

    public boolean isZero() {
        return value == 0;
    }

    /** The 16 digits alone, as topology files spell them. */
    public String digits() {
        return HexFormat.of().toHexDigits(value);
    }

    @Override
    public int compareTo(Guid other) {
        return Long.compareUnsigned(value, other.value);
    }

    /** A record's generated equals is slow until it has been compiled, and sweeps look up many GUIDs. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Guid that && value == that.value;
    }

    /** Makers number their GUIDs in steps of a power of two, which would crowd them into few buckets. */
    @Override
    public int hashCode() {
        return (int) ((value * GOLDEN_RATIO) >>> Integer.SIZE);
    }

    @Override
    public String toString() {
        return "0x" + digits();
    }
}
