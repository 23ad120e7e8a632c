package dev.heddle.ib;

import java.util.HexFormat;

/** A partition key: 15 bits that name the partition, and a top bit that is set for full members. */
public record PKey(int value) implements Comparable<PKey> {
    private static final int FULL = 0x8000;

    public static final PKey NONE = new PKey(0);
    public static final PKey DEFAULT = new PKey(0xFFFF);

    public PKey {
        if (value < 0 || value > 0xFFFF) {
            throw new IllegalArgumentException(value + " is not a P_Key: P_Keys have 16 bits");
        }
    }

    /** The low 15 bits. */
    public int partition() {
        return value & ~FULL;
    }

    /** False for the two values that mark an empty slot in a port's table. */
    public boolean isValid() {
        return partition() != 0;
    }

    public boolean isFull() {
        return (value & FULL) != 0;
    }

    public PKey full() {
        return new PKey(value | FULL);
    }

    public PKey limited() {
        return new PKey(partition());
    }

    /** Two ports can talk when their keys name one partition and at least one is a full member. */
    public boolean admits(PKey other) {
        return isValid() && partition() == other.partition() && (isFull() || other.isFull());
    }

    @Override
    public int compareTo(PKey other) {
        return Integer.compare(value, other.value);
    }

    @Override
    public String toString() {
        return "0x" + HexFormat.of().toHexDigits((short) value);
    }
}
