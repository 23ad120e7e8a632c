package dev.heddle.ib.mad;

/** What the agent of a general-services class offers, and where it redirects to. Capability bits differ by class. */
public final class ClassPortInfo extends Attribute<ClassPortInfo> {
    public static final AttributeType<ClassPortInfo> TYPE =
            new AttributeType<>("ClassPortInfo", 0x01, 72, ClassPortInfo::new);

    public static final Field<ClassPortInfo> BASE_VERSION = Field.bytes(0, 1);
    public static final Field<ClassPortInfo> CLASS_VERSION = Field.bytes(1, 1);
    public static final Field<ClassPortInfo> CAPABILITY_MASK = Field.bytes(2, 2);
    public static final Field<ClassPortInfo> CAPABILITY_MASK_2 = new Field<>(32, 27);
    public static final Field<ClassPortInfo> RESP_TIME_VALUE = Field.masked(7, 0x1F);
    public static final Field<ClassPortInfo> REDIRECT_SL = Field.masked(25, 0xF0);
    public static final Field<ClassPortInfo> REDIRECT_LID = Field.bytes(28, 2);
    public static final Field<ClassPortInfo> REDIRECT_P_KEY = Field.bytes(30, 2);
    public static final Field<ClassPortInfo> REDIRECT_QP = Field.bytes(33, 3);
    public static final Field<ClassPortInfo> REDIRECT_Q_KEY = Field.bytes(36, 4);
    public static final Field<ClassPortInfo> TRAP_LID = Field.bytes(60, 2);
    public static final Field<ClassPortInfo> TRAP_P_KEY = Field.bytes(62, 2);
    public static final Field<ClassPortInfo> TRAP_QP = Field.bytes(65, 3);
    public static final Field<ClassPortInfo> TRAP_Q_KEY = Field.bytes(68, 4);

    private ClassPortInfo(byte[] bytes) {
        super(TYPE, bytes);
    }
}
