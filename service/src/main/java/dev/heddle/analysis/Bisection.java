package dev.heddle.analysis;

import com.google.common.primitives.Ints;
import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.topology.DisjointSets;
import dev.heddle.model.topology.SwitchGraph;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Effective bisection bandwidth (Hoefler, Schneider and Lumsdaine, 2008): adapters are paired at random and send to
 * each other, and each flow gets an equal share of the busiest channel on its way. The pairings are fixed, so results
 * repeat. In a split fabric, adapters are paired within their component. Both figures are means from 0 to 1, in which a flow that does not arrive gets nothing.
 *
 * @param ofEqualLinks a flow's share of the link rate, if all links had the same
 * @param byRate a flow's share of the rate of its slower adapter, when each channel divides the rate that it has
 */
public record Bisection(double ofEqualLinks, double byRate) {
    public static final int PAIRINGS = 200;

    /** A mean over this many flows is good to three decimals. */
    private static final int ENOUGH_FLOWS = 1_000_000;

    /** Pairings are drawn in turn and scored in parallel, so many at a time. */
    private static final int BATCH = 20;

    /** As many pairings as the figure needs: all of them up to 5,000 adapters, and fewer, larger ones beyond. */
    public static Bisection of(UnicastTables tables) {
        Destinations destinations = tables.destinations();
        int adapters = IntStream.range(0, tables.graph().switchCount())
                .map(destinations::adapterCount)
                .sum();
        return of(tables, Math.min(PAIRINGS, ENOUGH_FLOWS / Math.max(1, adapters)));
    }

    public static Bisection of(UnicastTables tables, int pairings) {
        Destinations destinations = tables.destinations();
        int[] adapters = Arrays.stream(destinations.adapters())
                .boxed()
                .sorted(Comparator.comparing(port -> destinations.endPort(port).guid()))
                .mapToInt(Integer::intValue)
                .toArray();
        List<int[]> components = byComponent(destinations, adapters);
        int flows = components.stream().mapToInt(ports -> ports.length & ~1).sum();
        if (flows == 0) {
            return new Bisection(1, 1);
        }
        Random random = new Random(1);
        double[] gbps = new double[destinations.count()];
        Arrays.stream(adapters)
                .forEach(port -> gbps[port] = destinations.endPort(port).port().dataGbps());
        double equal = 0;
        double byRate = 0;
        for (int done = 0; done < pairings; done += BATCH) {
            List<int[]> batch = Stream.generate(() -> pairing(components, random))
                    .limit(Math.min(BATCH, pairings - done))
                    .toList();
            List<Bisection> sums = batch.parallelStream()
                    .map(pairing -> new Round(tables, flows).sumOfShares(pairing, gbps))
                    .toList();
            equal += sums.stream().mapToDouble(Bisection::ofEqualLinks).sum();
            byRate += sums.stream().mapToDouble(Bisection::byRate).sum();
        }
        return new Bisection(equal / pairings / flows, byRate / pairings / flows);
    }

    private static List<int[]> byComponent(Destinations destinations, int[] adapters) {
        SwitchGraph graph = destinations.graph();
        DisjointSets sets = new DisjointSets(graph.switchCount());
        for (int channel = 0; channel < graph.channelCount(); channel++) {
            sets.join(graph.source(channel), graph.target(channel));
        }
        Map<Integer, IntStream.Builder> components = new LinkedHashMap<>();
        for (int adapter : adapters) {
            components
                    .computeIfAbsent(sets.root(destinations.switchOf(adapter)), root -> IntStream.builder())
                    .add(adapter);
        }
        return components.values().stream()
                .map(ports -> ports.build().toArray())
                .toList();
    }

    /** Neighbours in the array are a pair. One of an odd number sits out. */
    private static int[] pairing(List<int[]> components, Random random) {
        return Ints.concat(components.stream()
                .map(ports -> Arrays.copyOf(shuffle(ports, random), ports.length & ~1))
                .toArray(int[][]::new));
    }

    private static int[] shuffle(int[] adapters, Random random) {
        for (int i = adapters.length - 1; i > 0; i--) {
            int other = random.nextInt(i + 1);
            int moved = adapters[other];
            adapters[other] = adapters[i];
            adapters[i] = moved;
        }
        return adapters;
    }

    private static final class Round {
        private final UnicastTables tables;
        private final SwitchGraph graph;
        private final Destinations destinations;

        /** The channels of all flows that arrive, one flow after another. */
        private int[] channels;

        private final int[] ends;
        private int used;

        Round(UnicastTables tables, int flows) {
            this.tables = tables;
            graph = tables.graph();
            destinations = tables.destinations();
            channels = new int[4 * flows];
            ends = new int[flows];
        }

        Bisection sumOfShares(int[] pairing, double[] gbpsOfPorts) {
            double[] offered = new double[ends.length];
            int arrived = 0;
            for (int flow = 0; flow < ends.length; flow++) {
                if (route(destinations.switchOf(pairing[flow]), pairing[flow ^ 1])) {
                    offered[arrived] = Math.min(gbpsOfPorts[pairing[flow]], gbpsOfPorts[pairing[flow ^ 1]]);
                    ends[arrived++] = used;
                }
            }
            int[] sharing = new int[graph.channelCount()];
            for (int i = 0; i < used; i++) {
                sharing[channels[i]]++;
            }
            double shares = 0;
            double sharesByRate = 0;
            for (int flow = 0; flow < arrived; flow++) {
                int busiest = 1;
                double gbps = offered[flow];
                for (int i = flow == 0 ? 0 : ends[flow - 1]; i < ends[flow]; i++) {
                    busiest = Math.max(busiest, sharing[channels[i]]);
                    gbps = Math.min(gbps, graph.gbps(channels[i]) / sharing[channels[i]]);
                }
                shares += 1.0 / busiest;
                sharesByRate += gbps / offered[flow];
            }
            return new Bisection(shares, sharesByRate);
        }

        private boolean route(int source, int destination) {
            int start = used;
            int sw = source;
            int channel = tables.channel(sw, destination);
            while (channel != SwitchGraph.NONE && used - start < graph.switchCount()) {
                if (used == channels.length) {
                    channels = Arrays.copyOf(channels, 2 * used);
                }
                channels[used++] = channel;
                sw = graph.target(channel);
                channel = tables.channel(sw, destination);
            }
            boolean arrives = sw == destinations.switchOf(destination)
                    && tables.port(sw, destination) == destinations.portOf(destination);
            used = arrives ? used : start;
            return arrives;
        }
    }
}
