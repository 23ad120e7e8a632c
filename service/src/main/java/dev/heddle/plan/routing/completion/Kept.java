package dev.heddle.plan.routing.completion;

import static dev.heddle.model.topology.SwitchGraph.NONE;

import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.topology.SwitchGraph;
import java.util.Arrays;
import java.util.stream.IntStream;

/** How much of some tables to build on, from most to least. No choice moves traffic between adapters. */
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
        Draft entries = withoutSwitchLids(tables);
        UnicastTables all = entries.tables();
        byte[][] rows = new byte[tables.graph().switchCount()][];
        Arrays.setAll(
                rows, sw -> destinations.adapterCount(sw) > 0 ? all.row(sw) : UnicastTables.localRow(destinations, sw));
        for (int sw = 0; sw < rows.length; sw++) {
            if (destinations.adapterCount(sw) > 0 && hasNeighbourWithoutAdapters(destinations, sw)) {
                copyPaths(all, sw, rows);
            }
        }
        return new Draft(destinations, rows);
    }

    private static boolean hasNeighbourWithoutAdapters(Destinations destinations, int sw) {
        SwitchGraph graph = destinations.graph();
        return IntStream.range(graph.firstChannel(sw), graph.endChannel(sw))
                .anyMatch(channel -> destinations.adapterCount(graph.target(channel)) == 0);
    }

    /** Follows each route from a source until it meets an entry that is there already. */
    private static void copyPaths(UnicastTables tables, int source, byte[][] rows) {
        for (int destination = 0; destination < rows[source].length; destination++) {
            int channel = tables.channel(source, destination);
            while (channel != NONE) {
                int sw = tables.graph().target(channel);
                byte port = tables.row(sw)[destination];
                channel = rows[sw][destination] == port ? NONE : tables.channel(sw, destination);
                rows[sw][destination] = port;
            }
        }
    }
}
