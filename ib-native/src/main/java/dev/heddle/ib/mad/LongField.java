package dev.heddle.ib.mad;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** A big-endian number of 64 bits that begins at byte {@code start}. */
public record LongField<S>(int start) implements Span<S> {
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    /** The field of an array that lies {@code index} places after this one. */
    public LongField<S> element(int index) {
        return new LongField<>(start + index * Long.BYTES);
    }

    @Override
    public int offset() {
        return start * Byte.SIZE;
    }

    @Override
    public int width() {
        return Long.SIZE;
    }

    long read(byte[] bytes) {
        return (long) LONGS.get(bytes, start);
    }

    void write(byte[] bytes, long value) {
        LONGS.set(bytes, start, value);
    }
}
