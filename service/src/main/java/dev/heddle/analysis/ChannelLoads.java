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
        private final SwitchGraph graph;
        private final Destinations destinations;
        private final HopMatrix hops;
        private final RouteTree tree;
        private final int[] adapters;
        private final int[] passing;
        private final long[] loads;
        private long shortestHops;

        Tally(UnicastTables tables, HopMatrix hops) {
            this.hops = hops;
            graph = tables.graph();
            destinations = tables.destinations();
            tree = new RouteTree(tables);
            adapters = IntStream.range(0, graph.switchCount())
                    .map(destinations::adapterCount)
                    .toArray();
            passing = new int[adapters.length];
            loads = new long[graph.channelCount()];
        }

        void addPathsTo(int last) {
            byte[] distance = hops.row(last);
            int lids = 1 << destinations.lmc();
            for (int target = destinations.firstAdapter(last); target < destinations.end(last); target += lids) {
                tree.follow(target);
                System.arraycopy(adapters, 0, passing, 0, passing.length);
                for (int place = tree.size() - 1; place >= 0; place--) {
                    int sw = tree.switchAt(place);
                    int channel = tree.channelFrom(sw);
                    loads[channel] += passing[sw];
                    passing[graph.target(channel)] += passing[sw];
                    shortestHops += (long) adapters[sw] * (distance[sw] & 0xFF);
                }
            }
        }

        void add(Tally other) {
            Arrays.setAll(loads, channel -> loads[channel] + other.loads[channel]);
            shortestHops += other.shortestHops;
        }
    }
}
