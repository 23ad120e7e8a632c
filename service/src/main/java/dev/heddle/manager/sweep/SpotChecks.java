package dev.heddle.manager.sweep;

import dev.heddle.ib.Lid;
import dev.heddle.manager.election.Manager;
import dev.heddle.manager.snapshot.Snapshot;
import dev.heddle.model.fabric.Fabric;
import dev.heddle.model.fabric.FabricNode;
import dev.heddle.model.fabric.FabricPort;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.PortId;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What a light sweep reads although nothing points to it. A manager that was master for a while and then died leaves no
 * trap or flag behind, only its LID in the ports that it wrote to.
 */
final class SpotChecks {
    private static final int PORTS_IN_TURN = 8;

    private int next;

    /** Adds the ports where such a manager would have begun, and a few of all the others in turn. */
    Set<PortId> addTo(Set<PortId> suspects, Snapshot snapshot, List<Manager> managers) {
        Set<PortId> ports = new LinkedHashSet<>(suspects);
        managers.forEach(manager -> ports.add(manager.port()));
        List<EndPort> all = snapshot.topology().endPorts();
        for (int i = 0; i < Math.min(PORTS_IN_TURN, all.size()); i++) {
            next = (next + 1) % all.size();
            ports.add(all.get(next).id());
        }
        return ports;
    }

    /** Whether a port that had our LID as its master's now has another. A port that has restarted has none. */
    static boolean showRival(Fabric before, Fabric now) {
        Lid ours = Optional.ofNullable(before.local())
                .flatMap(before::port)
                .map(port -> port.info().lid())
                .orElse(Lid.UNASSIGNED);
        for (FabricNode node : now.changedSince(before)) {
            for (FabricPort port : node.endPorts()) {
                Lid master = port.info().masterSmLid();
                if (master.isUnicast()
                        && !master.equals(ours)
                        && before.port(node.idOf(port))
                                .filter(was -> was.info().masterSmLid().equals(ours))
                                .isPresent()) {
                    return true;
                }
            }
        }
        return false;
    }
}
