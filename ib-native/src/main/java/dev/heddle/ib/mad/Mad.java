package dev.heddle.ib.mad;

/** One management datagram: 256 bytes, or any length from its headers up if RMPP carries it. */
public final class Mad extends Struct<Mad> {
    public static final int SIZE = 256;
    public static final int HEADER_SIZE = 24;

    public static final Field<Mad> BASE_VERSION = Field.bytes(0, 1);
    public static final Field<Mad> MANAGEMENT_CLASS = Field.bytes(1, 1);
    public static final Field<Mad> CLASS_VERSION = Field.bytes(2, 1);
    public static final Field<Mad> METHOD = Field.bytes(3, 1);
    public static final Field<Mad> STATUS = Field.bytes(4, 2);
    public static final LongField<Mad> TRANSACTION_ID = new LongField<>(8);
    /** The half of the transaction ID that is the sender's: the kernel overwrites the other in every request. */
    public static final Field<Mad> TRANSACTION_ID_LOW = Field.bytes(12, 4);

    public static final Field<Mad> ATTRIBUTE_ID = Field.bytes(16, 2);
    public static final Field<Mad> MODIFIER = Field.bytes(20, 4);

    private static final Mad BLANK = new Mad(new byte[SIZE]);

    private Mad(byte[] bytes) {
        super(bytes);
    }

    /** Checks for a header with a known class and method, and keeps the array: nothing may change it afterwards. */
    public static Mad wrap(byte[] bytes) {
        if (bytes.length < HEADER_SIZE) {
            throw new MalformedMadException(bytes.length + " bytes are too few for a MAD header");
        }
        ManagementClass.ofCode(MANAGEMENT_CLASS.read(bytes));
        Method.ofCode(METHOD.read(bytes));
        return new Mad(bytes);
    }

    /** Starts a MAD of any length from nothing but zeros. */
    public static Editor<Mad> blank(int length) {
        return new Editor<>(BLANK, new byte[length]);
    }

    /** Starts a MAD of 256 bytes. The transport gives requests their transaction ID. */
    public static Editor<Mad> request(ManagementClass managementClass, Method method, int attributeId, int modifier) {
        return blank(SIZE)
                .set(BASE_VERSION, 1)
                .set(MANAGEMENT_CLASS, managementClass.code())
                .set(CLASS_VERSION, managementClass.version())
                .set(METHOD, method.code())
                .set(ATTRIBUTE_ID, attributeId)
                .set(MODIFIER, modifier);
    }

    public ManagementClass managementClass() {
        return ManagementClass.ofCode(get(MANAGEMENT_CLASS));
    }

    public Method method() {
        return Method.ofCode(get(METHOD));
    }

    /** The status, without the direction bit of a directed-route SMP. */
    public MadStatus status() {
        return new MadStatus(get(isDirected() ? Smp.DIRECTED_STATUS : STATUS));
    }

    public long transactionId() {
        return get(TRANSACTION_ID);
    }

    public int attributeId() {
        return get(ATTRIBUTE_ID);
    }

    public int modifier() {
        return get(MODIFIER);
    }

    public boolean isDirected() {
        return get(MANAGEMENT_CLASS) == ManagementClass.SMP_DIRECTED.code();
    }

    /** Whether the versions are those that the codecs implement. */
    public boolean hasKnownVersion() {
        return get(BASE_VERSION) == 1 && get(CLASS_VERSION) == managementClass().version();
    }

    /** Whether the fields of the class's own header can be read. Only RMPP delivers fewer than 256 bytes. */
    public boolean isComplete() {
        ManagementClass managementClass = managementClass();
        return length()
                >= (managementClass == ManagementClass.SUBNET_ADMINISTRATION ? managementClass.dataOffset() : SIZE);
    }

    public boolean carries(AttributeType<?> type) {
        return attributeId() == type.id();
    }

    public <A extends Attribute<A>> A attribute(AttributeType<A> type) {
        if (!carries(type)) {
            throw new MalformedMadException("expected " + type + " in " + this);
        }
        return read(managementClass().dataOffset(), type);
    }

    /** A copy of this request as its response. Transaction ID, M_Key, hop pointer and paths are echoed. */
    public Mad response(MadStatus status) {
        return responseEditor(status).build();
    }

    public Mad response(MadStatus status, Attribute<?> attribute) {
        return responseEditor(status)
                .put(managementClass().dataOffset(), attribute)
                .build();
    }

    /** The bytes to send, under the given transaction ID. */
    public byte[] toBytes(int transactionId) {
        byte[] copy = toBytes();
        TRANSACTION_ID_LOW.write(copy, transactionId);
        return copy;
    }

    private Editor<Mad> responseEditor(MadStatus status) {
        Editor<Mad> response = edit().set(METHOD, method().response().code()).set(STATUS, status.code());
        return isDirected() ? response.set(Smp.RETURNING, true) : response;
    }

    @Override
    protected Mad over(byte[] content) {
        return new Mad(content);
    }

    /** The header alone, since the rest may hold keys. */
    @Override
    public String toString() {
        return "MAD[class 0x%02x, method 0x%02x, attribute 0x%04x, modifier 0x%x, status %s]"
                .formatted(get(MANAGEMENT_CLASS), get(METHOD), attributeId(), modifier(), status());
    }
}
