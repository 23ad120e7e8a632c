package dev.heddle.ib;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Optional;

/** A rate as the SA names it. The constants are in ascending order; their codes are not. */
public enum Rate {
    GBPS_2_5(2.5, 2),
    GBPS_5(5, 5),
    GBPS_10(10, 3),
    GBPS_14(14, 11),
    GBPS_20(20, 6),
    GBPS_25(25, 15),
    GBPS_28(28, 19),
    GBPS_30(30, 4),
    GBPS_40(40, 7),
    GBPS_50(50, 20),
    GBPS_56(56, 12),
    GBPS_60(60, 8),
    GBPS_80(80, 9),
    GBPS_100(100, 16),
    GBPS_112(112, 13),
    GBPS_120(120, 10),
    GBPS_168(168, 14),
    GBPS_200(200, 17),
    GBPS_300(300, 18),
    GBPS_400(400, 21),
    GBPS_600(600, 22),
    GBPS_800(800, 23),
    GBPS_1200(1200, 24),
    GBPS_1600(1600, 25);

    private static final Rate[] ASCENDING = values();

    private final double gbps;
    private final int code;

    Rate(double gbps, int code) {
        this.gbps = gbps;
        this.code = code;
    }

    public static Optional<Rate> ofCode(int code) {
        return Arrays.stream(ASCENDING).filter(rate -> rate.code == code).findFirst();
    }

    public static Optional<Rate> ofGbps(double gbps) {
        return Arrays.stream(ASCENDING).filter(rate -> rate.gbps == gbps).findFirst();
    }

    /** The highest named rate that a link of this width and speed carries. */
    public static Rate of(LinkWidth width, LinkSpeed speed) {
        int index = ASCENDING.length - 1;
        while (ASCENDING[index].gbps > width.lanes() * speed.gbps()) {
            index--;
        }
        return ASCENDING[index];
    }

    public double gbps() {
        return gbps;
    }

    public int code() {
        return code;
    }

    public Rate min(Rate other) {
        return gbps <= other.gbps ? this : other;
    }

    @Override
    public String toString() {
        return BigDecimal.valueOf(gbps).stripTrailingZeros().toPlainString() + " Gb/s";
    }
}
