package dev.heddle.manager.sweep.discover;

/** How closely discovery looks at a switch, in ascending order. */
public enum DiscoveryDepth {
    /** One SwitchInfo, which tells whether any of its ports has changed. */
    SWITCH_INFO,
    /** All its ports. A link that has stayed Active is trusted to lead where it did. */
    PORTS,
    /** All its ports, and the node behind each of them. */
    NEIGHBOURS
}
