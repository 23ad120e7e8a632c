package dev.heddle.analysis;

import static dev.heddle.model.topology.SwitchGraph.NONE;

import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.topology.HopMatrix;
import dev.heddle.model.topology.SwitchGraph;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * The load of uniform traffic: the demand between adapters that each channel carries, over the channel's capacity. All pairs
 * have a {@linkplain #demand demand} of one, and the fastest channel has a capacity of one. So on equal links a
 * {@linkplain #load load} is a count of paths, and a path on a link of a quarter of the rate counts as four.
 *
 * <p>A router that changes the tables keeps the loads in step, on its own thread. Published loads are only read.
 */
public final class ChannelLoads {
    /** A path that is still under way after so many hops is likely to loop. */
    private static final int PLAUSIBLE_HOPS = 64;

    private final UnicastTables tables;
    private final SwitchGraph graph;

    /** By channel, the demand that crosses it. */
    private final long[] carried;

    /** By channel, the rate of the fastest over its own. */
    private final double[] slowness;

    /** Engines read loads in their hottest loops, and on equal links need not leave whole numbers for that. */
    private final boolean equalRates;

    /** Whether every entry for an adapter's base LID is known to lead there. */
    private final boolean allArrive;

    private ChannelLoads(UnicastTables tables, long[] carried, boolean allArrive) {
        this.tables = tables;
        this.carried = carried;
        this.allArrive = allArrive;
        graph = tables.graph();
        slowness = new double[carried.length];
        equalRates = graph.hasEqualRates();
        double fastest = graph.fastestGbps();
        Arrays.setAll(slowness, channel -> fastest / graph.gbps(channel));
    }

    /** Paths that do not arrive count nowhere. Few tables have any, so they are sought only once one is met. */
    public static ChannelLoads of(UnicastTables tables) {
        PathTally tally = PathTally.of(tables, 0, PLAUSIBLE_HOPS);
        if (tally.allArrived()) {
            return new ChannelLoads(tables, tally.carried(), true);
        }
        int longest = tables.graph().switchCount();
        return new ChannelLoads(
                tables, PathTally.of(withoutLostRoutes(tables), 0, longest).carried(), false);
    }

    /** The loads if all traffic went to the LID this far above each port's base LID. All those routes must arrive. */
    public static ChannelLoads ofLidOffset(UnicastTables tables, int lidOffset) {
        return new ChannelLoads(
                tables,
                PathTally.of(tables, lidOffset, tables.graph().switchCount()).carried(),
                false);
    }

    /** No load yet, for tables that are about to be filled. */
    public static ChannelLoads idle(UnicastTables tables) {
        return new ChannelLoads(tables, new long[tables.graph().channelCount()], false);
    }

    /** What the adapters of a switch together send to any one adapter. */
    public static int demand(Destinations destinations, int sw) {
        return destinations.adapterCount(sw);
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

    /** A copy for other tables of the same switches, in which each port keeps its load. */
    public ChannelLoads copyFor(UnicastTables next) {
        SwitchGraph now = next.graph();
        long[] renumbered = new long[now.channelCount()];
        for (int channel = 0; channel < renumbered.length; channel++) {
            int former = graph.channel(now.source(channel), now.port(channel));
            renumbered[channel] = former == NONE ? 0 : carried[former];
        }
        return new ChannelLoads(next, renumbered, false);
    }

    /** Demand over capacity. Every other measure reads a channel's load here. */
    public long load(int channel) {
        return loadWith(channel, 0);
    }

    /** The load that the channel would have with this much more demand. */
    public long loadWith(int channel, int demand) {
        long paths = carried[channel] + demand;
        return equalRates ? paths : (long) (paths * slowness[channel] + 0.5);
    }

    /** The paths that cross the channel, whatever its rate. */
    public long paths(int channel) {
        return carried[channel];
    }

    public long mostPaths() {
        return Arrays.stream(carried).max().orElse(0);
    }

    public long worst() {
        long worst = 0;
        for (int channel = 0; channel < carried.length; channel++) {
            worst = Math.max(worst, load(channel));
        }
        return worst;
    }

    /** The channels with more load than this, ascending. */
    public int[] channelsAbove(long load) {
        IntStream.Builder above = IntStream.builder();
        for (int channel = 0; channel < carried.length; channel++) {
            if (load(channel) > load) {
                above.add(channel);
            }
        }
        return above.build().toArray();
    }

    /** A load that no routes can stay below: that of the switch whose links have least room for its own adapters. */
    public long leastWorst(HopMatrix hops) {
        Destinations destinations = tables.destinations();
        int all = IntStream.range(0, graph.switchCount())
                .map(sw -> demand(destinations, sw))
                .sum();
        double least = 0;
        for (int sw = 0; sw < graph.switchCount(); sw++) {
            double capacity = 0;
            for (int channel = graph.firstChannel(sw); channel < graph.endChannel(sw); channel++) {
                capacity += 1 / slowness[channel];
            }
            int own = demand(destinations, sw);
            if (capacity > 0 && (double) own * (all - own) / capacity > least) {
                least = Math.max(least, (double) own * (reachedFrom(sw, hops) - own) / capacity);
            }
        }
        return (long) least;
    }

    private int reachedFrom(int sw, HopMatrix hops) {
        int adapters = 0;
        for (int other = 0; other < graph.switchCount(); other++) {
            adapters += hops.connected(sw, other) ? demand(tables.destinations(), other) : 0;
        }
        return adapters;
    }

    /** The highest load on the way from this channel to the destination, if that carried so much more demand. */
    public long peak(int destination, int first, int demand) {
        long peak = 0;
        for (int channel = first; channel != NONE; channel = next(channel, destination)) {
            peak = Math.max(peak, loadWith(channel, demand));
        }
        return peak;
    }

    /**
     * What it costs to add demand along this channel and on to the destination. The cost rises steeply with the load,
     * so that one busy channel outweighs several idle ones.
     */
    public double cost(int destination, int first, int demand) {
        double cost = 0;
        for (int channel = first; channel != NONE; channel = next(channel, destination)) {
            double load = (carried[channel] + demand / 2.0) * slowness[channel];
            cost += load * load * load * load;
        }
        return cost;
    }

    /** The demand for the destination that starts at this switch or passes through it. */
    public int through(int sw, int destination) {
        int demand = demand(tables.destinations(), sw);
        for (int channel = graph.firstChannel(sw); channel < graph.endChannel(sw); channel++) {
            demand += tables.isFedBy(channel, destination) ? through(graph.target(channel), destination) : 0;
        }
        return demand;
    }

    /** @param demand negative to take it away */
    public void add(int channel, int demand) {
        carried[channel] += demand;
    }

    /** Adds demand to this channel and to those that follow it on the way to the destination. */
    public void addAlong(int destination, int first, int demand) {
        for (int channel = first; channel != NONE; channel = next(channel, destination)) {
            add(channel, demand);
        }
    }

    /** Adds a switch's own demand for a destination, or with a sign of -1 removes it, if {@link #of} would count it. */
    public void addPath(int source, int destination, int sign) {
        Destinations destinations = tables.destinations();
        if (!destinations.isSwitch(destination)
                && destinations.lidOffset(destination) == 0
                && tables.length(source, destination) != UnicastTables.LOST) {
            addAlong(destination, tables.channel(source, destination), sign * demand(destinations, source));
        }
    }

    private int next(int channel, int destination) {
        int sw = graph.target(channel);
        return graph.channel(sw, tables.port(sw, destination));
    }

    /** The hops between switches of all paths, over the least that they could be. */
    public double stretch(HopMatrix hops) {
        UnicastTables arriving = allArrive ? tables : withoutLostRoutes(tables);
        Destinations destinations = tables.destinations();
        int[] adapters = destinations.adapters();
        long least = IntStream.range(0, graph.switchCount())
                .filter(sw -> demand(destinations, sw) > 0)
                .mapToLong(sw -> demand(destinations, sw) * leastHops(arriving, sw, adapters, hops))
                .sum();
        return least == 0 ? 1 : (double) Arrays.stream(carried).sum() / least;
    }

    private static long leastHops(UnicastTables arriving, int sw, int[] adapters, HopMatrix hops) {
        long sum = 0;
        for (int adapter : adapters) {
            if (arriving.channel(sw, adapter) != NONE) {
                sum += hops.between(sw, arriving.destinations().switchOf(adapter));
            }
        }
        return sum;
    }
}
