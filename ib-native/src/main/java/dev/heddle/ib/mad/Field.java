package dev.heddle.ib.mad;

/** An unsigned big-endian number of up to 32 bits. Offset and width are in bits. */
public record Field<S>(int offset, int width) implements Span<S> {
    public static <S> Field<S> bytes(int start, int length) {
        return new Field<>(start * Byte.SIZE, length * Byte.SIZE);
    }

    /** The adjacent bits that a mask selects in one byte. */
    public static <S> Field<S> masked(int start, int mask) {
        int bitsAbove = Integer.numberOfLeadingZeros(mask) - (Integer.SIZE - Byte.SIZE);
        return new Field<>(start * Byte.SIZE + bitsAbove, Integer.bitCount(mask));
    }

    /** The field of an array that lies {@code index} places after this one. */
    public Field<S> element(int index) {
        return new Field<>(offset + index * width, width);
    }

    /** The largest value; all ones, and so negative, for 32 bits. */
    public int max() {
        return (int) mask();
    }

    // Nearly all fields lie within one byte or fill two. Without a loop, reading them is quick before the JIT has run.
    int read(byte[] bytes) {
        int first = offset / Byte.SIZE;
        int bitsBelow = Byte.SIZE - offset % Byte.SIZE - width;
        if (bitsBelow >= 0) {
            return bytes[first] >> bitsBelow & ((1 << width) - 1);
        }
        if (fillsTwoBytes()) {
            return (bytes[first] & 0xFF) << Byte.SIZE | (bytes[first + 1] & 0xFF);
        }
        return (int) (coveringBytes(bytes) >>> shift() & mask());
    }

    void write(byte[] bytes, int value) {
        if (width < Integer.SIZE && value >>> width != 0) {
            throw new IllegalArgumentException(value + " does not fit in " + width + " bits");
        }
        int first = offset / Byte.SIZE;
        int bitsBelow = Byte.SIZE - offset % Byte.SIZE - width;
        if (bitsBelow >= 0) {
            bytes[first] = (byte) ((bytes[first] & ~(((1 << width) - 1) << bitsBelow)) | value << bitsBelow);
        } else if (fillsTwoBytes()) {
            bytes[first] = (byte) (value >>> Byte.SIZE);
            bytes[first + 1] = (byte) value;
        } else {
            writeCoveringBytes(
                    bytes, (coveringBytes(bytes) & ~(mask() << shift())) | Integer.toUnsignedLong(value) << shift());
        }
    }

    private boolean fillsTwoBytes() {
        return width == Short.SIZE && offset % Byte.SIZE == 0;
    }

    private void writeCoveringBytes(byte[] bytes, long word) {
        long rest = word;
        for (int i = lastByte(); i >= offset / Byte.SIZE; i--) {
            bytes[i] = (byte) rest;
            rest >>>= Byte.SIZE;
        }
    }

    private long coveringBytes(byte[] bytes) {
        long word = 0;
        for (int i = offset / Byte.SIZE; i <= lastByte(); i++) {
            word = word << Byte.SIZE | Byte.toUnsignedLong(bytes[i]);
        }
        return word;
    }

    private int lastByte() {
        return (offset + width - 1) / Byte.SIZE;
    }

    private int shift() {
        return (lastByte() + 1) * Byte.SIZE - offset - width;
    }

    private long mask() {
        return (1L << width) - 1;
    }
}
