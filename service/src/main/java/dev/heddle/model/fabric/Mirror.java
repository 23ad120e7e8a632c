package dev.heddle.model.fabric;

import dev.heddle.ib.Guid;
import dev.heddle.ib.mad.DirectedPath;
import dev.heddle.model.topology.PortId;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A sweep's working copy of a {@link Fabric}, which it updates with every answer. It has no lock: the sweep's thread
 * uses it, or the transport's while the sweep waits for its SMPs.
 */
public final class Mirror {
    private final Map<Guid, FabricNode> nodes;
    private final Map<PortId, Problem> deadEnds;
    private @Nullable PortId local;

    /** Shortest directed routes to the switches, made when first needed and dropped when one of their links goes. */
    private @Nullable Map<Guid, DirectedPath> paths;

    private boolean unlinkedSinceLastDrop;

    /** The nodes as they were last frozen, unless one has changed since. */
    private @Nullable Map<Guid, FabricNode> frozenNodes;

    public Mirror(Fabric fabric) {
        local = fabric.local();
        nodes = new LinkedHashMap<>(fabric.nodes());
        deadEnds = new LinkedHashMap<>(fabric.deadEnds());
    }

    public Fabric freeze() {
        if (frozenNodes == null) {
            frozenNodes = Collections.unmodifiableMap(new LinkedHashMap<>(nodes));
        }
        return new Fabric(local, frozenNodes, Collections.unmodifiableMap(new LinkedHashMap<>(deadEnds)));
    }

    public PortId local() {
        return Objects.requireNonNull(local, "the local port has not been discovered");
    }

    /** Forgets everything, unless this is the local port already. */
    public void startAt(PortId port) {
        if (!port.equals(local)) {
            nodes.clear();
            frozenNodes = null;
            deadEnds.clear();
            paths = null;
            local = port;
        }
    }

    /** The nodes as they are now; the list does not follow later changes. */
    public List<FabricNode> nodes() {
        return List.copyOf(nodes.values());
    }

    public List<FabricNode> switches() {
        return nodes.values().stream().filter(FabricNode::isSwitch).toList();
    }

    public Optional<FabricNode> findNode(Guid guid) {
        return Optional.ofNullable(nodes.get(guid));
    }

    public Optional<FabricPort> findPort(PortId id) {
        return Optional.ofNullable(portOrNull(id));
    }

    public FabricNode node(Guid guid) {
        return Objects.requireNonNull(nodes.get(guid), () -> "node " + guid + " is not known");
    }

    public FabricPort port(PortId id) {
        return Objects.requireNonNull(portOrNull(id), () -> "port " + id + " is not known");
    }

    public @Nullable PortId peerOf(PortId id) {
        FabricPort port = portOrNull(id);
        return port == null ? null : port.peer();
    }

    /** The far ends of all links of a switch, or of the link of one port of another node. */
    public List<PortId> neighboursOf(PortId agent) {
        FabricNode node = node(agent.node());
        return node.ports().stream()
                .filter(port -> node.isSwitch() || port.number() == agent.number())
                .map(FabricPort::peer)
                .filter(Objects::nonNull)
                .toList();
    }

    private @Nullable FabricPort portOrNull(PortId id) {
        FabricNode node = nodes.get(id.node());
        return node == null ? null : node.portOrNull(id.number());
    }

    public boolean isSwitch(Guid guid) {
        FabricNode node = nodes.get(guid);
        return node != null && node.isSwitch();
    }

    /** A switch, named by its port 0, answers for all its ports. Any other port answers for itself. */
    public PortId agentOf(PortId port) {
        return port.number() != 0 && isSwitch(port.node()) ? new PortId(port.node(), 0) : port;
    }

    public void put(FabricNode node) {
        nodes.put(node.guid(), node);
        frozenNodes = null;
    }

    public void updatePort(PortId id, UnaryOperator<FabricPort> change) {
        FabricNode node = node(id.node());
        put(node.withPort(change.apply(Objects.requireNonNull(node.portOrNull(id.number())))));
    }

    public void updateSwitch(Guid guid, UnaryOperator<FabricSwitch> change) {
        FabricNode node = node(guid);
        put(node.withForwarding(change.apply(node.asSwitch())));
    }

    /** Joins two ports that have no peer, of which the first can be reached. */
    public void link(PortId near, PortId far) {
        updatePort(near, port -> port.withPeer(far));
        updatePort(far, port -> port.withPeer(near));
        deadEnds.remove(near);
        deadEnds.remove(far);
        if (paths != null && isSwitch(far.node()) && !paths.containsKey(far.node())) {
            paths.put(far.node(), pathBeyond(near));
        }
    }

    public void unlink(PortId end) {
        PortId peer = peerOf(end);
        if (peer != null) {
            if (mayCarryRoute(end, peer) || mayCarryRoute(peer, end)) {
                unlinkedSinceLastDrop = true;
                paths = null;
            }
            updatePort(end, port -> port.withPeer(null));
            updatePort(peer, port -> port.withPeer(null));
        }
    }

    /** Most cables between switches are on no directed route, and their loss takes nothing out of reach. */
    private boolean mayCarryRoute(PortId exit, PortId entry) {
        DirectedPath near = paths == null ? null : paths.get(exit.node());
        DirectedPath far = paths == null ? null : paths.get(entry.node());
        return near == null || far == null || (near.canExtend() && far.equals(near.then(exit.number())));
    }

    public List<PortId> deadEnds() {
        return List.copyOf(deadEnds.keySet());
    }

    public Optional<Problem> deadEnd(PortId port) {
        return Optional.ofNullable(deadEnds.get(port));
    }

    /** Whether a port's link is Active, and leads to a node that answers but is left out. */
    public boolean isWorkingDeadEnd(PortId port) {
        Problem problem = deadEnds.get(port);
        return problem != null
                && problem.kind() != Problem.Kind.SILENT_NEIGHBOUR
                && port(port).isActive();
    }

    public void markDeadEnd(Problem problem) {
        unlink(problem.port());
        deadEnds.remove(problem.port());
        deadEnds.put(problem.port(), problem);
    }

    public void clearDeadEnd(PortId port) {
        deadEnds.remove(port);
    }

    /** The directed route to a port's agent. Each port of an adapter has a route of its own. */
    public DirectedPath pathTo(PortId port) {
        if (isSwitch(port.node())) {
            return Objects.requireNonNull(paths().get(port.node()), "the switch cannot be reached");
        }
        return port.equals(local) ? DirectedPath.LOCAL : pathBeyond(Objects.requireNonNull(peerOf(port)));
    }

    /** The directed route to whatever is cabled to a switch's port, or to the local one. */
    public DirectedPath pathBeyond(PortId port) {
        return pathTo(port).then(port.number());
    }

    /** The ports by which the directed route to a port leaves each node on its way. */
    public List<PortId> exitsTowards(PortId port) {
        DirectedPath path = pathTo(port);
        List<PortId> exits = new ArrayList<>();
        Guid node = local().node();
        for (int hop = 1; hop <= path.hops(); hop++) {
            PortId exit = new PortId(node, path.port(hop));
            exits.add(exit);
            node = Objects.requireNonNull(peerOf(exit)).node();
        }
        return exits;
    }

    /** Forgets the switches and adapter ports to which no directed route is left. */
    public void dropUnreachable() {
        if (!unlinkedSinceLastDrop) {
            return;
        }
        Map<Guid, DirectedPath> reachable = paths();
        List<PortId> lost = new ArrayList<>();
        for (FabricNode node : nodes.values()) {
            for (FabricPort port : node.endPorts()) {
                PortId id = node.idOf(port);
                if (node.isSwitch() ? !reachable.containsKey(node.guid()) : !isReachableAdapter(id, port.peer())) {
                    lost.add(id);
                }
            }
        }
        lost.forEach(this::remove);
        deadEnds.keySet().removeIf(port -> findPort(port).isEmpty());
        unlinkedSinceLastDrop = false;
    }

    private boolean isReachableAdapter(PortId port, @Nullable PortId peer) {
        if (port.equals(local) || (peer != null && peer.equals(local))) {
            return true;
        }
        DirectedPath toSwitch = peer == null ? null : paths().get(peer.node());
        return toSwitch != null && toSwitch.canExtend();
    }

    private void remove(PortId endPort) {
        FabricNode node = node(endPort.node());
        List<FabricPort> kept = new ArrayList<>();
        for (FabricPort port : node.ports()) {
            if (node.isSwitch() || port.number() == endPort.number()) {
                unlink(node.idOf(port));
            } else {
                kept.add(port);
            }
        }
        if (kept.isEmpty()) {
            nodes.remove(node.guid());
            frozenNodes = null;
        } else {
            put(node.withPorts(kept));
        }
    }

    private Map<Guid, DirectedPath> paths() {
        if (paths == null) {
            paths = searchPaths();
        }
        return paths;
    }

    private Map<Guid, DirectedPath> searchPaths() {
        Map<Guid, DirectedPath> found = new HashMap<>();
        Queue<Guid> queue = new ArrayDeque<>();
        PortId first = isSwitch(local().node()) ? local() : peerOf(local());
        if (first != null && isSwitch(first.node())) {
            found.put(first.node(), first.equals(local) ? DirectedPath.LOCAL : DirectedPath.of(local().number()));
            queue.add(first.node());
        }
        while (!queue.isEmpty()) {
            FabricNode sw = node(queue.remove());
            DirectedPath path = Objects.requireNonNull(found.get(sw.guid()));
            for (FabricPort port : sw.ports()) {
                PortId peer = port.peer();
                if (peer != null && path.canExtend() && !found.containsKey(peer.node()) && isSwitch(peer.node())) {
                    found.put(peer.node(), path.then(port.number()));
                    queue.add(peer.node());
                }
            }
        }
        return found;
    }
}
