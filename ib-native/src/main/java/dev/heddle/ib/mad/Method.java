package dev.heddle.ib.mad;

import org.jspecify.annotations.Nullable;

/** What a MAD asks for or answers. */
public enum Method {
    GET(0x01),
    SET(0x02),
    TRAP(0x05),
    REPORT(0x06),
    TRAP_REPRESS(0x07),
    GET_TABLE(0x12),
    GET_TRACE_TABLE(0x13),
    GET_MULTI(0x14),
    DELETE(0x15),
    GET_RESPONSE(0x81),
    REPORT_RESPONSE(0x86),
    GET_TABLE_RESPONSE(0x92),
    GET_MULTI_RESPONSE(0x94),
    DELETE_RESPONSE(0x95);

    private static final int RESPONSE_BIT = 0x80;
    private static final @Nullable Method[] BY_CODE = new Method[256];

    static {
        for (Method known : values()) {
            BY_CODE[known.code] = known;
        }
    }

    private final int code;

    Method(int code) {
        this.code = code;
    }

    static Method ofCode(int code) {
        Method known = BY_CODE[code];
        if (known == null) {
            throw new MalformedMadException("unknown method 0x" + Integer.toHexString(code));
        }
        return known;
    }

    public int code() {
        return code;
    }

    /** TrapRepress counts, as it does for the kernel: it answers a trap, and nothing answers it. */
    public boolean isResponse() {
        return (code & RESPONSE_BIT) != 0 || this == TRAP_REPRESS;
    }

    /** The method that answers this request. */
    public Method response() {
        return switch (this) {
            case GET, SET -> GET_RESPONSE;
            case TRAP -> TRAP_REPRESS;
            case REPORT -> REPORT_RESPONSE;
            case GET_TABLE, GET_TRACE_TABLE -> GET_TABLE_RESPONSE;
            case GET_MULTI -> GET_MULTI_RESPONSE;
            case DELETE -> DELETE_RESPONSE;
            default -> throw new MalformedMadException("nothing answers " + this);
        };
    }
}
