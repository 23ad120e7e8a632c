package dev.heddle.plan.routing.engine.ftree;

import dev.heddle.analysis.ChannelLoads;
import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.plan.routing.NextHops;
import dev.heddle.plan.routing.completion.Draft;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.stream.IntStream;

/**
 * Lowers the worst load of a degraded tree. Each switch balances only its own ports, so it cannot see that a link
 * farther on has lost its parallel links. Step by step, routes move off the busiest links, until a step fails; that one
 * is undone.
 */
final class Levelling {
    private static final double STEP = 0.97;

    /** The channels to look at for each entry of the tables, so that levelling costs about what routing did. */
    private static final double EFFORT = 0.3;

    private static final long MIN_EFFORT = 1_000_000;

    /** Following a path costs about as much as looking at this many channels. */
    private static final int PATH_EFFORT = 8;

    private record Undo(int destination, int channel) {}

    private final Draft draft;
    private final Destinations destinations;
    private final SwitchGraph graph;
    private final NextHops nextHops;
    private final ChannelLoads loads;
    private final BitSet transit = new BitSet();
    private final Deque<Undo> undo = new ArrayDeque<>();
    private long ceiling;
    private long effortLeft;

    Levelling(Draft draft, NextHops nextHops) {
        this.draft = draft;
        this.destinations = draft.tables().destinations();
        this.graph = destinations.graph();
        this.nextHops = nextHops;
        loads = ChannelLoads.of(draft.tables());
        IntStream.range(0, graph.switchCount()).filter(nextHops::isTransit).forEach(transit::set);
        effortLeft = Math.max(MIN_EFFORT, (long) (EFFORT * graph.switchCount() * destinations.count()));
    }

    void level() {
        do {
            undo.clear();
            ceiling = (long) (STEP * loads.worst());
        } while (ceiling > 0 && relieveAll());
        undo.forEach(move -> draft.route(move.destination, move.channel));
    }

    private boolean isOver(int channel) {
        return loads.load(channel) > ceiling;
    }

    /** Moving routes at the link's own switch comes first, as it keeps a destination's traffic together. */
    private boolean relieveAll() {
        int[] busy =
                IntStream.range(0, graph.channelCount()).filter(this::isOver).toArray();
        for (boolean upstream : new boolean[] {false, true}) {
            for (int channel : busy) {
                relieve(channel, upstream);
            }
        }
        return IntStream.of(busy).noneMatch(this::isOver);
    }

    private void relieve(int busy, boolean upstream) {
        int sw = graph.source(busy);
        for (int destination = 0; destination < destinations.count() && isOver(busy) && effortLeft > 0; destination++) {
            if (!destinations.isSwitch(destination) && draft.channel(sw, destination) == busy) {
                shed(sw, destination, busy, upstream);
            }
        }
    }

    /** Returns the paths that still pass through this switch. */
    private int shed(int sw, int destination, int busy, boolean mayMoveUpstream) {
        int paths = ChannelLoads.demand(destinations, sw);
        if (transit.get(sw)) {
            effortLeft -= graph.degree(sw);
            for (int channel = graph.firstChannel(sw); channel < graph.endChannel(sw); channel++) {
                if (draft.tables().isFedBy(channel, destination)) {
                    paths += shed(graph.target(channel), destination, busy, mayMoveUpstream);
                }
            }
        }
        boolean mayMove = paths > 0 && isOver(busy) && (mayMoveUpstream || sw == graph.source(busy));
        return mayMove && divert(sw, destination, paths) ? 0 : paths;
    }

    private boolean divert(int sw, int destination, int paths) {
        int present = draft.channel(sw, destination);
        int best = present;
        effortLeft -= graph.degree(sw) + 2 * PATH_EFFORT;
        long lowest = ceiling - paths + 1;
        loads.addAlong(destination, present, -paths);
        for (int channel = graph.firstChannel(sw); channel < graph.endChannel(sw); channel++) {
            if (loads.load(channel) < lowest && nextHops.allows(channel, destinations.switchOf(destination))) {
                effortLeft -= PATH_EFFORT;
                long peak = loads.peak(destination, channel);
                best = peak < lowest ? channel : best;
                lowest = Math.min(lowest, peak);
            }
        }
        draft.route(destination, best);
        loads.addAlong(destination, best, paths);
        if (best != present) {
            undo.push(new Undo(destination, present));
        }
        return best != present;
    }
}
