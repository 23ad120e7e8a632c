package dev.heddle.ib.mad;

import dev.heddle.ib.Lid;

/** The fields that subnet-management packets add to a {@link Mad}, and the ways to make one. */
public final class Smp {
    public static final LongField<Mad> M_KEY = new LongField<>(24);
    public static final Span.Bytes<Mad> DATA = new Span.Bytes<>(64, 64);

    // The rest exist only in directed-route SMPs.
    public static final Field<Mad> RETURNING = Field.masked(4, 0x80);
    public static final Field<Mad> HOP_POINTER = Field.bytes(6, 1);
    public static final Field<Mad> HOP_COUNT = Field.bytes(7, 1);
    public static final Field<Mad> DR_SLID = Field.bytes(32, 2);
    public static final Field<Mad> DR_DLID = Field.bytes(34, 2);
    /** Element n is the port by which hop n leaves. Element 0 is unused. */
    public static final Field<Mad> INITIAL_PATH = Field.bytes(128, 1);
    /** Element n is the port by which hop n arrived. Element 0 is unused. */
    public static final Field<Mad> RETURN_PATH = Field.bytes(192, 1);

    static final Field<Mad> DIRECTED_STATUS = new Field<>(33, 15);

    private static final int FIRST_HOP = INITIAL_PATH.element(1).offset() / Byte.SIZE;
    private static final Mad DIRECTED = Mad.request(ManagementClass.SMP_DIRECTED, Method.GET, 0, 0)
            .set(DR_SLID, Lid.PERMISSIVE.value())
            .set(DR_DLID, Lid.PERMISSIVE.value())
            .build();

    private Smp() {}

    public static Mad get(DirectedPath path, AttributeType<?> type, int modifier) {
        return directed(path, Method.GET, type, modifier).build();
    }

    public static Mad set(DirectedPath path, Attribute<?> value, int modifier) {
        return directed(path, Method.SET, value.type(), modifier)
                .put(DATA.start(), value)
                .build();
    }

    /** A LID-routed Get. The LID is not in the MAD but in the address that it is sent to. */
    public static Mad get(AttributeType<?> type, int modifier) {
        return Mad.request(ManagementClass.SMP_LID_ROUTED, Method.GET, type.id(), modifier)
                .build();
    }

    public static Mad trap(Notice notice) {
        return Mad.request(ManagementClass.SMP_LID_ROUTED, Method.TRAP, Notice.TYPE.id(), 0)
                .put(DATA.start(), notice)
                .build();
    }

    private static Editor<Mad> directed(DirectedPath path, Method method, AttributeType<?> type, int modifier) {
        return DIRECTED.edit()
                .set(Mad.METHOD, method.code())
                .set(Mad.ATTRIBUTE_ID, type.id())
                .set(Mad.MODIFIER, modifier)
                .set(HOP_COUNT, path.hops())
                .put(FIRST_HOP, path);
    }
}
