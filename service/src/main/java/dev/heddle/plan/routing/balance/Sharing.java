package dev.heddle.plan.routing.balance;

import static dev.heddle.model.topology.SwitchGraph.NONE;

import dev.heddle.analysis.ChannelLoads;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.topology.SwitchGraph;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;

/**
 * Gives cables that are new, or faster than the routes knew, their share of the traffic. A route moves only onto a way through a new
 * cable, and only if that is shorter, or as short and less loaded. Those that gain most move first.
 */
final class Sharing {
    /** Each round lets the new cables draw traffic from one hop farther away. */
    private static final int MAX_ROUNDS = 6;

    private static final double SHORTER = Double.POSITIVE_INFINITY;

    private record Offer(int destination, int channel, double gain) {}

    private final Moves moves;
    private final UnicastTables tables;
    private final SwitchGraph graph;
    private final ChannelLoads loads;
    private final BitSet newChannels;

    Sharing(Moves moves, BitSet newChannels) {
        this.moves = moves;
        this.newChannels = newChannels;
        tables = moves.tables();
        graph = tables.graph();
        loads = moves.loads();
    }

    void share() {
        boolean moved = true;
        for (int round = 0; moved && round < MAX_ROUNDS; round++) {
            List<Offer> offers = new ArrayList<>();
            for (int destination : moves.columns()) {
                propose(destination, offers);
            }
            offers.sort(Comparator.comparingDouble(Offer::gain).reversed());
            moved = false;
            for (Offer offer : offers) {
                moved |= gain(offer.destination, offer.channel) > 0 && make(offer);
            }
        }
    }

    private void propose(int destination, List<Offer> offers) {
        BitSet drawing = new BitSet();
        for (int channel = newChannels.nextSetBit(0); channel >= 0; channel = newChannels.nextSetBit(channel + 1)) {
            propose(destination, channel, drawing, offers);
        }
    }

    /** Offers the channel to its source or, if that takes it already, the way through the source to its neighbours. */
    private void propose(int destination, int channel, BitSet drawing, List<Offer> offers) {
        int sw = graph.source(channel);
        if (tables.channel(sw, destination) != channel) {
            double gain = gain(destination, channel);
            if (gain > 0) {
                offers.add(new Offer(destination, channel, gain));
            }
        } else if (!drawing.get(sw)) {
            drawing.set(sw);
            for (int out = graph.firstChannel(sw); out < graph.endChannel(sw); out++) {
                propose(destination, graph.reverse(out), drawing, offers);
            }
        }
    }

    private double gain(int destination, int channel) {
        int sw = graph.source(channel);
        int present = tables.channel(sw, destination);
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
        for (int channel = first; channel != NONE; channel = tables.channel(graph.target(channel), destination)) {
            if (newChannels.get(channel)) {
                return loads.loadWith(channel, paths) <= loads.peak(destination, present, 0);
            }
        }
        return false;
    }

    private int length(int destination, int first) {
        int length = 0;
        for (int channel = first; channel != NONE; channel = tables.channel(graph.target(channel), destination)) {
            length++;
        }
        return length;
    }

    private boolean make(Offer offer) {
        int paths = loads.through(graph.source(offer.channel), offer.destination);
        return moves.tryMove(offer.destination, offer.channel, paths);
    }
}
