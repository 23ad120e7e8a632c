package dev.heddle.model.forwarding;

/**
 * How a routing uses VLs. A path's SL depends on the switches at its two ends, and a connection uses the SL
 * of its first path in both directions. On several VLs, multicast uses SL 0.
 *
 * @param count the VLs that switch-to-switch links must run
 * @param serviceLevels by source switch, then destination switch; empty when all paths have SL 0
 */
public record VlAssignment(int count, byte[][] serviceLevels, SlToVlMap map) {
    /** Sound on one VL, and so under any SL that is mapped alike throughout the fabric. */
    public static final VlAssignment SINGLE = layered(1, new byte[0][]);

    public static final int MULTICAST_SERVICE_LEVEL = 0;

    /** The data VLs that a port can have; the sixteenth is for management. */
    public static final int MAX = 15;

    /** Each SL travels on the VL of its number, all the way. */
    public static VlAssignment layered(int count, byte[][] serviceLevels) {
        return new VlAssignment(count, serviceLevels, new SlToVlMap.ByServiceLevel(count));
    }

    public boolean isSingle() {
        return count == 1;
    }

    /** The SL on which a group's tree is planned and proved, and that its members are told. */
    public int multicastSl(int wanted) {
        return isSingle() ? wanted : MULTICAST_SERVICE_LEVEL;
    }

    public int serviceLevel(int fromSwitch, int toSwitch) {
        return serviceLevels.length == 0 ? 0 : serviceLevels[fromSwitch][toSwitch];
    }
}
