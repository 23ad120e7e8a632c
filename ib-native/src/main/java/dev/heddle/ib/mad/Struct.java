package dev.heddle.ib.mad;

import dev.heddle.ib.Gid;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * An immutable value that is nothing but its bytes on the wire, so that bits which have no name here survive a read,
 * change and write.
 */
public abstract class Struct<S extends Struct<S>> {
    final byte[] bytes;

    /** Keeps the array, which nothing may change afterwards. */
    protected Struct(byte[] bytes) {
        this.bytes = bytes;
    }

    /** Another value of this kind, which keeps the array. */
    protected abstract S over(byte[] content);

    public final int get(Field<S> field) {
        return field.read(bytes);
    }

    public final long get(LongField<S> field) {
        return field.read(bytes);
    }

    public final Gid get(GidField<S> field) {
        return field.read(bytes);
    }

    public final byte[] get(Span.Bytes<S> field) {
        return Arrays.copyOfRange(bytes, field.start(), field.start() + field.length());
    }

    /** Text in UTF-8 that ends at the first zero byte, or fills the field. */
    public final String text(Span.Bytes<S> field) {
        int length = 0;
        while (length < field.length() && bytes[field.start() + length] != 0) {
            length++;
        }
        return new String(bytes, field.start(), length, StandardCharsets.UTF_8);
    }

    public final boolean isSet(Field<S> field) {
        return get(field) != 0;
    }

    /** The attribute that begins at byte {@code start}. */
    public final <A extends Attribute<A>> A read(int start, AttributeType<A> type) {
        return type.decode(bytes, start);
    }

    public final S with(Field<S> field, int value) {
        return edit().set(field, value).build();
    }

    public final S with(Field<S> field, boolean flag) {
        return edit().set(field, flag).build();
    }

    public final S with(LongField<S> field, long value) {
        return edit().set(field, value).build();
    }

    public final S with(GidField<S> field, Gid value) {
        return edit().set(field, value).build();
    }

    /** Starts a copy in which several fields change at the cost of one. */
    public final Editor<S> edit() {
        return new Editor<>(this, bytes.clone());
    }

    /** Whether both values hold the same bits in one field. */
    public final boolean agrees(S other, Span<S> span) {
        if (span instanceof Field<S> field) {
            return get(field) == other.get(field);
        }
        int from = span.offset() / Byte.SIZE;
        int to = from + span.width() / Byte.SIZE;
        return Arrays.equals(bytes, from, to, other.bytes, from, to);
    }

    /** Whether both values hold the same in every bit that is set in the mask. */
    public final boolean agreesUnder(S mask, S other) {
        int differing = 0;
        for (int i = 0; i < bytes.length; i++) {
            differing |= (bytes[i] ^ other.bytes[i]) & mask.bytes[i];
        }
        return differing == 0;
    }

    public final int length() {
        return bytes.length;
    }

    public final byte[] toBytes() {
        return bytes.clone();
    }

    public final void copyTo(byte[] target, int start) {
        System.arraycopy(bytes, 0, target, start, bytes.length);
    }

    @Override
    public final boolean equals(@Nullable Object other) {
        return other instanceof Struct<?> struct
                && getClass() == struct.getClass()
                && Arrays.equals(bytes, struct.bytes);
    }

    @Override
    public final int hashCode() {
        return Arrays.hashCode(bytes);
    }
}
