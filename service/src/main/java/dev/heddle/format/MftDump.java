package dev.heddle.format;

import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.model.forwarding.MulticastTable;
import dev.heddle.model.forwarding.MulticastTree;
import dev.heddle.model.forwarding.PortSet;
import dev.heddle.model.forwarding.VlAssignment;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.Port;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.Topology;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * Multicast tables from {@code opensm.mcfdbs}, {@code dump_fts -M} or {@code ibroute -M}.
 *
 * @param tables by the switch's node GUID
 * @param listsEmptyTables whether a switch that the file lacks is a gap in it; OpenSM leaves out one without entries
 */
public record MftDump(Map<Guid, MulticastTable> tables, boolean listsEmptyTables) {
    /**
     * The tree of each MLID. The tables name no members, so every end port that gets a copy is taken for one, and a
     * branch that ends without any for the way of one that only sends.
     *
     * @param leftOut switch ports whose cables were taken out of the topology, and whose copies are no fault
     */
    public List<MulticastTree> treesIn(Topology topology, Set<PortId> leftOut) {
        Map<Lid, Map<Guid, PortSet>> byMlid = new TreeMap<>();
        for (Node sw : topology.switches()) {
            tables.getOrDefault(sw.guid(), MulticastTable.EMPTY).entries().forEach((mlid, ports) -> {
                BitSet kept = new BitSet();
                ports.stream()
                        .filter(port -> !leftOut.contains(new PortId(sw.guid(), port)))
                        .forEach(kept::set);
                byMlid.computeIfAbsent(mlid, key -> new LinkedHashMap<>()).put(sw.guid(), PortSet.of(kept));
            });
        }
        return byMlid.entrySet().stream()
                .map(entry -> tree(topology, entry.getKey(), entry.getValue()))
                .toList();
    }

    private static MulticastTree tree(Topology topology, Lid mlid, Map<Guid, PortSet> entries) {
        Set<Guid> receivers = new LinkedHashSet<>();
        Set<Guid> senders = new LinkedHashSet<>();
        entries.forEach((guid, ports) -> {
            Node sw = topology.node(guid).orElseThrow();
            int before = receivers.size();
            ports.stream().forEach(port -> endPortBehind(topology, sw, port).ifPresent(receivers::add));
            if (receivers.size() == before && ports.stream().count() == 1) {
                sw.ports().stream()
                        .flatMap(port -> endPortBehind(topology, sw, port.number()).stream())
                        .reduce((first, last) -> last)
                        .ifPresent(senders::add);
            }
        });
        return new MulticastTree(mlid, VlAssignment.MULTICAST_SERVICE_LEVEL, entries, receivers, senders);
    }

    private static Optional<Guid> endPortBehind(Topology topology, Node sw, int number) {
        return number == 0
                ? sw.port(0).map(Port::guid)
                : sw.port(number)
                        .map(Port::peer)
                        .filter(peer ->
                                !topology.node(peer.node()).orElseThrow().isSwitch())
                        .flatMap(topology::port)
                        .map(Port::guid);
    }
}
