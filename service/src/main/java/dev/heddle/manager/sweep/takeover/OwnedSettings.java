package dev.heddle.manager.sweep.takeover;

/**
 * The settings of a fabric that this installation wrote itself, or that its operator has given up. Only these may be
 * overwritten on ports that are in use.
 *
 * @param subnetPrefix 0 for none
 * @param qosUnset whether it has been master without QoS settings since another manager last was. Settings that come
 *     later are then its operator's own change, and no attempt to describe that manager's tables.
 */
public record OwnedSettings(long subnetPrefix, boolean qos, boolean qosUnset) {
    public static final OwnedSettings NONE = new OwnedSettings(0, false, false);

    public OwnedSettings afterAnotherManager() {
        return new OwnedSettings(subnetPrefix, qos, false);
    }
}
