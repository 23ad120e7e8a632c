package dev.heddle.manager.history;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.heddle.ib.Guid;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.Topology;
import dev.heddle.util.cache.Memo;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Puts the missing nodes beside those of the fabric, in one topology that lasts until either changes. */
final class KnownNodes {
    private record Joined(Topology fabric, Topology recorded, long revision, Topology all) {}

    private final FabricRecord record;
    private final Memo<Topology> withDownPorts = new Memo<>();

    @GuardedBy("this")
    private Joined last = new Joined(Topology.EMPTY, Topology.EMPTY, 0, Topology.EMPTY);

    KnownNodes(FabricRecord record) {
        this.record = record;
    }

    @SuppressWarnings("ReferenceEquality") // Snapshots pass on the very same topology while no node or cable changes.
    synchronized Topology of(Topology fabric) {
        Topology recorded = record.present();
        long revision = record.missing().revision();
        if (last.fabric() != fabric || last.recorded() != recorded || last.revision() != revision) {
            // A sweep publishes its snapshot before it records what is gone.
            List<Node> gone = Stream.concat(
                            recorded == fabric ? Stream.empty() : recorded.nodes().stream(),
                            record.missing().all().stream().map(SeenNode::node))
                    .filter(node -> fabric.node(node.guid()).isEmpty())
                    .toList();
            last = new Joined(fabric, recorded, revision, gone.isEmpty() ? fabric : join(fabric, gone));
        }
        return last.all();
    }

    /** The same, and each adapter also has its ports that are down, unless another has taken their GUIDs. */
    Topology withDownPorts(Topology fabric) {
        Topology known = of(fabric);
        DownPorts down = record.downPorts();
        return down.nodes().isEmpty()
                ? known
                : withDownPorts.get(List.of(down.revision(), known), () -> {
                    Set<Guid> taken = new HashSet<>();
                    return Topology.of(known.nodes().stream()
                            .map(node -> {
                                Node whole = down.addTo(node);
                                boolean isFree = whole.ports().stream()
                                        .filter(port -> node.port(port.number()).isEmpty())
                                        .allMatch(port ->
                                                known.endPort(port.guid()).isEmpty() && taken.add(port.guid()));
                                return isFree ? whole : node;
                            })
                            .toList());
                });
    }

    /** A node whose GUIDs another has taken is left out. */
    private static Topology join(Topology fabric, List<Node> gone) {
        List<Node> nodes = new ArrayList<>(fabric.nodes());
        Set<Guid> nodeGuids = new HashSet<>();
        Set<Guid> portGuids = new HashSet<>();
        for (Node node : gone) {
            if (nodeGuids.add(node.guid())
                    && node.endPorts().stream()
                            .allMatch(port -> fabric.endPort(port.guid()).isEmpty() && portGuids.add(port.guid()))) {
                nodes.add(node.withPorts(
                        node.ports().stream().map(port -> port.withPeer(null)).toList()));
            }
        }
        return Topology.of(nodes);
    }
}
