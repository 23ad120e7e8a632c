package dev.heddle.plan.routing.balance;

import dev.heddle.analysis.ChannelLoads;
import java.util.Arrays;

/**
 * Lowers the worst load. Step by step, routes move off the busiest channels, until a step fails; that one is undone.
 */
final class Levelling {
    private static final double STEP = 0.97;

    private final Moves moves;
    private final ChannelLoads loads;
    private final Shedding shedding;
    private final long maxEffort;

    Levelling(Moves moves, long maxEffort) {
        this.moves = moves;
        this.maxEffort = maxEffort;
        loads = moves.loads();
        shedding = new Shedding(moves);
    }

    /** @param enough a worst load at which to stop */
    void level(long enough) {
        for (long worst = loads.worst(); worst > enough; worst = loads.worst()) {
            int before = moves.count();
            long ceiling = Math.max(enough, (long) (STEP * worst));
            if (!shedAbove(ceiling, maxEffort)) {
                if (moves.freedom().learnsFromRefusals()) {
                    shedding.noteStuck();
                    shedAbove(ceiling, shedding.effort() + maxEffort / 4);
                }
                moves.undoTo(before);
                return;
            }
        }
    }

    private boolean shedAbove(long ceiling, long untilEffort) {
        int[] busy = loads.channelsAbove(ceiling);
        for (Shedding.Range range : Shedding.Range.values()) {
            for (int i = 0; i < busy.length && shedding.effort() < untilEffort; i++) {
                shedding.shed(busy[i], ceiling, range);
            }
        }
        return Arrays.stream(busy).allMatch(channel -> loads.load(channel) <= ceiling);
    }
}
