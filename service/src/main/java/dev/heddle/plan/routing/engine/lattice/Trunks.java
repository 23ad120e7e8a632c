package dev.heddle.plan.routing.engine.lattice;

import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.forwarding.SpanningTree;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.plan.routing.balance.Freedom;
import dev.heddle.plan.routing.balance.LocalSearch;
import java.util.Arrays;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * The switch graph with parallel links taken as one trunk, which goes by the number of its first channel. Turns that
 * are free of cycles between trunks are so between their channels, however traffic is spread over them.
 */
public final class Trunks {
    private final SwitchGraph graph;
    private final int[][] leaving;
    private final int[] trunkOf;

    /** By channel, the next one of its trunk, round and round. */
    private final int[] sibling;

    public Trunks(SwitchGraph graph) {
        this.graph = graph;
        leaving = new int[graph.switchCount()][];
        trunkOf = new int[graph.channelCount()];
        sibling = new int[graph.channelCount()];
        int[] latestTo = new int[graph.switchCount()];
        Arrays.fill(latestTo, SwitchGraph.NONE);
        for (int sw = 0; sw < leaving.length; sw++) {
            leaving[sw] = bundle(sw, latestTo);
        }
    }

    private int[] bundle(int sw, int[] latestTo) {
        int[] trunks = new int[graph.degree(sw)];
        int count = 0;
        for (int channel = graph.firstChannel(sw); channel < graph.endChannel(sw); channel++) {
            int latest = latestTo[graph.target(channel)];
            if (latest < graph.firstChannel(sw)) {
                trunks[count++] = channel;
                trunkOf[channel] = channel;
            } else {
                sibling[latest] = channel;
                trunkOf[channel] = trunkOf[latest];
            }
            sibling[channel] = trunkOf[channel];
            latestTo[graph.target(channel)] = channel;
        }
        return Arrays.copyOf(trunks, count);
    }

    public SwitchGraph graph() {
        return graph;
    }

    /** One trunk for each neighbour. The array is shared: do not write to it. */
    public int[] leaving(int sw) {
        return leaving[sw];
    }

    public int reverse(int trunk) {
        return trunkOf[graph.reverse(trunk)];
    }

    /** The trunks by which a tree leaves a switch, towards its root and away from it. */
    public int[] branches(SpanningTree tree, int sw) {
        return IntStream.range(graph.firstChannel(sw), graph.endChannel(sw))
                .filter(tree::contains)
                .map(channel -> trunkOf[channel])
                .toArray();
    }

    /** The number of parallel links. */
    public int width(int trunk) {
        int width = 1;
        for (int channel = sibling[trunk]; channel != trunk; channel = sibling[channel]) {
            width++;
        }
        return width;
    }

    /** The pairs of neighbours. */
    int count() {
        return Arrays.stream(leaving).mapToInt(trunks -> trunks.length).sum() / 2;
    }

    /** As {@link #tables(Destinations, int[][], IntFunction)}, with each switch's adapters taken by port. */
    public UnicastTables tables(Destinations destinations, int[][] towards) {
        return tables(
                destinations,
                towards,
                sw -> IntStream.range(destinations.firstAdapter(sw), destinations.end(sw))
                        .toArray());
    }

    /**
     * Makes tables from routes between switches, dealing the adapters out over each trunk's links in turn. A slow
     * link then hands some of them to the others.
     *
     * @param towards by destination switch and then switch, the trunk to take, if any
     * @param adaptersOf a switch's adapter destinations in the order in which they are dealt
     */
    public UnicastTables tables(Destinations destinations, int[][] towards, IntFunction<int[]> adaptersOf) {
        int[][] adapters =
                IntStream.range(0, leaving.length).mapToObj(adaptersOf).toArray(int[][]::new);
        byte[][] rows = IntStream.range(0, leaving.length)
                .parallel()
                .mapToObj(sw -> row(destinations, sw, towards, adapters))
                .toArray(byte[][]::new);
        UnicastTables tables = new UnicastTables(destinations, rows);
        return LocalSearch.weighRates(tables, () -> Freedom.ofParallelLinks(tables));
    }

    private byte[] row(Destinations destinations, int sw, int[][] towards, int[][] adapters) {
        byte[] row = UnicastTables.localRow(destinations, sw);
        int first = graph.firstChannel(sw);
        int[] due = Arrays.copyOfRange(trunkOf, first, graph.endChannel(sw));
        for (int to = 0; to < towards.length; to++) {
            int trunk = towards[to][sw];
            if (trunk != SwitchGraph.NONE) {
                row[destinations.ofSwitch(to)] = (byte) graph.port(trunk);
                for (int adapter : adapters[to]) {
                    row[adapter] = (byte) graph.port(due[trunk - first]);
                    due[trunk - first] = sibling[due[trunk - first]];
                }
            }
        }
        return row;
    }
}
