package dev.heddle.ib.mad;

import dev.heddle.ib.Gid;

/** A GID that begins at byte {@code start}. */
public record GidField<S>(int start) implements Span<S> {
    @Override
    public int offset() {
        return start * Byte.SIZE;
    }

    @Override
    public int width() {
        return 2 * Long.SIZE;
    }

    Gid read(byte[] bytes) {
        LongField<S> high = new LongField<>(start);
        return new Gid(high.read(bytes), high.element(1).read(bytes));
    }

    void write(byte[] bytes, Gid value) {
        LongField<S> high = new LongField<>(start);
        high.write(bytes, value.high());
        high.element(1).write(bytes, value.low());
    }
}
