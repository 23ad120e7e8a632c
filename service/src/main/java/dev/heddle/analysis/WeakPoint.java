package dev.heddle.analysis;

import dev.heddle.model.topology.PortId;

/**
 * A single link or switch whose loss would cut off hosts.
 *
 * @param place port 0 of a switch, or the lower end of a link
 * @param hosts the host ports that would be outside the largest remaining component
 * @param attachedHosts those of them that are plugged into the link or switch itself
 */
public record WeakPoint(PortId place, int hosts, int attachedHosts) {
    public boolean isSwitch() {
        return place.number() == 0;
    }
}
