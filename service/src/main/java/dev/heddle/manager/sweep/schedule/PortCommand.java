package dev.heddle.manager.sweep.schedule;

import dev.heddle.model.topology.PortId;

/** An operator's order to a switch port. */
public record PortCommand(PortId port, Action action) {
    public enum Action {
        DISABLE,
        ENABLE,
        /** Takes the link down, and lets it train again. */
        RESET
    }
}
