package dev.heddle.manager.sweep;

import dev.heddle.ib.Guid;
import dev.heddle.ib.PKey;
import dev.heddle.ib.mad.Capability;
import dev.heddle.ib.mad.PortState;
import dev.heddle.manager.sweep.program.PortMemory;
import dev.heddle.model.fabric.Fabric;
import dev.heddle.model.fabric.FabricNode;
import dev.heddle.model.fabric.FabricPort;
import dev.heddle.model.forwarding.VlAssignment;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.Topology;
import dev.heddle.policy.groups.Applicant;
import dev.heddle.policy.groups.Group;
import dev.heddle.policy.groups.Membership;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decides which hosts must be asked to join their groups again, and forgets the joins of those that are gone. */
final class Registrations {
    private final Membership membership;
    private final PortMemory ports;

    /** Its Active end ports have been so at every look since their hosts last told us of their groups, or were asked to. */
    private Fabric registered = Fabric.EMPTY;

    private boolean singleVl = true;

    Registrations(Membership membership, PortMemory ports) {
        this.membership = membership;
        this.ports = ports;
    }

    /** Linux forgets its groups when its port goes down, and a port that we had lost sight of is in none of ours. */
    void forgetLapsed(Fabric fabric, Topology topology) {
        for (FabricNode node : fabric.changedSince(registered)) {
            for (FabricPort port : node.endPorts()) {
                if (port.isActive() && !wasActiveInPlace(node.idOf(port), port)) {
                    ports.oweReregistration(node.idOf(port));
                }
            }
        }
        registered = fabric;
        Map<Guid, Applicant> asked = new HashMap<>();
        for (Guid guid : membership.hosts().takeDisplaced()) {
            portAtLeast(PortState.ACTIVE, topology, guid).ifPresent(id -> {
                ports.oweReregistration(id);
                FabricPort port = fabric.port(id).orElseThrow();
                if (port.info().has(Capability.CLIENT_REREGISTRATION)) {
                    asked.put(guid, Applicant.of(fabric.node(id.node()).orElseThrow(), port));
                }
            });
        }
        forgetFormerMembers(topology);
        // A port that we know as Armed may have gone Active without an answer, and its host may have joined since.
        membership
                .hosts()
                .forget((group, member) ->
                        portAtLeast(PortState.ARMED, topology, member).isEmpty()
                                || cannotRejoin(asked.get(member), group));
    }

    /** A host that registers again forgets its groups without leaving them, so one that will be refused is taken out. */
    private static boolean cannotRejoin(@Nullable Applicant port, Group group) {
        return port != null && !group.parameters().isCarriedBy(port);
    }

    /**
     * Takes a port off the trees that were kept for it once it has lost its link or any key, since the partitions of those
     * trees are not known. Returns whether a tree has changed.
     */
    boolean forgetFormerMembers(Topology topology) {
        return membership
                .takeover()
                .forget(was -> portAtLeast(PortState.ACTIVE, topology, was.port())
                        .flatMap(registered::port)
                        .filter(now -> now.pKeys() == null || keepsPartitions(was.pKeys(), now.pKeys()))
                        .isEmpty());
    }

    private static boolean keepsPartitions(List<PKey> before, List<PKey> now) {
        List<PKey> partitions = now.stream().map(PKey::limited).toList();
        return before.stream().filter(PKey::isValid).map(PKey::limited).allMatch(partitions::contains);
    }

    /** Where a port is cabled tells it from a twin with its GUID. */
    private boolean wasActiveInPlace(PortId id, FabricPort port) {
        return registered
                .port(id)
                .filter(was ->
                        was.isActive() && was.guid().equals(port.guid()) && Objects.equals(was.peer(), port.peer()))
                .isPresent();
    }

    private Optional<PortId> portAtLeast(PortState least, Topology topology, Guid guid) {
        return topology.endPort(guid)
                .map(EndPort::id)
                .filter(id -> registered
                        .port(id)
                        .filter(port -> port.state().compareTo(least) >= 0)
                        .isPresent());
    }

    /** Hosts keep the SLs of their groups and paths until they register again, and other VLs need other SLs. */
    void withdrawSls(Topology topology, VlAssignment vls) {
        if (vls.isSingle() != singleVl) {
            singleVl = vls.isSingle();
            topology.endPorts()
                    .forEach(port ->
                            portAtLeast(PortState.ACTIVE, topology, port.guid()).ifPresent(ports::oweReregistration));
        }
    }

    /** Notes that the hosts of all ports that are Active now have registered, or been asked to. */
    void noteRegistered(Fabric fabric) {
        registered = fabric;
    }
}
