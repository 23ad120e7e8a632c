package dev.heddle.plan.routing.repair;

import static dev.heddle.model.topology.SwitchGraph.NONE;

import dev.heddle.analysis.ChannelLoads;
import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.plan.routing.completion.Draft;
import dev.heddle.plan.routing.completion.TurnRule;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;

/**
 * Gives cables that no earlier routes knew their share of the traffic. A route moves only onto a way through a new
 * cable, and only if that is shorter, or as short and less loaded. Those that gain most move first.
 */
final class Sharing {
    /** Each round lets the new cables draw traffic from one hop farther away. */
    private static final int MAX_ROUNDS = 6;

    private static final double SHORTER = Double.POSITIVE_INFINITY;

    private record Move(int destination, int channel, double gain) {}

    private final Draft draft;
    private final Destinations destinations;
    private final SwitchGraph graph;
    private final TurnRule rule;
    private final ChannelLoads loads;
    private final BitSet newChannels;

    Sharing(Draft draft, TurnRule rule, ChannelLoads loads, BitSet newChannels) {
        this.draft = draft;
        this.destinations = draft.tables().destinations();
        this.graph = destinations.graph();
        this.rule = rule;
        this.loads = loads;
        this.newChannels = newChannels;
    }

    void share() {
        boolean moved = true;
        for (int round = 0; moved && round < MAX_ROUNDS; round++) {
            List<Move> moves = new ArrayList<>();
            for (int destination : destinations.adapters()) {
                propose(destination, moves);
            }
            moves.sort(Comparator.comparingDouble(Move::gain).reversed());
            moved = false;
            for (Move move : moves) {
                moved |= gain(move.destination, move.channel) > 0 && make(move);
            }
        }
    }

    private void propose(int destination, List<Move> moves) {
        BitSet drawing = new BitSet();
        for (int channel = newChannels.nextSetBit(0); channel >= 0; channel = newChannels.nextSetBit(channel + 1)) {
            propose(destination, channel, drawing, moves);
        }
    }

    /** Offers the channel to its source or, if that takes it already, the way through the source to its neighbours. */
    private void propose(int destination, int channel, BitSet drawing, List<Move> moves) {
        int sw = graph.source(channel);
        if (draft.channel(sw, destination) != channel) {
            double gain = gain(destination, channel);
            if (gain > 0) {
                moves.add(new Move(destination, channel, gain));
            }
        } else if (!drawing.get(sw)) {
            drawing.set(sw);
            for (int out = graph.firstChannel(sw); out < graph.endChannel(sw); out++) {
                propose(destination, graph.reverse(out), drawing, moves);
            }
        }
    }

    private double gain(int destination, int channel) {
        int sw = graph.source(channel);
        int present = draft.channel(sw, destination);
        if (present == NONE || present == channel) {
            return 0;
        }
        int saved = length(destination, present) - length(destination, channel);
        if (saved != 0) {
            return saved > 0 ? SHORTER : 0;
        }
        int paths = loads.through(sw, destination);
        loads.addAlong(destination, present, -paths);
        double gain = loads.cost(destination, present, paths) - loads.cost(destination, channel, paths);
        loads.addAlong(destination, present, paths);
        return paths > 0 && carriesLessOnNewCable(destination, channel, present, paths) ? gain : 0;
    }

    /** Once a new cable is as busy as the way that the route leaves, it has its share. */
    private boolean carriesLessOnNewCable(int destination, int first, int present, int paths) {
        for (int channel = first; channel != NONE; channel = draft.channel(graph.target(channel), destination)) {
            if (newChannels.get(channel)) {
                return loads.load(channel) + paths <= loads.peak(destination, present);
            }
        }
        return false;
    }

    private int length(int destination, int first) {
        int length = 0;
        for (int channel = first; channel != NONE; channel = draft.channel(graph.target(channel), destination)) {
            length++;
        }
        return length;
    }

    private boolean make(Move move) {
        int sw = graph.source(move.channel);
        int present = draft.channel(sw, move.destination);
        int paths = loads.through(sw, move.destination);
        loads.addAlong(move.destination, present, -paths);
        boolean safe = rule.reroute(draft, move.destination, move.channel, false);
        loads.addAlong(move.destination, safe ? move.channel : present, paths);
        return safe;
    }
}
