package dev.heddle.plan.routing.engine.sssp;

import dev.heddle.plan.routing.TurnSink;
import java.util.Arrays;

/**
 * Frees one VL of credit loops: it searches the VL's channel dependency graph for cycles, and breaks each by
 * evicting all pairs that take its weakest turn, the one that the fewest take (Domke, Hoefler and Nagel, 2011).
 */
final class CycleBreaker implements TurnSink {
    private static final int FIXED = Integer.MAX_VALUE / 2;
    private static final int UNSEEN = -1;
    private static final int FINISHED = -2;

    private final TurnNumbers turns;
    private final Connections connections;
    private final int[] takers;
    private final int[] takerStarts;
    private final int[] takerPairs;
    private final boolean[] evicted;

    /** By channel, its depth on the search's stack. */
    private final int[] depths;

    /** By channel, the turn out of it that the search is at. Earlier ones are unused, or lead to no cycle. */
    private final int[] cursors;

    private final int[] stack;

    CycleBreaker(TurnNumbers turns, Connections connections, int[] pairs) {
        this.turns = turns;
        this.connections = connections;
        takers = new int[turns.count()];
        for (int pair : pairs) {
            count(pair, 1);
        }
        takerStarts = new int[turns.count() + 1];
        int total = 0;
        for (int turn = 0; turn < takers.length; turn++) {
            total += takers[turn];
            takerStarts[turn] = total;
        }
        takerStarts[takers.length] = total;
        takerPairs = new int[total];
        for (int pair : pairs) {
            list(pair);
        }
        evicted = new boolean[connections.count()];
        depths = new int[turns.channelCount()];
        Arrays.fill(depths, UNSEEN);
        cursors = new int[turns.channelCount()];
        for (int channel = 0; channel < cursors.length; channel++) {
            cursors[channel] = turns.first(channel);
        }
        stack = new int[turns.channelCount()];
    }

    /** Adds a turn that cannot move to another VL. Such turns must hold no cycle by themselves. */
    @Override
    public void accept(int in, int out) {
        takers[turns.of(in, out)] += FIXED;
    }

    void breakCycles() {
        for (int channel = 0; channel < depths.length; channel++) {
            if (depths[channel] == UNSEEN) {
                stack[0] = channel;
                depths[channel] = 0;
                for (int depth = 0; depth >= 0; ) {
                    depth = step(depth);
                }
            }
        }
    }

    boolean isEvicted(int pair) {
        return evicted[pair];
    }

    boolean isTaken(int turn) {
        return takers[turn] > 0;
    }

    /** Goes on from the top of the stack, and returns the new depth. */
    private int step(int depth) {
        int channel = stack[depth];
        for (int turn = cursors[channel], end = turns.end(channel); turn < end; turn++) {
            int next = turns.out(turn);
            if (takers[turn] > 0 && depths[next] != FINISHED) {
                cursors[channel] = turn;
                if (depths[next] != UNSEEN) {
                    return breakCycle(depths[next], depth);
                }
                depths[next] = depth + 1;
                stack[depth + 1] = next;
                return depth + 1;
            }
        }
        depths[channel] = FINISHED;
        return depth - 1;
    }

    /** Returns the depth up to which the stack is still a chain of turns that are taken. */
    private int breakCycle(int from, int to) {
        int weakest = cursors[stack[to]];
        for (int depth = to - 1; depth >= from; depth--) {
            int turn = cursors[stack[depth]];
            if (takers[turn] < takers[weakest]) {
                weakest = turn;
            }
        }
        evictTakers(weakest);
        int intact = 0;
        while (intact < to && takers[cursors[stack[intact]]] > 0) {
            intact++;
        }
        for (int depth = intact + 1; depth <= to; depth++) {
            depths[stack[depth]] = UNSEEN;
        }
        return intact;
    }

    private void evictTakers(int turn) {
        for (int place = takerStarts[turn]; place < takerStarts[turn + 1]; place++) {
            int pair = takerPairs[place];
            if (!evicted[pair]) {
                evicted[pair] = true;
                count(pair, -1);
            }
        }
    }

    private void count(int pair, int change) {
        for (int place = connections.start(pair), end = connections.end(pair); place < end; place++) {
            takers[connections.turn(place)] += change;
        }
    }

    private void list(int pair) {
        for (int place = connections.start(pair), end = connections.end(pair); place < end; place++) {
            takerPairs[--takerStarts[connections.turn(place)]] = pair;
        }
    }
}
