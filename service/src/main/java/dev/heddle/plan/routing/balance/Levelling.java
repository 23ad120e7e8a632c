package dev.heddle.plan.routing.balance;

import dev.heddle.analysis.ChannelLoads;
import java.util.Arrays;
import java.util.stream.IntStream;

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
        while (loads.worst() > enough) {
            int before = moves.count();
            long ceiling = Math.max(enough, (long) (STEP * loads.worst()));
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
        int[] busy = IntStream.range(0, moves.tables().graph().channelCount())
                .filter(channel -> loads.load(channel) > ceiling)
                .toArray();
        for (Shedding.Range range : Shedding.Range.values()) {
            for (int i = 0; i < busy.length && shedding.effort() < untilEffort; i++) {
                shedding.shed(busy[i], ceiling, range);
            }
        }
        return Arrays.stream(busy).allMatch(channel -> loads.load(channel) <= ceiling);
    }
}
