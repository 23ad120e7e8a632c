package dev.heddle.plan.routing.completion;

import static dev.heddle.model.topology.SwitchGraph.NONE;

import dev.heddle.analysis.ChannelLoads;
import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.topology.SwitchGraph;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Chooses among one switch's equally short ways to a destination, as far as the turn rule admits them: the former one
 * unless that would make a hot spot, or else the least loaded.
 *
 * <p>Switches near the destination choose before those that send to them. So each books the traffic that its former
 * senders are expected to bring, and a sender that then goes elsewhere takes its part back.
 */
final class HopChoice {
    /** A hot spot is this much busier than both the best other way and the busiest intact channel. */
    private static final double HOT = 1.1;

    /** Former entries that were read from switches may loop. */
    private static final int MAX_ROUTE = 64;

    private final Draft draft;
    private final Destinations destinations;
    private final SwitchGraph graph;
    private final TurnRule rule;
    private final Guidance guidance;
    private final long busiest;

    /** By switch, the paths that are expected through it; -1 if its route was never in question. */
    private final int[] expected;

    private final int[] options = new int[UnicastTables.NO_ROUTE];
    private final double[] costs = new double[options.length];
    private int destination;

    /** Null for the LID of a switch, whose traffic is too slight to count. */
    private @Nullable ChannelLoads columnLoads;

    HopChoice(Draft draft, TurnRule rule, Guidance guidance) {
        this.draft = draft;
        this.destinations = draft.tables().destinations();
        this.graph = destinations.graph();
        this.rule = rule;
        this.guidance = guidance;
        busiest = guidance.loads() == null ? 0 : guidance.loads().worst();
        expected = new int[graph.switchCount()];
    }

    /** Begins a column in which these switches have no route. */
    void begin(int column, int[] waiting, int count) {
        destination = column;
        columnLoads = destinations.isSwitch(column) ? null : guidance.loads();
        if (columnLoads == null) {
            return;
        }
        Arrays.fill(expected, -1);
        for (int i = 0; i < count; i++) {
            expected[waiting[i]] = ChannelLoads.demand(destinations, waiting[i]);
        }
        for (int i = 0; i < count; i++) {
            expectBeyond(waiting[i], ChannelLoads.demand(destinations, waiting[i]), columnLoads);
        }
    }

    /** Changes what is expected along a switch's former route, or booked where that has been routed again. */
    private void expectBeyond(int start, int paths, ChannelLoads loads) {
        int sw = start;
        for (int hops = 0; paths != 0 && hops < MAX_ROUTE; hops++) {
            int former = guidance.former().channel(sw, destination);
            if (former == NONE || expected[graph.target(former)] < 0) {
                return;
            }
            sw = graph.target(former);
            if (draft.channel(sw, destination) != NONE) {
                loads.addAlong(destination, draft.channel(sw, destination), paths);
                return;
            }
            expected[sw] += paths;
        }
    }

    /** Routes the switch through a neighbour whose own route has this length. Returns false if none is admitted. */
    boolean route(int sw, int[] lengths, int length, boolean valleys) {
        int former = guidance.former().channel(sw, destination);
        boolean formerFits = former != NONE && lengths[graph.target(former)] == length;
        if (columnLoads != null) {
            return routeByLoad(sw, lengths, length, valleys, columnLoads);
        }
        return (formerFits && take(former, valleys))
                || (!guidance.isFixed(sw, destination) && routeInTurn(sw, lengths, length, valleys));
    }

    private boolean routeInTurn(int sw, int[] lengths, int length, boolean valleys) {
        int first = graph.firstChannel(sw);
        int channel = first + destination % graph.degree(sw);
        for (int tried = 0; tried < graph.degree(sw); tried++) {
            if (lengths[graph.target(channel)] == length && take(channel, valleys)) {
                return true;
            }
            channel = channel + 1 == graph.endChannel(sw) ? first : channel + 1;
        }
        return false;
    }

    private boolean routeByLoad(int sw, int[] lengths, int length, boolean valleys, ChannelLoads loads) {
        int paths = Math.max(expected[sw], 0);
        expectBeyond(sw, -paths, loads);
        int count = listOptions(sw, lengths, length, paths, loads);
        for (; count > 0; count--) {
            int best = cheapest(count);
            if (take(options[best], valleys)) {
                loads.addAlong(destination, options[best], paths);
                return true;
            }
            options[best] = options[count - 1];
            costs[best] = costs[count - 1];
        }
        expectBeyond(sw, paths, loads);
        return false;
    }

    private int listOptions(int sw, int[] lengths, int length, int paths, ChannelLoads loads) {
        int former = guidance.former().channel(sw, destination);
        boolean fixed = guidance.isFixed(sw, destination);
        int count = 0;
        int formerPlace = NONE;
        for (int channel = graph.firstChannel(sw); channel < graph.endChannel(sw); channel++) {
            if (lengths[graph.target(channel)] == length && (!fixed || channel == former)) {
                formerPlace = channel == former ? count : formerPlace;
                costs[count] = loads.cost(destination, channel, paths);
                options[count++] = channel;
            }
        }
        if (formerPlace != NONE) {
            long tolerated = Math.max(busiest, loads.peak(destination, options[cheapest(count)], paths));
            if (paths == 0 || loads.peak(destination, former, paths) <= HOT * tolerated) {
                costs[formerPlace] = Double.NEGATIVE_INFINITY;
            }
        }
        return count;
    }

    private int cheapest(int count) {
        int best = 0;
        for (int i = 1; i < count; i++) {
            best = costs[i] < costs[best] ? i : best;
        }
        return best;
    }

    private boolean take(int channel, boolean valleys) {
        boolean admitted = rule.admit(draft, destination, channel, valleys);
        if (admitted) {
            draft.route(destination, channel);
        }
        return admitted;
    }
}
