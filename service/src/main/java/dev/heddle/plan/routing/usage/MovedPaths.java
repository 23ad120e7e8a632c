package dev.heddle.plan.routing.usage;

import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.topology.SwitchGraph;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;

/** The paths, each from a switch to a destination, that differ between two sets of tables. */
final class MovedPaths {
    /** With more than one path in this many moved, it is quicker to read all of them anew. */
    private static final int FEW = 32;

    private static final int FIRST_CAPACITY = 1024;

    private final UnicastTables before;
    private final UnicastTables after;
    private int[] sources = new int[FIRST_CAPACITY];
    private int[] destinations = new int[FIRST_CAPACITY];
    private int count;

    private MovedPaths(UnicastTables before, UnicastTables after) {
        this.before = before;
        this.after = after;
    }

    /** Empty unless the tables are for the same switches and hosts, and differ in few paths. */
    static Optional<MovedPaths> between(UnicastTables before, UnicastTables after) {
        if (!areComparable(before, after)) {
            return Optional.empty();
        }
        MovedPaths moved = new MovedPaths(before, after);
        int switches = after.graph().switchCount();
        long maxMoved = (long) switches * after.destinations().count() / FEW;
        for (int sw = 0; sw < switches && moved.count <= maxMoved; sw++) {
            moved.addChangedEntries(sw);
        }
        // The list grows as it is read: a path that leads into a moved one has moved with it.
        for (int path = 0; path < moved.count && moved.count <= maxMoved; path++) {
            moved.addFeeders(moved.sources[path], moved.destinations[path]);
        }
        return moved.count <= maxMoved ? Optional.of(moved) : Optional.empty();
    }

    private static boolean areComparable(UnicastTables before, UnicastTables after) {
        return before.destinations().hasColumnsOf(after.destinations())
                && IntStream.range(0, after.graph().switchCount())
                        .allMatch(sw -> before.graph().node(sw).portCount()
                                == after.graph().node(sw).portCount());
    }

    int count() {
        return count;
    }

    int source(int path) {
        return sources[path];
    }

    int destination(int path) {
        return destinations[path];
    }

    private void addChangedEntries(int sw) {
        if (hasSameNeighbours(sw)) {
            for (int at = after.nextDifference(before, sw, 0); at >= 0; at = after.nextDifference(before, sw, at + 1)) {
                add(sw, at);
            }
            return;
        }
        for (int destination = 0; destination < after.destinations().count(); destination++) {
            if (isChanged(sw, destination)) {
                add(sw, destination);
            }
        }
    }

    private boolean hasSameNeighbours(int sw) {
        SwitchGraph graph = after.graph();
        boolean same = graph.degree(sw) == before.graph().degree(sw);
        for (int channel = graph.firstChannel(sw); same && channel < graph.endChannel(sw); channel++) {
            same = graph.target(channel) == before.graph().neighbour(sw, graph.port(channel));
        }
        return same;
    }

    /** An entry that names the same port has changed too, if another switch is behind that port. */
    private boolean isChanged(int sw, int destination) {
        int port = after.port(sw, destination);
        return port != before.port(sw, destination)
                || after.graph().neighbour(sw, port) != before.graph().neighbour(sw, port);
    }

    /** Each entry feeds one other, and changed ones are listed already, so no path is listed twice. */
    private void addFeeders(int sw, int destination) {
        SwitchGraph graph = after.graph();
        for (int channel = graph.firstChannel(sw); channel < graph.endChannel(sw); channel++) {
            if (after.isFedBy(channel, destination) && !isChanged(graph.target(channel), destination)) {
                add(graph.target(channel), destination);
            }
        }
    }

    private void add(int sw, int destination) {
        if (count == sources.length) {
            sources = Arrays.copyOf(sources, 2 * count);
            destinations = Arrays.copyOf(destinations, 2 * count);
        }
        sources[count] = sw;
        destinations[count++] = destination;
    }
}
