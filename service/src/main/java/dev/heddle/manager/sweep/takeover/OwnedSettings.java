package dev.heddle.manager.sweep.takeover;

/**
 * The settings of a fabric that this installation wrote itself, or that its operator has given up. Only these may be
 * overwritten on ports that are in use.
 *
 * @param subnetPrefix 0 for none
 * @param qosUnset whether it has been master without QoS settings since another manager last was. Settings that come
 *     later are then its operator's own change, and no attempt to describe that manager's tables.
 * @param lmc -1 for none
 * @param vlLimit whether links may get more VLs than those that run have
 */
public record OwnedSettings(long subnetPrefix, boolean qos, boolean qosUnset, int lmc, boolean vlLimit) {
    public static final OwnedSettings NONE = new OwnedSettings(0, false, false, -1, false);

    OwnedSettings with(long prefix, boolean ownsQos, boolean withoutQos) {
        return new OwnedSettings(prefix, ownsQos, withoutQos, lmc, vlLimit);
    }

    OwnedSettings withPorts(int ownedLmc, boolean ownsVlLimit) {
        return new OwnedSettings(subnetPrefix, qos, qosUnset, ownedLmc, ownsVlLimit);
    }

    public OwnedSettings afterAnotherManager() {
        return new OwnedSettings(subnetPrefix, qos, false, lmc, false);
    }
}
