package dev.heddle.ib.mad;

/** A run of bits in a structure of type {@code S}, counted from the most significant bit of its first byte. */
public sealed interface Span<S> permits Field, LongField, GidField, Span.Bytes {
    int offset();

    int width();

    /** Whole bytes that are not a number, such as a name. */
    record Bytes<S>(int start, int length) implements Span<S> {
        @Override
        public int offset() {
            return start * Byte.SIZE;
        }

        @Override
        public int width() {
            return length * Byte.SIZE;
        }
    }
}
