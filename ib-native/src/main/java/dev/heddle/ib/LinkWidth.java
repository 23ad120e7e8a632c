package dev.heddle.ib;

/** The number of physical lanes of a link. The constants are in ascending order; their codes are not. */
public enum LinkWidth {
    X1(1, 1),
    X2(2, 16),
    X4(4, 2),
    X8(8, 4),
    X12(12, 8);

    private final int lanes;
    private final int code;

    LinkWidth(int lanes, int code) {
        this.lanes = lanes;
        this.code = code;
    }

    public int lanes() {
        return lanes;
    }

    /** This width's bit in PortInfo's width fields. */
    public int code() {
        return code;
    }

    @Override
    public String toString() {
        return lanes + "x";
    }
}
