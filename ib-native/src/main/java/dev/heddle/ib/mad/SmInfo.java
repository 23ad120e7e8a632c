package dev.heddle.ib.mad;

import dev.heddle.ib.Guid;

/** A subnet manager's identity, rank and state. */
public final class SmInfo extends Attribute<SmInfo> {
    public static final AttributeType<SmInfo> TYPE = new AttributeType<>("SMInfo", 0x20, 21, SmInfo::new);

    public static final LongField<SmInfo> GUID = new LongField<>(0);
    public static final LongField<SmInfo> SM_KEY = new LongField<>(8);
    public static final Field<SmInfo> ACT_COUNT = Field.bytes(16, 4);
    public static final Field<SmInfo> PRIORITY = Field.masked(20, 0xF0);
    public static final Field<SmInfo> SM_STATE = Field.masked(20, 0x0F);

    private SmInfo(byte[] bytes) {
        super(TYPE, bytes);
    }

    public static SmInfo of(Guid port, long smKey, int actCount, int priority, SmState state) {
        return TYPE.zero()
                .edit()
                .set(GUID, port.value())
                .set(SM_KEY, smKey)
                .set(ACT_COUNT, actCount)
                .set(PRIORITY, priority)
                .set(SM_STATE, state.code())
                .build();
    }

    public Guid guid() {
        return new Guid(get(GUID));
    }

    public int priority() {
        return get(PRIORITY);
    }

    public SmState state() {
        return SmState.ofCode(get(SM_STATE));
    }

    @Override
    protected SmInfo withoutSecrets() {
        return with(SM_KEY, 0);
    }
}
