package dev.heddle.manager.sweep.takeover;

import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.ib.mad.Capability;
import dev.heddle.model.fabric.FabricNode;
import dev.heddle.model.fabric.FabricPort;
import dev.heddle.model.fabric.Mirror;
import dev.heddle.model.topology.PortId;
import dev.heddle.plan.multicast.TreeRequest;
import dev.heddle.policy.groups.Applicant;
import dev.heddle.policy.groups.Membership;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The groups that the switches' multicast tables tell of. They are served until their hosts have joined again. */
public final class InheritedGroups {
    private InheritedGroups() {}

    public static List<TreeRequest> in(Mirror mirror) {
        return members(mirror).entrySet().stream()
                .map(group -> tree(
                        group.getKey(),
                        group.getValue().stream()
                                .map(id -> mirror.port(id).guid())
                                .collect(Collectors.toSet())))
                .toList();
    }

    /** Tells the groups of a new master which MLIDs the hosts are using. */
    public static void takeOver(Mirror mirror, Membership membership) {
        Map<PortId, Applicant> described = new HashMap<>();
        Map<Lid, List<Applicant>> trees = new TreeMap<>();
        members(mirror)
                .forEach((mlid, ports) -> trees.put(
                        mlid,
                        ports.stream()
                                .map(id -> described.computeIfAbsent(
                                        id, any -> Applicant.of(mirror.node(id.node()), mirror.port(id))))
                                .toList()));
        Set<Guid> canRegisterAgain = described.keySet().stream()
                .map(mirror::port)
                .filter(port -> port.info().has(Capability.CLIENT_REREGISTRATION))
                .map(FabricPort::guid)
                .collect(Collectors.toSet());
        membership.takeover().begin(trees, canRegisterAgain::contains);
    }

    /** The trees that stay for good, since their hosts cannot be asked to join again. */
    public static List<TreeRequest> kept(Membership membership) {
        return membership.takeover().keptTrees().entrySet().stream()
                .map(group -> tree(group.getKey(), group.getValue()))
                .toList();
    }

    /** By MLID, the Active adapter ports to which a switch forwards it. */
    static Map<Lid, List<PortId>> members(Mirror mirror) {
        Map<Lid, List<PortId>> members = new TreeMap<>();
        for (FabricNode sw : mirror.switches()) {
            sw.asSwitch()
                    .mft()
                    .entries()
                    .forEach((mlid, ports) -> ports.stream().forEach(number -> {
                        PortId peer = mirror.peerOf(new PortId(sw.guid(), number));
                        if (peer != null
                                && !mirror.isSwitch(peer.node())
                                && mlid.isMulticast()
                                && mirror.port(peer).isActive()) {
                            members.computeIfAbsent(mlid, key -> new ArrayList<>())
                                    .add(peer);
                        }
                    }));
        }
        return members;
    }

    private static TreeRequest tree(Lid mlid, Set<Guid> receivers) {
        return new TreeRequest(mlid, 0, receivers, Set.of());
    }
}
