package dev.heddle.policy.port;

/**
 * The timers and thresholds of switches and ports. A time is a code: 4.096 microseconds times two to its power.
 *
 * @param switchLife how long a packet may stay in a switch
 * @param subnetTimeout the longest way through the subnet, which is also the least time between a port's traps
 */
public record PortTimers(
        int switchLife,
        Queue towardsSwitch,
        Queue towardsEndNode,
        int subnetTimeout,
        int localPhyErrors,
        int overrunErrors) {
    public static final PortTimers DEFAULT = new PortTimers(18, new Queue(18, 7), new Queue(16, 7), 18, 8, 8);

    /**
     * When a switch port discards what it cannot send.
     *
     * @param headLife how long a packet may wait at the head of a VL's queue
     * @param stallCount after so many such discards in a row, the VL discards all for a while
     */
    public record Queue(int headLife, int stallCount) {}
}
