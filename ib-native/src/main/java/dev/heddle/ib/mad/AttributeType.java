package dev.heddle.ib.mad;

import java.util.Arrays;
import java.util.function.Function;

/** The identifier, size and decoder of one attribute. Identifiers are unique only within a management class. */
public final class AttributeType<A extends Attribute<A>> {
    private final String name;
    private final int id;
    private final int size;
    private final Function<byte[], A> constructor;

    public AttributeType(String name, int id, int size, Function<byte[], A> constructor) {
        this.name = name;
        this.id = id;
        this.size = size;
        this.constructor = constructor;
    }

    public int id() {
        return id;
    }

    public int size() {
        return size;
    }

    /** The value whose bytes are all zero. */
    public A zero() {
        return over(new byte[size]);
    }

    /** Copies the attribute out of {@code source}. */
    public A decode(byte[] source, int start) {
        if (source.length - start < size) {
            throw new MalformedMadException(
                    name + " needs " + size + " bytes at offset " + start + " of " + source.length);
        }
        return over(Arrays.copyOfRange(source, start, start + size));
    }

    A over(byte[] bytes) {
        return constructor.apply(bytes);
    }

    @Override
    public String toString() {
        return name;
    }
}
