package dev.heddle.verify;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.stream.IntStream;

/** The credit loops of a dependency graph: its strongly connected components, and a short cycle of the first few. */
record Cycles(int count, List<Finding.CreditLoop> witnesses) {
    static final Cycles NONE = new Cycles(0, List.of());

    static Cycles in(Dependencies dependencies) {
        return reachableFrom(
                dependencies, IntStream.range(0, dependencies.bufferCount()).toArray());
    }

    static Cycles reachableFrom(Dependencies dependencies, int[] starts) {
        Search search = new Search(dependencies);
        for (int start : starts) {
            search.from(start);
        }
        return new Cycles(
                search.loopRoots.size(),
                search.loopRoots.stream()
                        .limit(Verdict.FINDINGS_PER_KIND)
                        .map(buffer -> shortestCycleThrough(dependencies, buffer))
                        .toList());
    }

    private static Finding.CreditLoop shortestCycleThrough(Dependencies dependencies, int start) {
        Map<Integer, Integer> cameFrom = new HashMap<>();
        Queue<Integer> queue = new ArrayDeque<>(List.of(start));
        while (!cameFrom.containsKey(start)) {
            int from = queue.remove();
            for (int to = dependencies.next(from, 0); to != Dependencies.END; to = dependencies.next(from, to + 1)) {
                if (cameFrom.putIfAbsent(to, from) == null) {
                    queue.add(to);
                }
            }
        }
        List<Finding.Channel> cycle = new ArrayList<>();
        int buffer = start;
        do {
            buffer = Objects.requireNonNull(cameFrom.get(buffer));
            cycle.add(dependencies.describe(buffer));
        } while (buffer != start);
        Collections.reverse(cycle);
        return new Finding.CreditLoop(List.copyOf(cycle));
    }

    /** Tarjan's algorithm without recursion. No buffer waits for itself, so a component of one is no loop. */
    private static final class Search {
        private static final int FINISHED = Integer.MAX_VALUE;

        private final Dependencies dependencies;
        private final List<Integer> loopRoots = new ArrayList<>();

        /** 0 before the visit; then the lowest place, from 1, on the open stack that the buffer is known to lead to. */
        private final int[] low;

        private final int[] open;
        private final int[] path;
        private final int[] resumeAt;
        private int openSize;
        private int depth;

        Search(Dependencies dependencies) {
            this.dependencies = dependencies;
            low = new int[dependencies.bufferCount()];
            open = new int[low.length + 1];
            path = new int[low.length];
            resumeAt = new int[low.length];
        }

        void from(int start) {
            if (low[start] == 0) {
                enter(start);
            }
            while (depth > 0) {
                int buffer = path[depth - 1];
                int next = dependencies.next(buffer, resumeAt[depth - 1]);
                while (next != Dependencies.END && low[next] != 0) {
                    low[buffer] = Math.min(low[buffer], low[next]);
                    next = dependencies.next(buffer, next + 1);
                }
                if (next == Dependencies.END) {
                    leave(buffer);
                } else {
                    resumeAt[depth - 1] = next;
                    enter(next);
                }
            }
        }

        private void enter(int buffer) {
            open[++openSize] = buffer;
            low[buffer] = openSize;
            path[depth] = buffer;
            resumeAt[depth++] = 0;
        }

        private void leave(int buffer) {
            depth--;
            int place = low[buffer];
            if (open[place] == buffer) {
                if (openSize > place) {
                    loopRoots.add(buffer);
                }
                while (openSize >= place) {
                    low[open[openSize--]] = FINISHED;
                }
            }
        }
    }
}
