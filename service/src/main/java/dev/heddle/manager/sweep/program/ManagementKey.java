package dev.heddle.manager.sweep.program;

/**
 * The M_Key that ports demand of whoever configures them.
 *
 * @param value 0 leaves ports open to all
 * @param protectionLevel 0 guards Sets; 1 also hides the key from Gets; 2 and 3 guard Gets as well
 * @param leaseSeconds how long after a violation a port that hears nothing from its manager drops its guard; 0 for never
 */
public record ManagementKey(long value, int protectionLevel, int leaseSeconds) {
    public static final ManagementKey NONE = new ManagementKey(0, 0, 0);

    public ManagementKey {
        if (protectionLevel < 0 || protectionLevel > 3) {
            throw new IllegalArgumentException("the M_Key protection level runs from 0 to 3, not " + protectionLevel);
        }
        if (leaseSeconds < 0 || leaseSeconds > 0xFFFF) {
            throw new IllegalArgumentException("the M_Key lease runs from 0 to 65535 seconds, not " + leaseSeconds);
        }
    }

    @Override
    public String toString() {
        return value == 0 ? "no M_Key" : "an M_Key at protection level " + protectionLevel;
    }
}
