package dev.heddle.manager.sweep.program;

import dev.heddle.ib.Guid;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.model.fabric.Fabric;
import dev.heddle.model.fabric.FabricNode;
import dev.heddle.model.fabric.Mirror;
import dev.heddle.model.topology.PortId;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a master remembers of its ports from sweep to sweep, beyond what they report. */
public final class PortMemory {
    /** A Set that a port acknowledged without showing all of it. */
    private record Unshown(PortInfo asked, PortInfo shown) {}

    private final Map<PortId, Unshown> unshown = new HashMap<>();
    private final Set<PortId> owedReregistration = new HashSet<>();

    final RateWriter rates = new RateWriter();
    final SwitchLifeWriter switchLife = new SwitchLifeWriter();

    /** The nodes as the last complete sweep left them, but for those with a link that was still coming up. */
    private Fabric settled = Fabric.EMPTY;

    private @Nullable WriteOrder settledOrder;

    /** The nodes that this sweep has given less than it intended. */
    private final Set<Guid> unserved = new HashSet<>();

    /**
     * The nodes whose ports may need a write. A repair leaves most of them as the last complete sweep did, and asks the
     * same of them. What is settled is forgotten here, in case this sweep does not complete.
     */
    List<Guid> takeUnsettled(Mirror mirror, WriteOrder order) {
        if (settledOrder == null || !settledOrder.asksOfPortsLike(order)) {
            settled = Fabric.EMPTY;
            unshown.keySet().removeIf(port -> mirror.findPort(port).isEmpty());
        }
        owedReregistration.removeIf(port -> mirror.findPort(port).isEmpty());
        settledOrder = null;
        unserved.clear();
        return mirror.freeze().changedSince(settled).stream()
                .map(FabricNode::guid)
                .toList();
    }

    void settle(Mirror mirror, WriteOrder order) {
        Fabric fabric = mirror.freeze();
        Map<Guid, FabricNode> nodes = new LinkedHashMap<>(fabric.nodes());
        for (FabricNode node : fabric.changedSince(settled)) {
            if (node.ports().stream().anyMatch(port -> port.isUp() && !port.isActive())) {
                nodes.remove(node.guid());
            }
        }
        nodes.keySet().removeAll(unserved);
        settled = new Fabric(fabric.local(), nodes, Map.of());
        settledOrder = order;
    }

    void noteUnserved(Guid node) {
        unserved.add(node);
    }

    /** Notes that the manager does not know this port's memberships and subscriptions, so it must make them again. */
    public void oweReregistration(PortId port) {
        owedReregistration.add(port);
    }

    /** Some ports do not report every field that they accept. Writing until they agree would never end. */
    boolean isSettled(PortId port, PortInfo present, PortInfo wanted) {
        if (PortSettings.agree(present, wanted)) {
            return true;
        }
        Unshown last = unshown.get(port);
        return last != null && PortSettings.agree(last.asked(), wanted) && PortSettings.agree(last.shown(), present);
    }

    void acknowledged(PortId port, PortInfo asked, PortInfo shown) {
        if (PortSettings.agree(asked, shown)) {
            unshown.remove(port);
        } else {
            unshown.put(port, new Unshown(asked, shown));
        }
    }

    Set<PortId> owedReregistration() {
        return owedReregistration;
    }
}
