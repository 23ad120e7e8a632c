package dev.heddle.ib.mad;

import dev.heddle.ib.Lid;
import dev.heddle.ib.NodeType;
import java.util.Optional;

/** The content of a trap or an SA Report. A Report has the issuer's GID after these 64 bytes. */
public final class Notice extends Attribute<Notice> {
    public static final AttributeType<Notice> TYPE = new AttributeType<>("Notice", 0x02, 64, Notice::new);

    /** The producer type of the manager itself. Nodes give their {@link NodeType}'s code. */
    public static final int CLASS_MANAGER = 4;

    public static final Field<Notice> IS_GENERIC = Field.masked(0, 0x80);
    public static final Field<Notice> NOTICE_TYPE = Field.masked(0, 0x7F);
    public static final Field<Notice> PRODUCER_TYPE = Field.bytes(1, 3);
    public static final Field<Notice> TRAP_NUMBER = Field.bytes(4, 2);
    public static final Field<Notice> ISSUER_LID = Field.bytes(6, 2);
    public static final Field<Notice> TOGGLE = Field.masked(8, 0x80);
    public static final Field<Notice> COUNT = new Field<>(65, 15);

    /** Traps 64 to 67: the port or group. */
    public static final GidField<Notice> GID = new GidField<>(16);
    /** Trap 128. */
    public static final Field<Notice> SWITCH_LID = Field.bytes(10, 2);
    /** Traps 129 and above: the port concerned, or the source of the offending packet. */
    public static final Field<Notice> LID = Field.bytes(12, 2);
    /** Traps 129 to 131. */
    public static final Field<Notice> PORT = Field.bytes(14, 1);

    // Trap 144.
    public static final Field<Notice> OTHER_LOCAL_CHANGES = Field.masked(15, 0x01);
    public static final Field<Notice> CAPABILITY_MASK = Field.bytes(16, 4);
    public static final Field<Notice> SM_PRIORITY_CHANGED = Field.masked(21, 0x08);
    public static final Field<Notice> NODE_DESCRIPTION_CHANGED = Field.masked(21, 0x01);
    public static final Field<Notice> CAPABILITY_MASK_2 = Field.bytes(22, 2);
    /** Trap 256: the key that was tried. */
    public static final LongField<Notice> M_KEY = new LongField<>(24);

    private Notice(byte[] bytes) {
        super(TYPE, bytes);
    }

    public static Notice of(Trap trap, int producerType, Lid issuer) {
        return TYPE.zero()
                .edit()
                .set(IS_GENERIC, true)
                .set(NOTICE_TYPE, trap.noticeType())
                .set(PRODUCER_TYPE, producerType)
                .set(TRAP_NUMBER, trap.number())
                .set(ISSUER_LID, issuer.value())
                .build();
    }

    public static Notice linkStateChanged(Lid switchLid) {
        return of(Trap.LINK_STATE_CHANGED, NodeType.SWITCH.code(), switchLid).with(SWITCH_LID, switchLid.value());
    }

    /** Empty for a vendor's trap and for an unknown number. */
    public Optional<Trap> trap() {
        return isSet(IS_GENERIC) ? Trap.ofNumber(get(TRAP_NUMBER)) : Optional.empty();
    }

    public Lid issuer() {
        return new Lid(get(ISSUER_LID));
    }

    @Override
    protected Notice withoutSecrets() {
        return get(TRAP_NUMBER) == Trap.BAD_M_KEY.number() ? with(M_KEY, 0) : this;
    }
}
