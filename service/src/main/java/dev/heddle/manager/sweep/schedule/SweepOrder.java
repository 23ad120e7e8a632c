package dev.heddle.manager.sweep.schedule;

import dev.heddle.model.topology.PortId;
import java.util.List;
import java.util.Set;

/**
 * All that was asked of the next sweep while it waited.
 *
 * @param suspects ports that are believed to have changed
 */
public record SweepOrder(Sweep sweep, Set<SweepKind> kinds, Set<PortId> suspects, List<PortCommand> commands) {
    public boolean includes(SweepKind kind) {
        return kinds.contains(kind);
    }
}
