package dev.heddle.sim;

/**
 * What a node's firmware offers of congestion control.
 *
 * @param tableBlocks the capacity of an adapter's table; 0 for a node that lacks the class
 * @param key the CC_Key without which requests are dropped; 0 for none
 */
public record CongestionSupport(int tableBlocks, long key) {
    public static final CongestionSupport USUAL = new CongestionSupport(2, 0);
    public static final CongestionSupport NONE = new CongestionSupport(0, 0);
}
