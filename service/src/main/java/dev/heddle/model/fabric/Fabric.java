package dev.heddle.model.fabric;

import dev.heddle.ib.Guid;
import dev.heddle.model.forwarding.LinearTable;
import dev.heddle.model.topology.PortId;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Every node that the manager can reach, by node GUID.
 *
 * @param local the manager's own port; absent before the first discovery
 * @param deadEnds the ports that are up and yet have no peer, each with the reason, longest untried first
 */
public record Fabric(@Nullable PortId local, Map<Guid, FabricNode> nodes, Map<PortId, Problem> deadEnds) {
    public static final Fabric EMPTY = new Fabric(null, Map.of(), Map.of());

    public Optional<FabricNode> node(Guid guid) {
        return Optional.ofNullable(nodes.get(guid));
    }

    public Optional<FabricPort> port(PortId id) {
        return node(id.node()).flatMap(node -> node.port(id.number()));
    }

    /** The linear table that a switch acknowledged; empty for any other GUID. */
    public LinearTable lft(Guid sw) {
        return node(sw).map(FabricNode::forwarding).map(FabricSwitch::lft).orElse(LinearTable.EMPTY);
    }

    /** The nodes that the earlier fabric lacks, or that have answered otherwise since. After a repair they are few. */
    @SuppressWarnings("ReferenceEquality") // Most nodes are the same objects in the same order, and need not be read.
    public List<FabricNode> changedSince(Fabric earlier) {
        List<FabricNode> changed = new ArrayList<>();
        Iterator<FabricNode> inOrder = earlier.nodes.values().iterator();
        for (FabricNode node : nodes.values()) {
            if (!(inOrder.hasNext() && inOrder.next() == node) && !earlier.holdsReadLike(node)) {
                changed.add(node);
            }
        }
        return changed;
    }

    private boolean holdsReadLike(FabricNode node) {
        FabricNode own = nodes.get(node.guid());
        return own != null && node.isReadLike(own);
    }

    /** Whether all that has changed is links between switches and forwarding tables, and so nothing of any end port. */
    public boolean differsOnlyBetweenSwitchesFrom(Fabric earlier) {
        return Objects.equals(local, earlier.local)
                && nodes.size() == earlier.nodes.size()
                && changedSince(earlier).stream()
                        .allMatch(node -> earlier.node(node.guid())
                                .filter(was -> was.isSwitch()
                                        && node.isSwitch()
                                        && withoutTrunks(node).isReadLike(earlier.withoutTrunks(was)))
                                .isPresent());
    }

    private FabricNode withoutTrunks(FabricNode sw) {
        return sw.withPorts(sw.ports().stream()
                .filter(port -> port.number() == 0 || facesEndPort(port))
                .toList());
    }

    private boolean facesEndPort(FabricPort port) {
        PortId peer = port.peer();
        return peer != null && node(peer.node()).filter(FabricNode::isSwitch).isEmpty();
    }
}
