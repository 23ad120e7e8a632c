package dev.heddle.analysis;

import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.model.topology.Topology;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The ordered pairs of adapter ports whose path to any of the destination's LIDs crosses a link, by destination and
 * then source. There may be millions, so a pair is made only when it is asked for. The list serves one thread.
 */
public final class LinkUsers extends AbstractList<LinkUsers.Pair> {
    /** @param entry the end of the link at which the packets enter it */
    public record Pair(EndPort source, EndPort destination, PortId entry) {}

    private final UnicastTables tables;
    private final SwitchGraph graph;
    private final Destinations destinations;
    private final Link link;
    private final int lids;
    private final int[] targets;

    /** For each target, how many pairs it and those before it have. */
    private final int[] pairsUpTo;

    private int openTarget = -1;
    private List<Pair> openPairs = List.of();

    /** @param link a link of the tables' topology */
    public static List<Pair> of(UnicastTables tables, Link link) {
        Topology topology = tables.graph().topology();
        List<EndPort> adapters = Stream.of(link.a(), link.b())
                .map(end -> new EndPort(
                        topology.node(end.node()).orElseThrow(),
                        topology.port(end).orElseThrow()))
                .filter(end -> !end.node().isSwitch())
                .toList();
        boolean backToBack = adapters.size() == 2;
        return backToBack
                ? List.of(
                        new Pair(adapters.get(1), adapters.get(0), link.b()),
                        new Pair(adapters.get(0), adapters.get(1), link.a()))
                : new LinkUsers(tables, link);
    }

    private LinkUsers(UnicastTables tables, Link link) {
        this.tables = tables;
        this.link = link;
        graph = tables.graph();
        destinations = tables.destinations();
        lids = 1 << destinations.lmc();
        targets = destinations.adapters();
        pairsUpTo = new int[targets.length];
        int pairs = 0;
        for (int i = 0; i < targets.length; i++) {
            pairs += sources(link.a(), targets[i]).length + sources(link.b(), targets[i]).length;
            pairsUpTo[i] = pairs;
        }
    }

    @Override
    public int size() {
        return targets.length == 0 ? 0 : pairsUpTo[targets.length - 1];
    }

    @Override
    public Pair get(int index) {
        Objects.checkIndex(index, size());
        if (openTarget < 0 || index >= pairsUpTo[openTarget] || index < firstOfOpen()) {
            open(IntStream.range(index < firstOfOpen() ? 0 : openTarget + 1, targets.length)
                    .filter(target -> pairsUpTo[target] > index)
                    .findFirst()
                    .orElseThrow());
        }
        return openPairs.get(index - firstOfOpen());
    }

    private int firstOfOpen() {
        return openTarget <= 0 ? 0 : pairsUpTo[openTarget - 1];
    }

    private void open(int target) {
        openTarget = target;
        openPairs = new ArrayList<>();
        EndPort destination = destinations.endPort(targets[target]);
        for (PortId entry : List.of(link.a(), link.b())) {
            Arrays.stream(sources(entry, targets[target]))
                    .forEach(source -> openPairs.add(new Pair(destinations.endPort(source), destination, entry)));
        }
    }

    private IntStream adaptersOn(int sw) {
        return IntStream.range(0, destinations.adapterCount(sw)).map(i -> destinations.firstAdapter(sw) + i * lids);
    }

    /** The adapters whose packets for the target leave by this port. */
    private int[] sources(PortId entry, int target) {
        int sw = graph.indexOf(entry.node());
        if (sw == SwitchGraph.NONE) {
            int adapter = destinations.indexOf(
                    graph.topology().port(entry).orElseThrow().guid());
            boolean sends = adapter != Destinations.NONE
                    && adapter != target
                    && tables.port(destinations.switchOf(adapter), target) != UnicastTables.NO_ROUTE;
            return sends ? new int[] {adapter} : new int[0];
        }
        BitSet upstream = new BitSet();
        for (int destination = target; destination < target + lids; destination++) {
            if (tables.port(sw, destination) == entry.number()) {
                upstream.or(upstreamOf(sw, destination));
            }
        }
        return upstream.stream()
                .flatMap(this::adaptersOn)
                .filter(source -> source != target)
                .toArray();
    }

    private BitSet upstreamOf(int sw, int destination) {
        BitSet found = new BitSet();
        found.set(sw);
        List<Integer> queue = new ArrayList<>(List.of(sw));
        for (int i = 0; i < queue.size(); i++) {
            int below = queue.get(i);
            for (int channel = graph.firstChannel(below); channel < graph.endChannel(below); channel++) {
                int neighbour = graph.target(channel);
                if (!found.get(neighbour) && tables.channel(neighbour, destination) == graph.reverse(channel)) {
                    found.set(neighbour);
                    queue.add(neighbour);
                }
            }
        }
        return found;
    }
}
