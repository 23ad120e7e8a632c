package dev.heddle.plan.routing.engine.sssp;

import static dev.heddle.model.topology.SwitchGraph.NONE;

import dev.heddle.analysis.ChannelLoads;
import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.plan.routing.NextHops;
import dev.heddle.plan.routing.Progress;
import dev.heddle.plan.routing.RoutingTask;
import dev.heddle.util.parallel.Parallel;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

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

        /**
         * Where the search wants a channel's weight in the array. Those that it reads together should lie together, as
         * a large fabric's do not fit the processor's cache.
         */
        default int slot(int channel) {
            return channel;
        }
    }

    /** A quicker search that may fail. It changes nothing but its own tree, so that several can run at once. */
    public interface Shortcut {
        /** The weights lie as the full search wants them. The tree is good until the next call. */
        @Nullable
        SinkTree tryGrow(int sink, long[] weights);
    }

    /** So many adapters are routed by the same weights. It is fixed, since routes must not depend on the machine. */
    private static final int BATCH = 32;

    /** Rebalancing may look at this many channels, or route one adapter in so many again, whichever is more. */
    private static final long REBALANCING_WORK = 1_000_000;

    private static final int REBALANCED_SHARE = 6;

    /** Rebalancing has only one processor, and on a fabric so large its second half gains under 1%. */
    private static final int REBALANCED_SHARE_AFTER_BATCHES = 12;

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
            weights[offset] = new Weights(new UnicastTables(destinations, rows), search::slot);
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
                take(grow(search, adapters[done], offset), adapters[done], offset);
                progress.report("routing", offset * adapters.length + done + 1, weights.length * adapters.length);
            }
            rebalance(search, adapters, offset, REBALANCED_SHARE);
        }
    }

    /**
     * As {@link #route} for an LMC of 0, but only the first adapters get the full search. The others are routed in
     * batches, on all processors, and need it only where the shortcut fails.
     *
     * @param shortcuts makes so many; it is called once, when those first adapters have their routes
     */
    public void route(int[] adapters, int first, IntFunction<List<Shortcut>> shortcuts) {
        for (int done = 0; done < first; done++) {
            take(grow(search, adapters[done], 0), adapters[done], 0);
            progress.report("routing", done + 1, adapters.length);
        }
        List<Shortcut> batch = shortcuts.apply(BATCH);
        for (int done = first; done < adapters.length; done += BATCH) {
            int end = Math.min(adapters.length, done + BATCH);
            routeAtOnce(Arrays.copyOfRange(adapters, done, end), batch);
            progress.report("routing", end, adapters.length);
        }
        Search quick = (sink, bySlot) ->
                Objects.requireNonNullElseGet(batch.get(0).tryGrow(sink, bySlot), () -> search.grow(sink, bySlot));
        rebalance(quick, adapters, 0, REBALANCED_SHARE_AFTER_BATCHES);
    }

    private void routeAtOnce(int[] adapters, List<Shortcut> shortcuts) {
        @Nullable SinkTree[] trees = new SinkTree[adapters.length];
        Parallel.forEach(adapters.length, i -> {
            SinkTree tree = shortcuts.get(i).tryGrow(destinations.switchOf(adapters[i]), weights[0].bySlot());
            if (tree != null) {
                tree.write(rows, adapters[i]);
            }
            trees[i] = tree;
        });
        for (int i = 0; i < adapters.length; i++) {
            SinkTree tree = trees[i];
            if (tree == null) {
                take(grow(search, adapters[i], 0), adapters[i], 0);
            } else {
                weights[0].add(tree);
            }
        }
    }

    private void take(SinkTree tree, int adapter, int offset) {
        weights[offset].add(tree);
        tree.write(rows, adapter + offset);
    }

    /** Routes a switch's own LID, whose traffic is too slight to count as load. Its adapters must have been routed. */
    public void routeSwitch(int sw) {
        int destination = destinations.ofSwitch(sw);
        if (destinations.adapterCount(sw) == 0) {
            search.grow(sw, weights[0].bySlot()).write(rows, destination);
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
    private void rebalance(Search by, int[] adapters, int offset, int share) {
        long affordable = REBALANCING_WORK / Math.max(1, graph.channelCount());
        long budget = Math.max(affordable, adapters.length / share);
        weights[offset].penalisePeaks();
        Peaks peaks = new Peaks(graph, rows, adapters, offset);
        int inVain = 0;
        for (int done = 0; done < Math.min(budget, adapters.length) && inVain < PATIENCE; done++) {
            int adapter = peaks.nextAdapter(weights[offset]);
            if (adapter == NONE) {
                return;
            }
            inVain = reroute(by, adapter, offset) ? 0 : inVain + 1;
        }
    }

    /**
     * Returns whether the strain fell more than slightly. All switches choose by the same weights and may crowd onto
     * one light channel, so the old routes may be better.
     */
    private boolean reroute(Search by, int adapter, int offset) {
        earlier.read(rows, adapter + offset);
        long relief = weights[offset].remove(earlier);
        SinkTree tree = grow(by, adapter, offset);
        long gain = relief - weights[offset].add(tree);
        if (gain >= 0) {
            tree.write(rows, adapter + offset);
        } else {
            weights[offset].remove(tree);
            weights[offset].add(earlier);
        }
        return gain > relief / SLIGHT_GAIN;
    }

    private SinkTree grow(Search by, int adapter, int offset) {
        chargeSiblings(adapter, offset, siblingSurcharge);
        SinkTree tree = by.grow(destinations.switchOf(adapter), weights[offset].bySlot());
        chargeSiblings(adapter, offset, -siblingSurcharge);
        return tree;
    }

    private void chargeSiblings(int adapter, int offset, long surcharge) {
        long[] bySlot = weights[offset].bySlot();
        for (int sibling = adapter; sibling < adapter + offset; sibling++) {
            for (int sw = 0; sw < rows.length; sw++) {
                int channel = graph.channel(sw, Byte.toUnsignedInt(rows[sw][sibling]));
                if (channel != NONE) {
                    bySlot[search.slot(channel)] += surcharge;
                }
            }
        }
    }
}
