package dev.heddle.manager.sweep.discover;

import dev.heddle.ib.Guid;
import dev.heddle.ib.NodeType;
import dev.heddle.ib.mad.NodeInfo;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.ib.mad.PortState;
import dev.heddle.ib.mad.SwitchInfo;
import dev.heddle.model.fabric.FabricNode;
import dev.heddle.model.fabric.FabricPort;
import dev.heddle.model.fabric.FabricSwitch;
import dev.heddle.model.fabric.Mirror;
import dev.heddle.model.fabric.Problem;
import dev.heddle.model.topology.PortId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Turns sightings into links. A node that nobody has seen is taken at its word. A cable between two known switches
 * counts only once each has seen the other, which tells a moved cable from a duplicate GUID.
 */
final class Linker {
    private static final PortInfo UNREAD = PortInfo.TYPE.zero().with(PortInfo.PORT_STATE, PortState.DOWN.code());

    private final Mirror mirror;
    private final Agenda agenda;
    private final Map<PortId, Sighting> open = new LinkedHashMap<>();
    private final Set<Guid> admitted = new HashSet<>();

    /** The ports behind which another node has been, on a link that has stayed up since. */
    private final Set<PortId> impostors = new HashSet<>();

    private @Nullable Map<Guid, PortId> endPortsByGuid;

    Linker(Mirror mirror, Agenda agenda) {
        this.mirror = mirror;
        this.agenda = agenda;
        mirror.deadEnds().stream()
                .filter(port -> mirror.deadEnd(port)
                        .filter(was -> was.kind() == Problem.Kind.DUPLICATE_GUID && !was.isPlane())
                        .isPresent())
                .forEach(impostors::add);
    }

    /** Whether this discovery added the node. */
    boolean isNew(Guid node) {
        return admitted.contains(node);
    }

    /** Adds a node, or one more port of it, with nothing read yet. */
    void admit(NodeInfo info, PortId port) {
        if (info.nodeType() == NodeType.SWITCH) {
            List<FabricPort> ports = IntStream.rangeClosed(0, info.numPorts())
                    .mapToObj(number -> new FabricPort(number, info.portGuid(), UNREAD))
                    .toList();
            mirror.put(new FabricNode(info, "", ports, FabricSwitch.unread(SwitchInfo.TYPE.zero())));
            // What is remembered of an earlier visit in this discovery went with the node.
            ports.forEach(each -> agenda.forgetProbe(new PortId(port.node(), each.number())));
        } else {
            FabricNode node = mirror.findNode(port.node()).orElse(new FabricNode(info, "", List.of(), null));
            mirror.put(node.withPort(new FabricPort(port.number(), info.portGuid(), UNREAD)));
        }
        admitted.add(port.node());
        endPortsByGuid().put(info.portGuid(), mirror.agentOf(port));
        agenda.readAgain(port, DiscoveryDepth.NEIGHBOURS);
    }

    /** Removes the links that these sightings disprove. Their nodes may then be out of reach. */
    void note(List<Sighting> sightings) {
        for (Sighting sighting : sightings) {
            PortId formerPeer = mirror.peerOf(sighting.from());
            if (formerPeer != null && !(formerPeer.equals(sighting.to()) && matchesKnownNode(sighting))) {
                if (!formerPeer.node().equals(sighting.to().node())) {
                    impostors.add(sighting.from());
                }
                mirror.unlink(sighting.from());
                agenda.read(formerPeer, DiscoveryDepth.PORTS);
            }
            open.put(sighting.from(), sighting);
        }
    }

    /** Settles every sighting that can be settled, and asks for what is needed to settle the rest. */
    void resolve() {
        for (Sighting sighting : List.copyOf(open.values())) {
            if (mirror.findPort(sighting.from()).filter(FabricPort::isUp).isEmpty() || settle(sighting)) {
                open.remove(sighting.from());
            }
        }
    }

    private boolean settle(Sighting sighting) {
        PortId from = sighting.from();
        PortId to = sighting.to();
        if (mirror.peerOf(from) != null) {
            agenda.read(to, mirror.isSwitch(to.node()) ? DiscoveryDepth.PORTS : DiscoveryDepth.NEIGHBOURS);
            return true;
        }
        if (from.equals(to) || !matchesKnownNode(sighting)) {
            return false;
        }
        if (mirror.findPort(to).isEmpty() && holderOfPortGuid(sighting).isEmpty()) {
            admit(sighting.seen(), to);
            mirror.link(from, to);
            agenda.markProbed(to);
            return true;
        }
        Sighting back = open.get(to);
        if (back != null && back.to().equals(from) && mirror.peerOf(to) == null && matchesKnownNode(back)) {
            mirror.link(from, to);
            return true;
        }
        witnessOf(sighting).ifPresent(witness -> {
            agenda.read(witness, DiscoveryDepth.PORTS);
            if (agenda.hasRead(witness, DiscoveryDepth.PORTS)) {
                agenda.probe(witness);
            }
        });
        return false;
    }

    /** The port whose own probe can confirm or refute a sighting of something known. */
    private Optional<PortId> witnessOf(Sighting sighting) {
        PortId known = knownTwin(sighting).orElse(null);
        if (known == null || known.number() == 0) {
            return Optional.empty();
        }
        return mirror.isSwitch(known.node()) || known.equals(mirror.local())
                ? Optional.of(known)
                : Optional.ofNullable(mirror.peerOf(known));
    }

    private Optional<PortId> knownTwin(Sighting sighting) {
        return mirror.findPort(sighting.to()).isPresent() ? Optional.of(sighting.to()) : holderOfPortGuid(sighting);
    }

    private boolean matchesKnownNode(Sighting sighting) {
        NodeInfo seen = sighting.seen();
        boolean sameKind = mirror.findNode(seen.nodeGuid())
                .map(FabricNode::info)
                .map(known -> known.nodeType() == seen.nodeType() && known.numPorts() == seen.numPorts())
                .orElse(true);
        return sameKind
                && mirror.findPort(sighting.to())
                        .map(port -> port.guid().equals(seen.portGuid()))
                        .orElse(true);
    }

    private Optional<PortId> holderOfPortGuid(Sighting sighting) {
        Guid guid = sighting.seen().portGuid();
        return Optional.ofNullable(endPortsByGuid().get(guid))
                .filter(holder -> mirror.findPort(holder)
                        .filter(port -> port.guid().equals(guid))
                        .isPresent());
    }

    private Map<Guid, PortId> endPortsByGuid() {
        if (endPortsByGuid == null) {
            Map<Guid, PortId> index = new HashMap<>();
            for (FabricNode node : mirror.nodes()) {
                node.endPorts().forEach(port -> index.put(port.guid(), node.idOf(port)));
            }
            endPortsByGuid = index;
        }
        return endPortsByGuid;
    }

    boolean hasOpenSightings() {
        return !open.isEmpty();
    }

    /** A cable may have been plugged or moved between two looks, so both ends of each conflict are asked anew. */
    void askAgain() {
        List<PortId> ports = new ArrayList<>();
        for (Sighting sighting : open.values()) {
            ports.add(sighting.from());
            witnessOf(sighting).ifPresent(ports::add);
        }
        open.clear();
        for (PortId port : ports) {
            mirror.clearDeadEnd(port);
            agenda.forgetProbe(port);
            agenda.readAgain(port, DiscoveryDepth.NEIGHBOURS);
        }
    }

    /** Of two nodes with one GUID, the one whose link is in use stays, although the other happened to be found first. */
    void preferWorkingTwins() {
        for (Sighting sighting : open.values()) {
            knownTwin(sighting)
                    .filter(twin -> isIdleBeside(twin, sighting.from()))
                    .ifPresent(twin -> {
                        mirror.neighboursOf(twin).forEach(before -> mirror.markDeadEnd(duplicate(before, sighting)));
                        mirror.dropUnreachable();
                    });
        }
        resolve();
    }

    private boolean isIdleBeside(PortId twin, PortId working) {
        return isNew(twin.node())
                && !twin.node().equals(working.node())
                && mirror.findPort(working).filter(FabricPort::isActive).isPresent()
                && mirror.neighboursOf(twin).stream().map(mirror::port).noneMatch(FabricPort::isActive)
                && mirror.exitsTowards(working).stream()
                        .noneMatch(exit -> exit.node().equals(twin.node()));
    }

    /** Leaves out what is behind the sightings that no look could settle. */
    void turnAwayTheRest() {
        for (Sighting sighting : open.values()) {
            mirror.markDeadEnd(mirror.deadEnd(sighting.to())
                    .filter(back -> back.kind() != Problem.Kind.DUPLICATE_GUID)
                    .map(back -> new Problem(back.kind(), sighting.from(), "its link cannot be read from the far end"))
                    .orElseGet(() -> duplicate(sighting.from(), sighting)));
        }
        open.clear();
    }

    private Problem duplicate(PortId before, Sighting sighting) {
        boolean isPlane = !impostors.contains(before)
                && holderOfPortGuid(sighting)
                        .filter(holder -> holder.node().equals(sighting.to().node())
                                && holder.number() != 0
                                && holder.number() != sighting.to().number())
                        .isPresent();
        return new Problem(
                Problem.Kind.DUPLICATE_GUID,
                before,
                "the node behind it is left out: its node GUID "
                        + sighting.seen().nodeGuid() + " or port GUID "
                        + sighting.seen().portGuid() + " is in use elsewhere",
                sighting.seen().portGuid(),
                isPlane);
    }
}
