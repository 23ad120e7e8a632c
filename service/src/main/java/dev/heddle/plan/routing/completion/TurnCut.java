package dev.heddle.plan.routing.completion;

import static dev.heddle.model.topology.SwitchGraph.NONE;

import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.topology.SwitchGraph;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Finds the turns that stand in the way of a new one: of all sets whose loss lets it close no cycle, that which the
 * fewest table entries take. This is a minimum cut, found by augmenting paths. It is for one VL.
 */
final class TurnCut {

    private final SwitchGraph graph;

    /** By channel, then by the place of the next channel at its switch: the entries that take that turn. */
    private final int[][] entries;

    private final int[][] flow;

    /** By channel, the one from which the last search reached it, or NONE. */
    private final int[] cameFrom;

    private final boolean[] cameBackwards;
    private final int[] queue;

    TurnCut(UnicastTables tables, Forest floodTree) {
        graph = tables.graph();
        entries = new int[graph.channelCount()][];
        flow = new int[entries.length][];
        Arrays.setAll(entries, in -> new int[graph.degree(graph.target(in))]);
        Arrays.setAll(flow, in -> entries[in].clone());
        for (int sw = 0; sw < graph.switchCount(); sw++) {
            for (int destination = 0; destination < tables.destinations().count(); destination++) {
                int in = tables.channel(sw, destination);
                int out = in == NONE ? NONE : tables.channel(graph.target(in), destination);
                if (out != NONE) {
                    entries[in][place(out)]++;
                }
            }
        }
        // Another flood tree may not be found, so its turns count as a whole column.
        floodTree.forEachTurn((in, out) -> entries[in][place(out)] += graph.switchCount());
        cameFrom = new int[entries.length];
        cameBackwards = new boolean[entries.length];
        queue = new int[entries.length];
    }

    private int place(int channel) {
        return channel - graph.firstChannel(graph.source(channel));
    }

    /** How many entries must give way to this turn, or any number above the limit if that is more. */
    int cost(Turn wanted, int limit) {
        Arrays.stream(flow).forEach(turns -> Arrays.fill(turns, 0));
        int total = 0;
        while (total <= limit && search(wanted.out(), wanted.in())) {
            total += augment(wanted.out(), wanted.in());
        }
        return total;
    }

    /** The turns that give way. */
    List<Turn> blocking(Turn wanted) {
        var unused = cost(wanted, Integer.MAX_VALUE);
        List<Turn> blocking = new ArrayList<>();
        for (int in = 0; in < entries.length; in++) {
            for (int place = 0; cameFrom[in] != NONE && place < entries[in].length; place++) {
                int out = graph.firstChannel(graph.target(in)) + place;
                if (entries[in][place] > 0 && cameFrom[out] == NONE) {
                    blocking.add(new Turn(in, out));
                }
            }
        }
        return blocking;
    }

    private boolean search(int start, int goal) {
        Arrays.fill(cameFrom, NONE);
        cameFrom[start] = start;
        queue[0] = start;
        for (int head = 0, size = 1; head < size && cameFrom[goal] == NONE; head++) {
            int at = queue[head];
            for (int place = 0; place < entries[at].length; place++) {
                if (flow[at][place] < entries[at][place]) {
                    size = reach(graph.firstChannel(graph.target(at)) + place, at, false, size);
                }
            }
            int sw = graph.source(at);
            for (int back = graph.firstChannel(sw); back < graph.endChannel(sw); back++) {
                if (flow[graph.reverse(back)][place(at)] > 0) {
                    size = reach(graph.reverse(back), at, true, size);
                }
            }
        }
        return cameFrom[goal] != NONE;
    }

    private int reach(int channel, int from, boolean backwards, int size) {
        if (cameFrom[channel] != NONE) {
            return size;
        }
        cameFrom[channel] = from;
        cameBackwards[channel] = backwards;
        queue[size] = channel;
        return size + 1;
    }

    private int augment(int start, int goal) {
        int room = Integer.MAX_VALUE;
        for (int at = goal; at != start; at = cameFrom[at]) {
            int from = cameFrom[at];
            room = Math.min(
                    room, cameBackwards[at] ? flow[at][place(from)] : entries[from][place(at)] - flow[from][place(at)]);
        }
        for (int at = goal; at != start; at = cameFrom[at]) {
            if (cameBackwards[at]) {
                flow[at][place(cameFrom[at])] -= room;
            } else {
                flow[cameFrom[at]][place(at)] += room;
            }
        }
        return room;
    }
}
