package dev.heddle.analysis;

import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.topology.HopMatrix;
import dev.heddle.model.topology.SwitchGraph;
import java.util.Arrays;
import java.util.stream.IntStream;

/** How many paths between adapters cross each channel. The cost is by table entry, and not by pair. */
public final class ChannelLoads {
    /** A path that is still under way after so many hops is likely to loop. */
    private static final int PLAUSIBLE_HOPS = 64;

    /** Every entry for an adapter's base LID leads there. */
    private final UnicastTables tables;

    private final long[] loads;

    private ChannelLoads(UnicastTables tables, long[] loads) {
        this.tables = tables;
        this.loads = loads;
    }

    /** Paths that do not arrive count nowhere. Few tables have any, so they are sought only once one is met. */
    public static ChannelLoads of(UnicastTables tables) {
        PathTally tally = PathTally.of(tables, PLAUSIBLE_HOPS);
        if (tally.allArrived()) {
            return new ChannelLoads(tables, tally.loads());
        }
        UnicastTables arriving = withoutLostRoutes(tables);
        return new ChannelLoads(
                arriving, PathTally.of(arriving, tables.graph().switchCount()).loads());
    }

    private static UnicastTables withoutLostRoutes(UnicastTables tables) {
        Destinations destinations = tables.destinations();
        byte[][] rows = UnicastTables.localRows(destinations);
        int[] lengths = new int[rows.length];
        for (int adapter : destinations.adapters()) {
            if (tables.port(destinations.switchOf(adapter), adapter) == destinations.portOf(adapter)) {
                tables.measure(adapter, lengths);
                for (int sw = 0; sw < rows.length; sw++) {
                    rows[sw][adapter] = lengths[sw] == UnicastTables.LOST ? rows[sw][adapter] : tables.row(sw)[adapter];
                }
            }
        }
        return new UnicastTables(destinations, rows);
    }

    public long load(int channel) {
        return loads[channel];
    }

    /** By channel, in an array of the caller's own. */
    public long[] toArray() {
        return loads.clone();
    }

    public long worst() {
        return Arrays.stream(loads).max().orElse(0);
    }

    /** The hops between switches of all paths, over the least that they could be. */
    public double stretch(HopMatrix hops) {
        int[] adapters = tables.destinations().adapters();
        long least = IntStream.range(0, tables.graph().switchCount())
                .filter(sw -> tables.destinations().adapterCount(sw) > 0)
                .mapToLong(sw -> tables.destinations().adapterCount(sw) * leastHops(sw, adapters, hops))
                .sum();
        return least == 0 ? 1 : (double) Arrays.stream(loads).sum() / least;
    }

    private long leastHops(int sw, int[] adapters, HopMatrix hops) {
        long sum = 0;
        for (int adapter : adapters) {
            if (tables.channel(sw, adapter) != SwitchGraph.NONE) {
                sum += hops.between(sw, tables.destinations().switchOf(adapter));
            }
        }
        return sum;
    }
}
