package dev.heddle.ib;

/** The speed of one physical lane. The constants are in ascending order. */
public enum LinkSpeed {
    SDR(2.5),
    DDR(5),
    QDR(10),
    /** A vendor speed, which PortInfo shows as QDR. */
    FDR10(10),
    FDR(14),
    EDR(25),
    HDR(50),
    NDR(100),
    XDR(200);

    private final double gbps;

    LinkSpeed(double gbps) {
        this.gbps = gbps;
    }

    /** The nominal rate of one lane, as rate codes count it. */
    public double gbps() {
        return gbps;
    }

    /** What one lane carries: up to QDR, the line code takes a fifth of the nominal rate. */
    public double dataGbps() {
        return compareTo(QDR) <= 0 ? gbps * 0.8 : gbps;
    }
}
