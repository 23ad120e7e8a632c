package dev.heddle.ib;

/** A 16-bit local identifier: the address by which switches forward. */
public record Lid(int value) implements Comparable<Lid> {
    public static final int LAST_UNICAST = 0xBFFF;
    public static final int FIRST_MULTICAST = 0xC000;
    public static final int LAST_MULTICAST = 0xFFFE;

    public static final Lid UNASSIGNED = new Lid(0);
    public static final Lid PERMISSIVE = new Lid(0xFFFF);

    public Lid {
        if (value < 0 || value > 0xFFFF) {
            throw new IllegalArgumentException(value + " is not a LID: LIDs run from 0 to 65535");
        }
    }

    public boolean isUnicast() {
        return value >= 1 && value <= LAST_UNICAST;
    }

    public boolean isMulticast() {
        return value >= FIRST_MULTICAST && value <= LAST_MULTICAST;
    }

    public Lid plus(int offset) {
        return new Lid(value + offset);
    }

    @Override
    public int compareTo(Lid other) {
        return Integer.compare(value, other.value);
    }

    @Override
    public String toString() {
        return isMulticast() ? "0x" + Integer.toHexString(value) : Integer.toString(value);
    }
}
