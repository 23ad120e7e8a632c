package dev.heddle.ib.sa;

import dev.heddle.ib.mad.Attribute;
import dev.heddle.ib.mad.AttributeType;
import dev.heddle.ib.mad.Field;
import dev.heddle.ib.mad.GidField;
import dev.heddle.ib.mad.LongField;
import dev.heddle.ib.mad.Span;

/** A service that a port offers. */
public final class ServiceRecord extends Attribute<ServiceRecord> {
    public static final AttributeType<ServiceRecord> TYPE =
            new AttributeType<>("ServiceRecord", 0x31, 176, ServiceRecord::new);
    public static final Components<ServiceRecord> COMPONENTS = Components.ofWidths(
            64, 128, 16, -16, 32, 128, 512, 8, 8, 8, 8, 8, 8, 8, 8, 8, 8, 8, 8, 8, 8, 8, 8, 16, 16, 16, 16, 16, 16, 16,
            16, 32, 32, 32, 32, 64, 64);

    public static final LongField<ServiceRecord> SERVICE_ID = new LongField<>(0);
    public static final GidField<ServiceRecord> SERVICE_GID = new GidField<>(8);
    public static final Field<ServiceRecord> P_KEY = Field.bytes(24, 2);
    /** In seconds. */
    public static final Field<ServiceRecord> LEASE = Field.bytes(28, 4);

    public static final Span.Bytes<ServiceRecord> KEY = new Span.Bytes<>(32, 16);
    public static final Span.Bytes<ServiceRecord> NAME = new Span.Bytes<>(48, 64);
    public static final Span.Bytes<ServiceRecord> DATA = new Span.Bytes<>(112, 64);
    public static final int INDEFINITE_LEASE = 0xFFFF_FFFF;

    private ServiceRecord(byte[] bytes) {
        super(TYPE, bytes);
    }

    @Override
    public ServiceRecord withoutSecrets() {
        return edit().set(KEY, new byte[0]).build();
    }
}
