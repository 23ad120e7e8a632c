package dev.heddle.plan.routing.completion;

import static dev.heddle.model.topology.SwitchGraph.NONE;

import dev.heddle.analysis.ChannelLoads;
import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.topology.SwitchGraph;
import java.util.Arrays;

/** The paths between adapters on each channel of a draft, kept up to date as routes are added and moved. */
public final class Traffic {
    private final Draft draft;
    private final Destinations destinations;
    private final SwitchGraph graph;
    private final long[] loads;

    public Traffic(Draft draft) {
        this(draft, ChannelLoads.of(draft.tables()).toArray());
    }

    /** Takes over the loads, which are those of the draft by channel. */
    public Traffic(Draft draft, long[] loads) {
        this.draft = draft;
        this.loads = loads;
        destinations = draft.tables().destinations();
        graph = destinations.graph();
    }

    /**
     * What it costs to add paths along this channel and on to the destination. The cost rises steeply with the load,
     * so that one busy channel outweighs several idle ones.
     */
    public double cost(int destination, int first, int paths) {
        double cost = 0;
        for (int channel = first; channel != NONE; channel = draft.channel(graph.target(channel), destination)) {
            double load = loads[channel] + paths / 2.0;
            cost += load * load * load * load;
        }
        return cost;
    }

    public long load(int channel) {
        return loads[channel];
    }

    public long worst() {
        return Arrays.stream(loads).max().orElse(0);
    }

    /** The highest load on the way from this channel to the destination. */
    public long peak(int destination, int first) {
        long peak = 0;
        for (int channel = first; channel != NONE; channel = draft.channel(graph.target(channel), destination)) {
            peak = Math.max(peak, loads[channel]);
        }
        return peak;
    }

    /** The paths to the destination that start at this switch or pass through it. */
    public int through(int sw, int destination) {
        int paths = destinations.adapterCount(sw);
        for (int channel = graph.firstChannel(sw); channel < graph.endChannel(sw); channel++) {
            paths += draft.tables().isFedBy(channel, destination) ? through(graph.target(channel), destination) : 0;
        }
        return paths;
    }

    /** @param paths negative to take them away */
    public void add(int destination, int first, int paths) {
        for (int channel = first; channel != NONE; channel = draft.channel(graph.target(channel), destination)) {
            loads[channel] += paths;
        }
    }
}
