package dev.heddle.policy.drain;

import dev.heddle.model.fabric.Fabric;
import dev.heddle.model.fabric.FabricNode;
import dev.heddle.model.fabric.FabricSwitch;
import dev.heddle.model.forwarding.LinearTable;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.model.topology.Topology;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * What a new master can tell of drains that it cannot read. A drained link carries no route, so those that carried none
 * when it took over, and those that have come since, may be drained.
 */
public final class UnusedLinks {
    private final Set<PortId> used = new HashSet<>();
    private int runningSwitches;

    public UnusedLinks(Fabric found) {
        for (FabricNode sw : found.nodes().values()) {
            if (sw.carriesTraffic()) {
                runningSwitches++;
                BitSet ports = usedPorts(sw.asSwitch());
                sw.ports().stream()
                        .filter(port -> port.isActive()
                                && (ports.get(port.number()) || !sw.asSwitch().certain()))
                        .forEach(port -> used.add(sw.idOf(port)));
            }
        }
    }

    private static BitSet usedPorts(FabricSwitch tables) {
        BitSet ports = new BitSet();
        LinearTable lft = tables.lft();
        IntStream.rangeClosed(1, lft.top().value()).map(lft::port).forEach(ports::set);
        tables.mft().entries().values().forEach(entry -> entry.stream().forEach(ports::set));
        return ports;
    }

    /** Links between switches. A fabric that was mostly down tells nothing, and would be left as a mere tree. */
    public List<Link> in(Topology topology) {
        SwitchGraph graph = SwitchGraph.of(topology);
        if (2 * runningSwitches <= graph.switchCount()) {
            return List.of();
        }
        return IntStream.range(0, graph.channelCount())
                .filter(channel -> channel < graph.reverse(channel))
                .mapToObj(graph::link)
                .filter(link -> !used.contains(link.a()) && !used.contains(link.b()))
                .toList();
    }
}
