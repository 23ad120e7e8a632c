package dev.heddle.routing.completion;

import static dev.heddle.topology.SwitchGraph.NONE;

import dev.heddle.forwarding.Destinations;
import dev.heddle.forwarding.UnicastTables;
import dev.heddle.topology.SwitchGraph;
import java.util.stream.IntStream;

/** How much of some tables to build on, from most to least. None of these moves traffic between adapters. */
public enum Kept {
    EVERYTHING,
    /** Every switch's entries for adapters. */
    ADAPTER_ENTRIES,
    /** Only the entries that lie on a path from one adapter to another. */
    ADAPTER_PATHS;

    public Draft of(UnicastTables tables) {
        return switch (this) {
            case EVERYTHING -> Draft.copyOf(tables);
            case ADAPTER_ENTRIES -> withoutSwitchLids(tables);
            case ADAPTER_PATHS -> adapterPaths(tables);
        };
    }

    private static Draft withoutSwitchLids(UnicastTables tables) {
        Draft draft = Draft.copyOf(tables);
        int switches = tables.graph().switchCount();
        for (int sw = 0; sw < switches; sw++) {
            for (int target = 0; target < switches; target++) {
                if (target != sw) {
                    draft.clear(sw, tables.destinations().ofSwitch(target));
                }
            }
        }
        return draft;
    }

    private static Draft adapterPaths(UnicastTables tables) {
        Destinations destinations = tables.destinations();
        byte[][] rows = UnicastTables.localRows(destinations);
        int[] sources = IntStream.range(0, rows.length)
                .filter(sw -> destinations.adapterCount(sw) > 0)
                .toArray();
        IntStream.range(0, destinations.count())
                .parallel()
                .filter(destination -> !destinations.isSwitch(destination))
                .forEach(destination -> copyPaths(tables, sources, destination, rows));
        return new Draft(destinations, rows);
    }

    private static void copyPaths(UnicastTables tables, int[] sources, int destination, byte[][] rows) {
        SwitchGraph graph = tables.graph();
        for (int source : sources) {
            int sw = source;
            while (rows[sw][destination] != tables.row(sw)[destination]) {
                rows[sw][destination] = tables.row(sw)[destination];
                int channel = tables.channel(sw, destination);
                sw = channel == NONE ? sw : graph.target(channel);
            }
        }
    }
}
