package dev.heddle.ib.sa;

/** How a query's MTU, rate or packet lifetime is to be compared with what is on offer. */
public enum Selector {
    GREATER_THAN(0),
    LESS_THAN(1),
    EXACTLY(2),
    BEST(3);

    private static final Selector[] BY_CODE = values();

    private final int code;

    Selector(int code) {
        this.code = code;
    }

    /** Takes the value of a two-bit selector field. */
    public static Selector ofCode(int code) {
        return BY_CODE[code];
    }

    public int code() {
        return code;
    }

    /** @param order how the offer compares with the query's value, as {@code compareTo} gives it */
    public boolean accepts(int order) {
        return switch (this) {
            case GREATER_THAN -> order > 0;
            case LESS_THAN -> order < 0;
            case EXACTLY -> order == 0;
            case BEST -> true;
        };
    }
}
