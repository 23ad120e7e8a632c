package dev.heddle.model.forwarding;

/**
 * How a routing uses virtual lanes. A path's SL depends on the switches at its two ends, and a connection uses the SL
 * of its first path in both directions. On several lanes, multicast uses SL 0.
 *
 * @param count the lanes that switch-to-switch links must run
 * @param serviceLevels by source switch, then destination switch; empty when all paths have SL 0
 */
public record Lanes(int count, byte[][] serviceLevels, LaneMap map) {
    /** Sound on one lane, and so under any SL that is mapped alike throughout the fabric. */
    public static final Lanes SINGLE = layered(1, new byte[0][]);

    public static final int MULTICAST_SERVICE_LEVEL = 0;

    /** The data lanes that a port can have; the sixteenth is for management. */
    public static final int MOST = 15;

    /** Each SL travels on the lane of its number, all the way. */
    public static Lanes layered(int count, byte[][] serviceLevels) {
        return new Lanes(count, serviceLevels, new LaneMap.ByServiceLevel(count));
    }

    public boolean isSingle() {
        return count == 1;
    }

    /** The SL on which a group's tree is planned and proved, and that its members are told. */
    public int multicastLevel(int wanted) {
        return isSingle() ? wanted : MULTICAST_SERVICE_LEVEL;
    }

    public int serviceLevel(int fromSwitch, int toSwitch) {
        return serviceLevels.length == 0 ? 0 : serviceLevels[fromSwitch][toSwitch];
    }
}
