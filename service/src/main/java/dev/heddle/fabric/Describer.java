package dev.heddle.fabric;

import dev.heddle.ib.Guid;
import dev.heddle.topology.Node;
import dev.heddle.topology.Topology;
import java.util.ArrayList;
import java.util.List;

/** Gives the topologies of one fabric as it changes. A node that has not been read again stays the same object. */
public final class Describer {
    private Fabric last = Fabric.EMPTY;
    private Topology described = Topology.EMPTY;

    public Topology topologyOf(Fabric fabric) {
        List<Node> nodes = new ArrayList<>();
        boolean changed = fabric.nodes().size() != last.nodes().size();
        for (FabricNode node : fabric.nodes().values()) {
            Guid guid = node.guid();
            FabricNode earlier = last.nodes().get(guid);
            boolean same = earlier != null && node.isReadLike(earlier);
            nodes.add(same ? described.node(guid).orElseThrow() : Fabric.describe(node));
            changed |= !same;
        }
        described = changed ? Topology.of(nodes) : described;
        last = fabric;
        return described;
    }
}
