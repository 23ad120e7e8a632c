package dev.heddle.analysis;

import dev.heddle.forwarding.Destinations;
import dev.heddle.forwarding.UnicastTables;
import dev.heddle.topology.HopMatrix;
import dev.heddle.topology.SwitchGraph;
import java.util.Arrays;
import java.util.stream.IntStream;

/** How many paths between adapters cross each channel. The cost is by table entry, and not by pair. */
public final class ChannelLoads {
    private final long[] loads;
    private final long shortestHops;

    private ChannelLoads(long[] loads, long shortestHops) {
        this.loads = loads;
        this.shortestHops = shortestHops;
    }

    public static ChannelLoads of(UnicastTables tables, HopMatrix hops) {
        Tally tally = IntStream.range(0, tables.graph().switchCount())
                .filter(sw -> tables.destinations().adapterCount(sw) > 0)
                .parallel()
                .collect(() -> new Tally(tables, hops), Tally::addPathsTo, Tally::add);
        return new ChannelLoads(tally.loads, tally.shortestHops);
    }

    public long load(int channel) {
        return loads[channel];
    }

    public long worst() {
        return Arrays.stream(loads).max().orElse(0);
    }

    /** The hops between switches of all paths, over the least that they could be. */
    public double stretch() {
        return shortestHops == 0 ? 1 : (double) Arrays.stream(loads).sum() / shortestHops;
    }

    private static final class Tally {
        private static final int PORTS = 256;

        private final UnicastTables tables;
        private final SwitchGraph graph;
        private final Destinations destinations;
        private final HopMatrix hops;
        private final RouteTree tree;
        private final int[] adapters;
        private final long[] loads;
        private long shortestHops;

        /** For each adapter of one last switch, then by switch: the next switch, and the paths that go on to it. */
        private final int[][] next = new int[PORTS][];

        private final int[][] passing = new int[PORTS][];

        Tally(UnicastTables tables, HopMatrix hops) {
            this.tables = tables;
            this.hops = hops;
            graph = tables.graph();
            destinations = tables.destinations();
            adapters = IntStream.range(0, graph.switchCount())
                    .map(destinations::adapterCount)
                    .toArray();
            tree = new RouteTree(adapters);
            loads = new long[graph.channelCount()];
        }

        /** Tables and loads lie in memory by switch, so they are read and written for all these adapters at once. */
        void addPathsTo(int last) {
            for (int i = 0; i < adapters[last]; i++) {
                next[i] = next[i] == null ? new int[adapters.length] : next[i];
                passing[i] = passing[i] == null ? new int[adapters.length] : passing[i];
            }
            for (int sw = 0; sw < adapters.length; sw++) {
                readEntries(sw, last);
            }
            for (int i = 0; i < adapters[last]; i++) {
                int target = adapter(last, i);
                Arrays.fill(passing[i], 0);
                if (tables.port(last, target) == destinations.portOf(target)) {
                    shortestHops += tree.countPaths(last, next[i], hops.row(last), passing[i]);
                }
            }
            for (int sw = 0; sw < adapters.length; sw++) {
                addLoads(sw, last);
            }
        }

        private int adapter(int last, int i) {
            return destinations.firstAdapter(last) + (i << destinations.lmc());
        }

        private void readEntries(int sw, int last) {
            for (int i = 0; i < adapters[last]; i++) {
                int channel = tables.channel(sw, adapter(last, i));
                next[i][sw] = channel == SwitchGraph.NONE ? sw : graph.target(channel);
            }
        }

        private void addLoads(int sw, int last) {
            for (int i = 0; i < adapters[last]; i++) {
                if (passing[i][sw] > 0 && sw != last) {
                    loads[tables.channel(sw, adapter(last, i))] += passing[i][sw];
                }
            }
        }

        void add(Tally other) {
            Arrays.setAll(loads, channel -> loads[channel] + other.loads[channel]);
            shortestHops += other.shortestHops;
        }
    }
}
