package dev.heddle.plan.routing.completion;

import dev.heddle.analysis.ChannelLoads;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.forwarding.VlAssignment;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.plan.routing.TurnGraph;
import dev.heddle.plan.routing.completion.RouteCompleter.PartialRouting;
import dev.heddle.plan.routing.usage.UsedTurns;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Takes the local search further where it is stuck for want of turns, as it soon is on one VL in an irregular fabric.
 * It grants a turn that the search was refused, routes again the few entries whose turns would close a cycle with it,
 * and lets the search go on. An exchange stays only if the peaks are lower for it.
 */
final class TurnExchange {
    private static final int MAX_TRIES = 40;

    /** The search ends after so many exchanges in a row that gain nothing. */
    private static final int PATIENCE = 12;

    /** An exchange must lower the strain, the sum of this power of all loads, by this factor. */
    private static final int POWER = 8;

    private static final double MIN_RELIEF = 0.98;

    /** Each try reads all entries a few times, so large tables get few tries. */
    private static final long ENTRY_BUDGET = 3_000_000;

    /** The most wanted turns whose cost is worked out. */
    private static final int SHORTLIST = 24;

    /** At most one entry in so many gives way to one turn. */
    private static final int MAX_YIELDING = 30;

    /** @param wanted the turns that the search was refused, with the paths that would have taken them */
    private record State(PartialRouting routing, long worst, double strain, Map<Turn, Long> wanted) {}

    private final RouteCompleter completer;
    private final long enough;
    private final Set<Turn> tried = new HashSet<>();

    /** @param enough a worst load at which to stop */
    TurnExchange(RouteCompleter completer, long enough) {
        this.completer = completer;
        this.enough = enough;
    }

    /** A better routing, or this one. */
    PartialRouting improve(PartialRouting routing, Map<Turn, Long> wanted) {
        long tries =
                Math.min(MAX_TRIES, ENTRY_BUDGET / Math.max(1, routing.tables().entries()));
        State best = state(routing, wanted);
        boolean gained = true;
        while (gained && tries > 0 && best.worst > enough) {
            State before = best;
            TurnCut cut = new TurnCut(before.routing.tables(), before.routing.floodTree());
            List<Turn> turns = promising(before, cut);
            gained = false;
            for (int i = 0; !gained && i < turns.size() && tries > 0; i++, tries--) {
                tried.add(turns.get(i));
                Optional<State> next =
                        grant(turns.get(i), before.routing, cut).filter(state -> isBetter(state, before));
                gained = next.isPresent();
                best = next.orElse(before);
            }
        }
        return best.routing;
    }

    private static boolean isBetter(State next, State before) {
        return next.worst <= before.worst && next.strain < MIN_RELIEF * before.strain;
    }

    private static State state(PartialRouting routing, Map<Turn, Long> wanted) {
        ChannelLoads loads = ChannelLoads.of(routing.tables());
        double strain = IntStream.range(0, routing.tables().graph().channelCount())
                .mapToDouble(channel -> StrictMath.pow((double) loads.load(channel), POWER))
                .sum();
        return new State(routing, loads.worst(), strain, wanted);
    }

    /** By the paths that want a turn for each entry that would have to give way. */
    private List<Turn> promising(State state, TurnCut cut) {
        record Offer(Turn turn, long paths, int cost) {}
        int limit = (int) (state.routing.tables().entries() / MAX_YIELDING);
        return state.wanted.entrySet().stream()
                .filter(wish -> !tried.contains(wish.getKey()))
                .sorted(Map.Entry.<Turn, Long>comparingByValue().reversed())
                .limit(SHORTLIST)
                .map(wish -> new Offer(wish.getKey(), wish.getValue(), cut.cost(wish.getKey(), limit)))
                .filter(offer -> offer.cost <= limit)
                .sorted(Comparator.comparingDouble(offer -> (offer.cost + 1.0) / offer.paths))
                .limit(PATIENCE)
                .map(Offer::turn)
                .toList();
    }

    private Optional<State> grant(Turn turn, PartialRouting routing, TurnCut cut) {
        UnicastTables before = routing.tables();
        Draft draft = Draft.copyOf(before);
        BitSet broken = new BitSet();
        boolean[] inTree = routing.floodTree().contains().clone();
        for (Turn blocking : cut.blocking(turn)) {
            clearRoutesBy(blocking, before, draft, broken);
            if (inTree[blocking.in()] && inTree[blocking.out()]) {
                inTree[blocking.out()] = false;
                inTree[before.graph().reverse(blocking.out())] = false;
            }
        }
        draft.clearLost(broken);
        TurnGraph turns = UsedTurns.of(draft.tables(), VlAssignment.SINGLE).toGraph();
        turns.addUnchecked(turn.in(), turn.out());
        return completer
                .start(draft, turns, List.of(new Forest(before.graph(), inTree)))
                .filter(next -> next.fill(broken, new Guidance(before, null, ChannelLoads.of(draft.tables()))))
                .map(next -> state(next, next.levelByMoves(enough)));
    }

    private static void clearRoutesBy(Turn turn, UnicastTables before, Draft draft, BitSet broken) {
        SwitchGraph graph = before.graph();
        for (int destination = 0; destination < before.destinations().count(); destination++) {
            if (before.channel(graph.source(turn.in()), destination) == turn.in()
                    && before.channel(graph.source(turn.out()), destination) == turn.out()) {
                draft.clear(graph.source(turn.in()), destination);
                broken.set(destination);
            }
        }
    }
}
