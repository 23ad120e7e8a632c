package dev.heddle.policy.partition;

/**
 * The options of OpenSM that change what a partitions.conf means.
 *
 * @param qos without it, the {@code sl} of a rule has no effect
 * @param allowBothPKeys without it, {@code both} means {@code full}
 * @param known whether these are what OpenSM ran with. If not, each line that depends on them gets a warning.
 */
public record ConfOptions(boolean qos, boolean allowBothPKeys, boolean known) {
    /** For a file that comes without its opensm.conf, and is taken at its word. */
    public static final ConfOptions UNKNOWN = new ConfOptions(true, true, false);

    public static ConfOptions of(boolean qos, boolean allowBothPKeys) {
        return new ConfOptions(qos, allowBothPKeys, true);
    }
}
