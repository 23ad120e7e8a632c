package dev.heddle.ib.mad;

/** The logical state of a port, in the order in which a port comes up. */
public enum PortState {
    DOWN(1),
    INIT(2),
    ARMED(3),
    ACTIVE(4);

    private static final int ACTIVE_DEFER = 5;

    private final int code;

    PortState(int code) {
        this.code = code;
    }

    static PortState ofCode(int code) {
        return switch (code) {
            case 1 -> DOWN;
            case 2 -> INIT;
            case 3 -> ARMED;
            case 4, ACTIVE_DEFER -> ACTIVE;
            default -> throw new MalformedMadException("unknown port state " + code);
        };
    }

    public int code() {
        return code;
    }
}
