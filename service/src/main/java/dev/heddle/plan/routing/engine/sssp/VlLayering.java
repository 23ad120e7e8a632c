package dev.heddle.plan.routing.engine.sssp;

import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.forwarding.VlAssignment;
import dev.heddle.plan.routing.RoutingTask;
import dev.heddle.plan.routing.completion.Forest;
import java.util.Arrays;
import java.util.Optional;

/**
 * Divides given routes among VLs. All start on VL 0, beside the flood tree, and those that must leave a VL to
 * free it of cycles start on the next.
 */
final class VlLayering {
    private final RoutingTask task;
    private final CentralTree floodTree;
    private final TurnNumbers turns;
    private final Connections connections;

    VlLayering(RoutingTask task, UnicastTables tables, CentralTree floodTree) {
        this.task = task;
        this.floodTree = floodTree;
        turns = new TurnNumbers(task.graph());
        connections = new Connections(task, tables, turns);
    }

    /**
     * Empty if the routes need more VLs than the limit.
     *
     * @param giveUpEarly also empty once the other VLs could not hold what is left at twice the last one's rate
     */
    Optional<VlAssignment> within(int limit, boolean giveUpEarly) {
        byte[][] sls = new byte[task.graph().switchCount()][task.graph().switchCount()];
        int[] pairs = new int[connections.count()];
        for (int pair = 0; pair < pairs.length; pair++) {
            pairs[pair] = pair;
        }
        for (int vl = 0; vl < limit; vl++) {
            int before = pairs.length;
            pairs = evictFrom(vl, pairs);
            task.progress().report("assigning VLs", connections.count() - pairs.length, connections.count());
            if (pairs.length == 0) {
                int count = vl + 1;
                return Optional.of(count == 1 ? VlAssignment.SINGLE : VlAssignment.layered(count, sls));
            }
            if (giveUpEarly && pairs.length > 2L * (before - pairs.length) * (limit - vl - 1)) {
                break;
            }
            for (int pair : pairs) {
                sls[connections.low(pair)][connections.high(pair)]++;
                sls[connections.high(pair)][connections.low(pair)]++;
            }
        }
        return Optional.empty();
    }

    private int[] evictFrom(int vl, int[] pairs) {
        CycleBreaker breaker = new CycleBreaker(turns, connections, pairs);
        if (vl == VlAssignment.MULTICAST_SERVICE_LEVEL) {
            Forest.of(floodTree.tree()).forEachTurn(breaker);
        }
        breaker.breakCycles();
        Readmission readmission = new Readmission(task.graph(), turns, connections, breaker);
        int[] evicted = new int[pairs.length];
        int count = 0;
        for (int pair : pairs) {
            if (breaker.isEvicted(pair) && !readmission.tryAdmit(pair)) {
                evicted[count++] = pair;
            }
        }
        return Arrays.copyOf(evicted, count);
    }
}
