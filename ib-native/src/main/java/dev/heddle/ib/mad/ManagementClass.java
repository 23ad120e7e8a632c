package dev.heddle.ib.mad;

import org.jspecify.annotations.Nullable;

/** The management classes that a subnet manager speaks. */
public enum ManagementClass {
    SMP_LID_ROUTED(0x01, 1, 64),
    SMP_DIRECTED(0x81, 1, 64),
    SUBNET_ADMINISTRATION(0x03, 2, 56),
    PERFORMANCE(0x04, 1, 64),
    CONGESTION_CONTROL(0x21, 2, 64);

    private static final @Nullable ManagementClass[] BY_CODE = new ManagementClass[256];

    static {
        for (ManagementClass known : values()) {
            BY_CODE[known.code] = known;
        }
    }

    private final int code;
    private final int version;
    private final int dataOffset;

    ManagementClass(int code, int version, int dataOffset) {
        this.code = code;
        this.version = version;
        this.dataOffset = dataOffset;
    }

    static ManagementClass ofCode(int code) {
        ManagementClass known = BY_CODE[code];
        if (known == null) {
            throw new MalformedMadException("unknown management class 0x" + Integer.toHexString(code));
        }
        return known;
    }

    public int code() {
        return code;
    }

    public int version() {
        return version;
    }

    /** The byte at which the attribute begins. */
    public int dataOffset() {
        return dataOffset;
    }

    public boolean isSmp() {
        return this == SMP_LID_ROUTED || this == SMP_DIRECTED;
    }
}
