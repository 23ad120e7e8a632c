package dev.heddle.analysis;

import dev.heddle.forwarding.Destinations;
import dev.heddle.forwarding.UnicastTables;
import dev.heddle.topology.SwitchGraph;
import java.util.Arrays;
import java.util.stream.IntStream;

/** The routes from all adapters to one destination at a time, each switch visited once. It serves one thread. */
final class RouteTree {
    private static final byte UNSEEN = 0;
    private static final byte ARRIVES = 1;
    private static final byte LOST = 2;

    private final UnicastTables tables;
    private final SwitchGraph graph;
    private final Destinations destinations;
    private final int[] sources;
    private final byte[] fate;
    private final int[] out;
    private final int[] order;
    private final int[] path;
    private int size;

    RouteTree(UnicastTables tables) {
        this.tables = tables;
        graph = tables.graph();
        destinations = tables.destinations();
        sources = IntStream.range(0, graph.switchCount())
                .filter(sw -> destinations.adapterCount(sw) > 0)
                .toArray();
        fate = new byte[graph.switchCount()];
        out = new int[fate.length];
        order = new int[fate.length];
        path = new int[fate.length];
    }

    void follow(int destination) {
        Arrays.fill(fate, UNSEEN);
        size = 0;
        int last = destinations.switchOf(destination);
        fate[last] = tables.port(last, destination) == destinations.portOf(destination) ? ARRIVES : LOST;
        for (int source : sources) {
            int length = 0;
            int sw = source;
            // A switch counts as lost until its way is known to arrive, which also ends a loop.
            while (fate[sw] == UNSEEN) {
                fate[sw] = LOST;
                path[length++] = sw;
                out[sw] = tables.channel(sw, destination);
                sw = out[sw] == SwitchGraph.NONE ? sw : graph.target(out[sw]);
            }
            while (fate[sw] == ARRIVES && length > 0) {
                order[size++] = path[--length];
                fate[path[length]] = ARRIVES;
            }
        }
    }

    /** How many switches, the last one aside, carry traffic that arrives. */
    int size() {
        return size;
    }

    /** Those switches, each after the one that it sends to. */
    int switchAt(int place) {
        return order[place];
    }

    int channelFrom(int sw) {
        return out[sw];
    }
}
