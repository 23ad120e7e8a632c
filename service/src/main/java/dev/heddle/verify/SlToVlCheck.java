package dev.heddle.verify;

import dev.heddle.ib.Guid;
import dev.heddle.ib.mad.SlToVlTable;
import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.forwarding.MulticastTree;
import dev.heddle.model.forwarding.PortSet;
import dev.heddle.model.forwarding.PortVls;
import dev.heddle.model.forwarding.SlToVlMap;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.forwarding.VlAssignment;
import dev.heddle.model.topology.Port;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.SwitchGraph;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Reads the final SL2VL tables, those of adapters and towards them included. Only the routing's own SLs count,
 * with and without a QoS bit that is in use: an operator may discard the others, and a host must not be able to void a
 * plan by asking for a group on one. On one VL, {@link CarriedSls} says which of the others a path may be given.
 */
final class SlToVlCheck {
    private final UnicastTables tables;
    private final SwitchGraph graph;
    private final Destinations destinations;
    private final VlAssignment routed;
    private final Function<PortId, Optional<PortVls>> portVls;
    private final int qosBit;
    private final int[] sls;

    SlToVlCheck(UnicastTables tables, VlAssignment routed, int qosBit, Function<PortId, Optional<PortVls>> portVls) {
        this.tables = tables;
        this.routed = routed;
        this.qosBit = qosBit;
        this.portVls = portVls;
        graph = tables.graph();
        destinations = tables.destinations();
        boolean[] used = new boolean[SlToVlMap.SERVICE_LEVELS];
        used[VlAssignment.MULTICAST_SERVICE_LEVEL] = true;
        for (byte[] row : routed.serviceLevels()) {
            for (byte sl : row) {
                used[sl] = true;
                used[sl | qosBit] = true;
            }
        }
        sls = IntStream.range(0, used.length).filter(sl -> used[sl]).toArray();
    }

    /**
     * The VLs on which to search for credit loops: the routing's own unless a table between switches differs. Routes
     * on one VL keep theirs, since a cycle under any mapping is also a cycle of the channels.
     */
    VlAssignment decode() {
        if (routed.isSingle()
                || IntStream.range(0, graph.channelCount()).parallel().allMatch(this::isAsRouted)) {
            return routed;
        }
        List<Optional<PortVls>> byChannel = IntStream.range(0, graph.channelCount())
                .mapToObj(channel -> portVls.apply(graph.sourcePort(channel)))
                .toList();
        int count = byChannel.stream()
                .flatMap(Optional::stream)
                .mapToInt(PortVls::running)
                .reduce(routed.count(), Math::max);
        return new VlAssignment(count, routed.serviceLevels(), (sw, in, out, sl) -> {
            Optional<PortVls> port = byChannel.get(graph.channel(sw, out));
            return port.isPresent() ? vl(port.get(), in, sl) : routed.map().vl(sw, in, out, sl);
        });
    }

    /** An entry for which the routing names a VL that the link lacks may hold anything: no proved packet takes it. */
    private boolean isAsRouted(int channel) {
        PortVls port = portVls.apply(graph.sourcePort(channel)).orElse(null);
        if (port == null) {
            return true;
        }
        int sw = graph.source(channel);
        int provedVls = Math.min(graph.virtualLanes(channel), graph.virtualLanes(graph.reverse(channel)));
        boolean ignoresPorts = routed.map() instanceof SlToVlMap.ByServiceLevel;
        for (int in = 0; in <= graph.node(sw).portCount(); in++) {
            for (int i = 0; i < sls.length && !(ignoresPorts && repeats(port, in)); i++) {
                int vl = routed.map().vl(sw, in, graph.port(channel), sls[i]);
                if (vl < provedVls && vl != vl(port, in, sls[i])) {
                    return false;
                }
            }
        }
        return true;
    }

    /** The ports that discard a packet which the tables bring to them. Every path must be known to arrive. */
    List<Finding.MissingVl> discards(Collection<MulticastTree> trees) {
        return IntStream.range(0, graph.switchCount())
                .parallel()
                .mapToObj(sw -> discardsAround(sw, trees))
                .flatMap(List::stream)
                .toList();
    }

    private List<Finding.MissingVl> discardsAround(int sw, Collection<MulticastTree> trees) {
        List<Finding.MissingVl> found = new ArrayList<>();
        for (Port port : graph.node(sw).ports()) {
            int out = port.number();
            PortId own = new PortId(graph.node(sw).guid(), out);
            PortId peer = port.peer();
            if (peer != null) {
                addDiscard(own, peer, (in, sl) -> forwards(sw, in, out, sl, trees), found);
            }
            if (peer != null
                    && graph.channel(sw, out) == SwitchGraph.NONE
                    && !peer.node().equals(own.node())) {
                addDiscard(peer, own, (in, sl) -> injects(sw, out, sl, trees), found);
            }
        }
        return found;
    }

    private interface Traffic {
        boolean comesBy(int inPort, int sl);
    }

    /** Traffic is looked for only where an entry discards, which in most plans is nowhere. */
    private void addDiscard(PortId from, PortId to, Traffic traffic, List<Finding.MissingVl> found) {
        PortVls port = portVls.apply(from).orElse(null);
        boolean discards = false;
        for (int in = 0; port != null && in < port.slToVl().size(); in++) {
            if (!discards && repeats(port, in)) {
                continue;
            }
            for (int sl : sls) {
                int vl = vl(port, in, sl);
                discards |= vl >= port.running();
                if (vl >= port.running() && traffic.comesBy(in, sl)) {
                    found.add(new Finding.MissingVl(new Finding.Channel(from, to, vl), sl, port.running()));
                    return;
                }
            }
        }
    }

    /** Whether any packet on this SL crosses the switch between these ports. */
    private boolean forwards(int sw, int in, int out, int sl, Collection<MulticastTree> trees) {
        return IntStream.range(0, destinations.count())
                        .anyMatch(to -> tables.port(sw, to) == out && enters(sw, in, to, sl))
                || trees.stream().anyMatch(tree -> floods(tree, sw, in, out, sl));
    }

    /** Whether the adapter behind this port of the switch sends any packet on this SL. */
    private boolean injects(int sw, int port, int sl, Collection<MulticastTree> trees) {
        return IntStream.range(0, graph.switchCount())
                        .filter(last -> tables.port(sw, destinations.ofSwitch(last)) != UnicastTables.NO_ROUTE)
                        .anyMatch(last -> usesSl(sw, last, sl))
                || trees.stream().anyMatch(tree -> sends(tree, sw, port, sl));
    }

    /** Whether a packet for the destination enters the switch by this port on this SL. */
    private boolean enters(int sw, int in, int destination, int sl) {
        int back = graph.channel(sw, in);
        int last = destinations.switchOf(destination);
        if (back == SwitchGraph.NONE) {
            boolean isItself = sw == last && in == destinations.portOf(destination);
            return destinations.at(sw, in) != Destinations.NONE && !isItself && usesSl(sw, last, sl);
        }
        int before = graph.target(back);
        return tables.isFedBy(back, destination)
                && (usesSl(before, last, sl)
                        || IntStream.range(graph.firstChannel(before), graph.endChannel(before))
                                .anyMatch(channel -> enters(before, graph.port(channel), destination, sl)));
    }

    private boolean floods(MulticastTree tree, int sw, int in, int out, int sl) {
        PortSet ports = tree.portsOf(graph.node(sw).guid());
        return tree.serviceLevel() == sl
                && in != out
                && ports.contains(out)
                && (ports.contains(in) || sends(tree, sw, in, sl));
    }

    private boolean sends(MulticastTree tree, int sw, int port, int sl) {
        int member = destinations.at(sw, port);
        if (tree.serviceLevel() != sl || member == Destinations.NONE) {
            return false;
        }
        Guid guid = destinations.endPort(member).guid();
        return tree.receivers().contains(guid) || tree.sendOnly().contains(guid);
    }

    private boolean usesSl(int sw, int other, int sl) {
        return becomes(routed.serviceLevel(sw, other), sl) || becomes(routed.serviceLevel(other, sw), sl);
    }

    private boolean becomes(int routedSl, int sl) {
        return routedSl == sl || (routedSl | qosBit) == sl;
    }

    private static boolean repeats(PortVls port, int in) {
        List<SlToVlTable> byInput = port.slToVl();
        return in > 0 && (byInput.isEmpty() || byInput.get(in).equals(byInput.get(in - 1)));
    }

    private static int vl(PortVls port, int in, int sl) {
        return port.slToVl().isEmpty() ? 0 : port.slToVl().get(in).vl(sl);
    }
}
