package dev.heddle.analysis;

import java.util.Arrays;
import java.util.stream.IntStream;

/** Sums the paths from all adapters to one destination, visiting each switch once. It serves one thread. */
final class RouteTree {
    private static final byte UNSEEN = 0;
    private static final byte ARRIVES = 1;
    private static final byte LOST = 2;

    private final int[] adapters;
    private final int[] sources;
    private final byte[] fate;
    private final int[] path;

    /** The switches whose traffic arrives, each after the one that it sends to. */
    private final int[] order;

    /** @param adapters how many each switch has */
    RouteTree(int[] adapters) {
        this.adapters = adapters;
        sources = IntStream.range(0, adapters.length)
                .filter(sw -> adapters[sw] > 0)
                .toArray();
        fate = new byte[adapters.length];
        path = new int[adapters.length];
        order = new int[adapters.length];
    }

    /**
     * Adds to {@code passing} the paths through each switch that arrive, and returns the least hops that they could have.
     *
     * @param next for each switch, the one that it sends to; itself if there is none
     */
    long countPaths(int last, int[] next, byte[] distance, int[] passing) {
        long shortestHops = 0;
        for (int place = sort(last, next) - 1; place >= 0; place--) {
            int sw = order[place];
            passing[sw] += adapters[sw];
            passing[next[sw]] += passing[sw];
            shortestHops += (long) adapters[sw] * (distance[sw] & 0xFF);
        }
        return shortestHops;
    }

    private int sort(int last, int[] next) {
        Arrays.fill(fate, UNSEEN);
        fate[last] = ARRIVES;
        int size = 0;
        for (int source : sources) {
            int length = 0;
            int sw = source;
            // A switch counts as lost until its way is known to arrive, which also ends a loop.
            for (; fate[sw] == UNSEEN; sw = next[sw]) {
                fate[sw] = LOST;
                path[length++] = sw;
            }
            while (fate[sw] == ARRIVES && length > 0) {
                order[size++] = path[--length];
                fate[path[length]] = ARRIVES;
            }
        }
        return size;
    }
}
