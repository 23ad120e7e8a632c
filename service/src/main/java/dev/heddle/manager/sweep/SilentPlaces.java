package dev.heddle.manager.sweep;

import dev.heddle.ib.Guid;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.ib.mad.SmInfo;
import dev.heddle.ib.mad.SmState;
import dev.heddle.ib.transport.Request;
import dev.heddle.manager.mkey.ManagementKey;
import dev.heddle.manager.mkey.NeighborMemory;
import dev.heddle.model.fabric.FabricNode;
import dev.heddle.model.fabric.Mirror;
import dev.heddle.model.fabric.Problem;
import dev.heddle.model.topology.PortAddress;
import dev.heddle.model.topology.PortId;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Deals with the ports behind which nothing answers, when that may be for want of a key that depends on the GUID. */
final class SilentPlaces {
    private SilentPlaces() {}

    /** Takes note of what discovery found. Returns whether another look may now be answered where this one was not. */
    static boolean review(SweepContext context, Mirror mirror) {
        ManagementKey key = context.settings().managementKey();
        if (key.isOff()) {
            return false;
        }
        context.neighbors().learn(mirror.freeze(), key.mayNeedNeighbors());
        List<PortId> silent = key.dependsOnGuid() ? in(mirror) : List.of();
        return !silent.isEmpty()
                && mayGuardGets(key, mirror)
                && context.neighbors()
                        .lookUp(silent.stream()
                                .map(port -> NeighborMemory.at(mirror.port(port)))
                                .collect(Collectors.toSet()));
    }

    /** Whether a part of the fabric that cannot be read is running, and may have a master. */
    static boolean mayHideMaster(SweepContext context, Mirror mirror) {
        ManagementKey key = context.settings().managementKey();
        List<PortId> running = key.dependsOnGuid() && mayGuardGets(key, mirror)
                ? in(mirror).stream()
                        .filter(port -> mirror.port(port).isActive())
                        .toList()
                : List.of();
        return !running.isEmpty()
                && (context.neighbors().isAwaited()
                        || running.contains(mirror.local())
                        || hasUnreadMaster(context, mirror));
    }

    /** Whether a peer calls through a switch that this manager cannot read, and so knows the fabric better. */
    static boolean hidePeer(SweepContext context, Mirror mirror) {
        return context.settings().managementKey().mayNeedNeighbors()
                && in(mirror).stream()
                        .anyMatch(port -> context.neighbors().hasPeerBeyond(NeighborMemory.at(mirror.port(port))));
    }

    private static boolean mayGuardGets(ManagementKey key, Mirror mirror) {
        return key.mayNeedNeighbors()
                || mirror.port(mirror.local()).info().get(PortInfo.M_KEY_PROTECT_BITS) >= ManagementKey.GUARDS_GETS;
    }

    /** Most adapters pass SMInfo up whatever its key, and a LID leads to the master through switches that cannot be read. */
    private static boolean hasUnreadMaster(SweepContext context, Mirror mirror) {
        PortInfo own = mirror.port(mirror.local()).info();
        if (!own.masterSmLid().isUnicast()
                || mirror.nodes().stream()
                        .flatMap(node -> node.endPorts().stream())
                        .anyMatch(port -> port.info().lid().equals(own.masterSmLid()))) {
            return false;
        }
        return context.transport()
                .exchange(Request.get(own.masterSmLid(), SmInfo.TYPE, 0).withRetries(1))
                .attribute(SmInfo.TYPE)
                .filter(info -> info.get(SmInfo.SM_STATE) == SmState.MASTER.code())
                .filter(info -> context.election().candidacy().allows(info.guid()))
                .isPresent();
    }

    /**
     * The switches that must answer Gets without a key for now. A new cable between two of them is silent at both ends, their
     * leases never end, and trying one switch's key at another's port could hand it to a host. A port that has had a host
     * is no reason, or any tenant could open its switch by keeping silent.
     */
    static Set<Guid> switchesToOpen(SweepContext context, Mirror mirror) {
        ManagementKey key = context.settings().managementKey();
        List<PortId> silent = key.needsNeighbors() ? in(mirror) : List.of();
        if (silent.size() < 2) {
            return Set.of();
        }
        Set<Guid> switchPorts = mirror.switches().stream()
                .map(FabricNode::endPorts)
                .map(ports -> ports.get(0).guid())
                .collect(Collectors.toSet());
        boolean mayBeACable = silent.stream()
                .anyMatch(port -> context.neighbors()
                        .behind(NeighborMemory.at(mirror.port(port)), key.listed())
                        .map(PortAddress::guid)
                        .map(switchPorts::contains)
                        .orElse(true));
        return mayBeACable
                ? silent.stream().map(PortId::node).filter(mirror::isSwitch).collect(Collectors.toSet())
                : Set.of();
    }

    private static List<PortId> in(Mirror mirror) {
        return mirror.deadEnds().stream()
                .filter(port -> mirror.deadEnd(port)
                        .filter(problem -> problem.kind() == Problem.Kind.SILENT_NEIGHBOUR)
                        .isPresent())
                .toList();
    }
}
