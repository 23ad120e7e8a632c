package dev.heddle.plan.routing.engine.sssp;

import static dev.heddle.model.topology.SwitchGraph.NONE;

import dev.heddle.analysis.ChannelLoads;
import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.plan.routing.NextHops;
import dev.heddle.plan.routing.Progress;
import dev.heddle.plan.routing.RoutingTask;

/**
 * Routes one destination after another, and weighs each channel by the load that it already has for its rate,
 * so that later destinations avoid the busy ones (Hoefler, Schneider and Lumsdaine, 2009). Adapters are given by the
 * destinations of their base LIDs.
 */
public final class Balancer {
    /** Finds light routes from all switches to one. */
    @FunctionalInterface
    public interface Search {
        /** The tree is good until the next call. */
        SinkTree grow(int sink, long[] weights);
    }

    /** Rebalancing may look at this many channels, or route one adapter in so many again, whichever is more. */
    private static final long REBALANCING_WORK = 1_000_000;

    private static final int REBALANCED_SHARE = 6;

    /** Rebalancing ends after so many slight gains in a row. */
    private static final int PATIENCE = 64;

    /** A gain is slight if it is at most one part in so many of the strain that the old routes caused. */
    private static final int SLIGHT_GAIN = 100;

    private final Destinations destinations;
    private final SwitchGraph graph;
    private final Progress progress;
    private final Search search;
    private final byte[][] rows;
    private final SinkTree earlier;

    /** By LID offset. Each offset is balanced by itself, since a job may use only one. */
    private final Weights[] weights;

    /** More than any channel's load: what it costs to go the way of a lower LID of the same port. */
    private final long siblingSurcharge;

    public Balancer(RoutingTask task, Search search) {
        this.search = search;
        destinations = task.destinations();
        graph = task.graph();
        progress = task.progress();
        rows = new byte[graph.switchCount()][];
        earlier = new SinkTree(graph);
        long total = 0;
        for (int sw = 0; sw < rows.length; sw++) {
            rows[sw] = UnicastTables.localRow(destinations, sw);
            total += ChannelLoads.demand(destinations, sw);
        }
        weights = new Weights[1 << destinations.lmc()];
        for (int offset = 0; offset < weights.length; offset++) {
            weights[offset] = new Weights(new UnicastTables(destinations, rows));
        }
        siblingSurcharge = total * total;
    }

    /**
     * Routes every LID of these adapters, in this order. Lower LIDs are final before higher ones seek to avoid them.
     */
    public void route(int[] adapters) {
        for (int offset = 0; offset < weights.length; offset++) {
            weights[offset].weighEvenly();
            for (int done = 0; done < adapters.length; done++) {
                SinkTree tree = grow(adapters[done], offset);
                weights[offset].add(tree);
                tree.write(rows, adapters[done] + offset);
                progress.report("routing", offset * adapters.length + done + 1, weights.length * adapters.length);
            }
            rebalance(adapters, offset);
        }
    }

    /** Routes a switch's own LID, whose traffic is too slight to count as load. Its adapters must have been routed. */
    public void routeSwitch(int sw) {
        int destination = destinations.ofSwitch(sw);
        if (destinations.adapterCount(sw) == 0) {
            search.grow(sw, weights[0].byChannel()).write(rows, destination);
            return;
        }
        for (int from = 0; from < rows.length; from++) {
            if (from != sw) {
                rows[from][destination] = rows[from][destinations.firstAdapter(sw)];
            }
        }
    }

    /** Routes the LIDs of all switches by these next hops, taken in turn. */
    void routeSwitches(NextHops nextHops) {
        for (int sw = 0; sw < rows.length; sw++) {
            for (NextHops.Choice choice : nextHops.choices(sw)) {
                for (int target : choice.targets()) {
                    rows[sw][destinations.ofSwitch(target)] =
                            (byte) graph.port(choice.channels()[target % choice.channels().length]);
                }
            }
        }
    }

    /** The tables so far. They share their rows with this balancer. */
    public UnicastTables tables() {
        return new UnicastTables(destinations, rows);
    }

    /**
     * Routes some adapters again, now that the load of those that came after them is known: first those whose routes
     * cross the busiest channels. A small fabric can afford all; in a large one, a few take off the peaks.
     */
    private void rebalance(int[] adapters, int offset) {
        long affordable = REBALANCING_WORK / Math.max(1, graph.channelCount());
        long budget = Math.max(affordable, adapters.length / REBALANCED_SHARE);
        weights[offset].penalisePeaks();
        Peaks peaks = new Peaks(graph, rows, adapters, offset);
        int inVain = 0;
        for (int done = 0; done < Math.min(budget, adapters.length) && inVain < PATIENCE; done++) {
            int adapter = peaks.nextAdapter(weights[offset].byChannel());
            if (adapter == NONE) {
                return;
            }
            inVain = reroute(adapter, offset) ? 0 : inVain + 1;
        }
    }

    /**
     * Returns whether the strain fell more than slightly. All switches choose by the same weights and may crowd onto
     * one light channel, so the old routes may be better.
     */
    private boolean reroute(int adapter, int offset) {
        earlier.read(rows, adapter + offset);
        long relief = weights[offset].remove(earlier);
        SinkTree tree = grow(adapter, offset);
        long gain = relief - weights[offset].add(tree);
        if (gain >= 0) {
            tree.write(rows, adapter + offset);
        } else {
            weights[offset].remove(tree);
            weights[offset].add(earlier);
        }
        return gain > relief / SLIGHT_GAIN;
    }

    private SinkTree grow(int adapter, int offset) {
        chargeSiblings(adapter, offset, siblingSurcharge);
        SinkTree tree = search.grow(destinations.switchOf(adapter), weights[offset].byChannel());
        chargeSiblings(adapter, offset, -siblingSurcharge);
        return tree;
    }

    private void chargeSiblings(int adapter, int offset, long surcharge) {
        long[] byChannel = weights[offset].byChannel();
        for (int sibling = adapter; sibling < adapter + offset; sibling++) {
            for (int sw = 0; sw < rows.length; sw++) {
                int channel = graph.channel(sw, Byte.toUnsignedInt(rows[sw][sibling]));
                if (channel != NONE) {
                    byChannel[channel] += surcharge;
                }
            }
        }
    }
}
