package dev.heddle.manager.sa;

import dev.heddle.format.PrefixRoutes;

/**
 * What the SA grants to hosts. Each limit is for one port with its aliases, and 0 lifts it.
 *
 * @param assignedGuidByte the fourth byte of the alias GUIDs that the SA chooses
 */
public record SaSettings(
        int assignedGuidByte, int maxGroups, int maxServices, int maxSubscriptions, PrefixRoutes prefixRoutes) {
    public static final SaSettings DEFAULT = new SaSettings(0, 2048, 1024, 64, PrefixRoutes.NONE);
}
