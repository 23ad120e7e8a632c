package dev.heddle.ib.mad;

/** The state of a port's physical link. */
public enum PhysicalState {
    /** Any code without a name, which a base switch port 0 may well report. In a Set it means no change. */
    UNKNOWN(0),
    SLEEP(1),
    POLLING(2),
    DISABLED(3),
    TRAINING(4),
    LINK_UP(5),
    ERROR_RECOVERY(6),
    PHY_TEST(7);

    private static final PhysicalState[] BY_CODE = values();

    private final int code;

    PhysicalState(int code) {
        this.code = code;
    }

    static PhysicalState ofCode(int code) {
        return code < BY_CODE.length ? BY_CODE[code] : UNKNOWN;
    }

    public int code() {
        return code;
    }
}
