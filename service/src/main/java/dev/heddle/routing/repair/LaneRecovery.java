package dev.heddle.routing.repair;

import dev.heddle.forwarding.LaneMap;
import dev.heddle.forwarding.Lanes;
import dev.heddle.forwarding.UnicastTables;
import dev.heddle.routing.Routing;
import dev.heddle.routing.RoutingTask;
import dev.heddle.routing.completion.Draft;
import dev.heddle.routing.completion.Forest;
import dev.heddle.routing.completion.Mender;
import dev.heddle.routing.completion.SafeTurns;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Seeks SLs under which given tables are free of credit loops. Each pair of switches takes the first lane that fits;
 * pairs that fit none go first in the next round.
 */
final class LaneRecovery {
    private static final int MOST_ROUNDS = 200;

    /** Bounds the pairs placed in all rounds together, and so the time that a failure takes. */
    private static final int MOST_PLACEMENTS = 400_000;

    private record Pair(int a, int b) {}

    private final Draft draft;
    private final Forest floodTree;
    private final byte[][] levels;
    private final int count;
    private final Mender mender;

    private LaneRecovery(RoutingTask task, UnicastTables tables, Routing fresh) {
        draft = Draft.copyOf(tables);
        floodTree = Forest.of(fresh.floodTree());
        count = task.maxLanes();
        levels = new byte[task.graph().switchCount()][task.graph().switchCount()];
        mender = new Mender(task, lanes(count));
    }

    /** @param fresh its flood tree is left room for, and its SLs are tried first, since hosts may be using them */
    static Optional<Lanes> assign(RoutingTask task, UnicastTables tables, Routing fresh) {
        LaneRecovery recovery = new LaneRecovery(task, tables, fresh);
        List<Pair> pairs = longestFirst(task);
        pairs.forEach(pair -> recovery.set(pair, fresh.lanes().serviceLevel(pair.a, pair.b)));
        return recovery.search(pairs);
    }

    /** Long paths are the hardest to place, and bring the turns of the shorter ones within them. */
    private static List<Pair> longestFirst(RoutingTask task) {
        return IntStream.range(0, task.graph().switchCount())
                .boxed()
                .flatMap(a -> IntStream.range(0, a).mapToObj(b -> new Pair(a, b)))
                .sorted(Comparator.comparingInt(pair -> -task.hops().between(pair.a, pair.b)))
                .toList();
    }

    private Optional<Lanes> search(List<Pair> firstOrder) {
        List<Pair> pairs = firstOrder;
        for (int round = 0; round < MOST_ROUNDS && (long) round * pairs.size() < MOST_PLACEMENTS; round++) {
            SafeTurns turns = mender.besideOnly(floodTree);
            List<Pair> placed = new ArrayList<>();
            List<Pair> leftOut = new ArrayList<>();
            for (Pair pair : pairs) {
                (place(pair, turns) ? placed : leftOut).add(pair);
            }
            if (leftOut.isEmpty()) {
                return Optional.of(lanes(1
                        + pairs.stream()
                                .mapToInt(pair -> levels[pair.a][pair.b])
                                .max()
                                .orElse(0)));
            }
            pairs = Stream.concat(leftOut.stream(), placed.stream()).toList();
        }
        return Optional.empty();
    }

    private boolean place(Pair pair, SafeTurns turns) {
        for (int tried = 0; tried < count; tried++) {
            int level = (levels[pair.a][pair.b] + tried) % count;
            if (turns.admitPair(draft, pair.a, pair.b, level)) {
                set(pair, level);
                return true;
            }
        }
        return false;
    }

    private void set(Pair pair, int level) {
        levels[pair.a][pair.b] = (byte) level;
        levels[pair.b][pair.a] = (byte) level;
    }

    private Lanes lanes(int used) {
        return new Lanes(used, levels, new LaneMap.ByServiceLevel(used));
    }
}
