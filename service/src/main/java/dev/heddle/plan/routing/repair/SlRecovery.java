package dev.heddle.plan.routing.repair;

import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.forwarding.VlAssignment;
import dev.heddle.plan.routing.Routing;
import dev.heddle.plan.routing.RoutingTask;
import dev.heddle.plan.routing.completion.Draft;
import dev.heddle.plan.routing.completion.Forest;
import dev.heddle.plan.routing.completion.RouteCompleter;
import dev.heddle.plan.routing.completion.SafeTurns;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Finds SLs under which given tables are free of credit loops: each pair of switches takes the first VL that fits. */
final class SlRecovery {
    private record Pair(int a, int b) {}

    private SlRecovery() {}

    /** @param fresh room is left for its flood tree, and its SLs are tried first, since hosts may be using them */
    static Optional<VlAssignment> assign(RoutingTask task, UnicastTables tables, Routing fresh) {
        int switches = task.graph().switchCount();
        int count = task.maxVls();
        byte[][] sls = new byte[switches][switches];
        VlAssignment vls = VlAssignment.layered(count, sls);
        SafeTurns turns = new RouteCompleter(task, vls).besideOnly(Forest.of(fresh.floodTree()));
        Draft draft = Draft.copyOf(tables);
        int used = 1;
        for (Pair pair : longestFirst(task)) {
            int first = fresh.vls().serviceLevel(pair.a, pair.b);
            int tried = 0;
            while (tried < count && !turns.admitPair(draft, pair.a, pair.b, (first + tried) % count)) {
                tried++;
            }
            if (tried == count) {
                return Optional.empty();
            }
            sls[pair.a][pair.b] = (byte) ((first + tried) % count);
            sls[pair.b][pair.a] = sls[pair.a][pair.b];
            used = Math.max(used, sls[pair.a][pair.b] + 1);
        }
        return Optional.of(VlAssignment.layered(used, sls));
    }

    /** Long paths are the hardest to place, and bring the turns of the shorter ones within them. */
    private static List<Pair> longestFirst(RoutingTask task) {
        return IntStream.range(0, task.graph().switchCount())
                .boxed()
                .flatMap(a -> IntStream.range(0, a).mapToObj(b -> new Pair(a, b)))
                .sorted(Comparator.comparingInt(pair -> -task.hops().between(pair.a, pair.b)))
                .toList();
    }
}
