package dev.heddle.manager.snapshot;

import dev.heddle.ib.Guid;
import dev.heddle.model.forwarding.Addressing;
import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.forwarding.LinearTable;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.lid.LidMap;
import dev.heddle.model.topology.HopMatrix;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.model.topology.Topology;
import java.util.function.Function;

/**
 * A topology with what is derived from it alone, so that snapshots which differ only in their tables can share it.
 *
 * @param lids those that the ports hold
 */
public record Layout(Topology topology, LidMap lids, SwitchGraph graph, HopMatrix hops) {
    public static final Layout EMPTY = of(Topology.EMPTY);

    public static Layout of(Topology topology) {
        SwitchGraph graph = SwitchGraph.of(topology);
        return new Layout(topology, LidMap.found(topology), graph, HopMatrix.of(graph));
    }

    /** Switches' tables as the verifier takes them, for as many LIDs as every adapter has. */
    public UnicastTables tables(Function<Guid, LinearTable> tableOfSwitch) {
        int lmc = topology.endPorts().stream()
                .filter(endPort ->
                        !endPort.node().isSwitch() && endPort.port().lid().isUnicast())
                .mapToInt(endPort -> endPort.port().lmc())
                .min()
                .orElse(0);
        return new Addressing(Destinations.of(graph, lmc), lids).byDestination(tableOfSwitch);
    }
}
