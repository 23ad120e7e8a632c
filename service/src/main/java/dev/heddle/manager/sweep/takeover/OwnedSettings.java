package dev.heddle.manager.sweep.takeover;

/**
 * The settings of a fabric that this installation wrote itself, or that its operator has given up. Only these may be
 * overwritten on ports that are in use.
 *
 * @param subnetPrefix 0 for none
 */
public record OwnedSettings(long subnetPrefix, boolean qos) {
    public static final OwnedSettings NONE = new OwnedSettings(0, false);
}
