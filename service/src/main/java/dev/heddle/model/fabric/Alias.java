package dev.heddle.model.fabric;

import dev.heddle.ib.Guid;

/**
 * A further GUID of an end port, which shares the port's LIDs and P_Keys.
 *
 * @param port the port's own GUID
 * @param index its place among the port's GUIDs, where the port's own is 0
 */
public record Alias(Guid guid, Guid port, int index) {
    /** Zero marks an empty index, and ConnectX-3's driver marks one that is to be emptied with all ones. */
    public static boolean isUsable(Guid guid) {
        return guid.value() != 0 && guid.value() != -1;
    }
}
