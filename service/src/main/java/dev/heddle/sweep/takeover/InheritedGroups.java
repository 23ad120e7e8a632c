package dev.heddle.sweep.takeover;

import dev.heddle.fabric.FabricNode;
import dev.heddle.fabric.FabricPort;
import dev.heddle.fabric.Mirror;
import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.multicast.TreeRequest;
import dev.heddle.topology.PortId;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The groups that the switches' multicast tables tell of. They are served until their hosts have joined again. */
public final class InheritedGroups {
    private InheritedGroups() {}

    public static List<TreeRequest> in(Mirror mirror) {
        Map<Lid, Set<Guid>> members = new TreeMap<>();
        for (FabricNode sw : mirror.switches()) {
            sw.asSwitch()
                    .mft()
                    .entries()
                    .forEach((mlid, ports) -> ports.stream().forEach(number -> {
                        PortId peer = mirror.peerOf(new PortId(sw.guid(), number));
                        if (peer != null && !mirror.isSwitch(peer.node()) && mlid.isMulticast()) {
                            FabricPort member = mirror.port(peer);
                            if (member.isActive()) {
                                members.computeIfAbsent(mlid, key -> new HashSet<>())
                                        .add(member.guid());
                            }
                        }
                    }));
        }
        return members.entrySet().stream()
                .map(group -> new TreeRequest(group.getKey(), 0, group.getValue(), Set.of()))
                .toList();
    }
}
