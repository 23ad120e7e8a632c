package dev.heddle.ib.mad;

import dev.heddle.ib.Gid;
import java.util.Arrays;

/** A structure under construction. It is spent once {@link #build} has been called. */
public final class Editor<S extends Struct<S>> {
    private static final byte[] SPENT = {};

    private final Struct<S> kind;
    private byte[] bytes;

    Editor(Struct<S> kind, byte[] bytes) {
        this.kind = kind;
        this.bytes = bytes;
    }

    public Editor<S> set(Field<S> field, int value) {
        field.write(bytes, value);
        return this;
    }

    public Editor<S> set(Field<S> field, boolean flag) {
        return set(field, flag ? 1 : 0);
    }

    public Editor<S> set(LongField<S> field, long value) {
        field.write(bytes, value);
        return this;
    }

    public Editor<S> set(GidField<S> field, Gid value) {
        field.write(bytes, value);
        return this;
    }

    /** Pads a short value with zeros, and cuts a long one. */
    public Editor<S> set(Span.Bytes<S> field, byte[] value) {
        int length = Math.min(value.length, field.length());
        System.arraycopy(value, 0, bytes, field.start(), length);
        Arrays.fill(bytes, field.start() + length, field.start() + field.length(), (byte) 0);
        return this;
    }

    /** Embeds another structure at byte {@code start}. */
    public Editor<S> put(int start, Struct<?> part) {
        part.copyTo(bytes, start);
        return this;
    }

    Editor<S> put(int start, DirectedPath path) {
        path.copyTo(bytes, start);
        return this;
    }

    public S build() {
        S built = kind.over(bytes);
        bytes = SPENT;
        return built;
    }
}
