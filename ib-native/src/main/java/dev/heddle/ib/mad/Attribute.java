package dev.heddle.ib.mad;

import java.util.HexFormat;

/** What a MAD carries. Decoding checks only the length: an accessor that cannot make sense of its field says so. */
public abstract class Attribute<A extends Attribute<A>> extends Struct<A> {
    private final AttributeType<A> type;

    protected Attribute(AttributeType<A> type, byte[] bytes) {
        super(bytes);
        this.type = type;
    }

    public final AttributeType<A> type() {
        return type;
    }

    @Override
    protected final A over(byte[] content) {
        return type.over(content);
    }

    /** Attributes that hold a key override this, since keys never appear in logs. */
    protected Struct<A> withoutSecrets() {
        return this;
    }

    @Override
    public String toString() {
        return type + "[" + HexFormat.of().formatHex(withoutSecrets().bytes) + "]";
    }
}
