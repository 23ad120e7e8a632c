package dev.heddle.plan.routing.engine.sssp;

import static dev.heddle.model.topology.SwitchGraph.NONE;

import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.plan.routing.RoutingTask;
import java.util.Arrays;

/**
 * The pairs of switches, each with the turns of all paths between them. A pair is the least that can change VL: its
 * paths have one SL, in both directions.
 */
final class Connections {
    private final UnicastTables tables;
    private final SwitchGraph graph;
    private final TurnNumbers numbering;
    private final int[] lows;
    private final int[] highs;
    private final int[] starts;

    /** By turn, one more than the last pair that was seen to take it. */
    private final int[] lastTaker;

    private int[] turns = new int[1024];
    private int size;
    private int count;

    /** Pairs of neighbours take no turn, and are left out. */
    Connections(RoutingTask task, UnicastTables tables, TurnNumbers numbering) {
        this.tables = tables;
        this.numbering = numbering;
        graph = task.graph();
        int most = graph.switchCount() * (graph.switchCount() - 1) / 2;
        lows = new int[most];
        highs = new int[most];
        starts = new int[most + 1];
        lastTaker = new int[numbering.count()];
        for (int high = 0; high < graph.switchCount(); high++) {
            for (int low = 0; low < high; low++) {
                if (task.hops().connected(high, low) && task.hops().between(high, low) > 1) {
                    add(low, high);
                }
            }
        }
    }

    private void add(int low, int high) {
        walk(low, high);
        walk(high, low);
        lows[count] = low;
        highs[count] = high;
        starts[++count] = size;
    }

    private void walk(int from, int to) {
        Destinations destinations = tables.destinations();
        for (int destination = destinations.ofSwitch(to); destination < destinations.end(to); destination++) {
            int in = tables.channel(from, destination);
            for (int out; (out = tables.channel(graph.target(in), destination)) != NONE; in = out) {
                take(numbering.of(in, out));
            }
        }
    }

    private void take(int turn) {
        if (lastTaker[turn] <= count) {
            lastTaker[turn] = count + 1;
            if (size == turns.length) {
                turns = Arrays.copyOf(turns, size + size / 2);
            }
            turns[size++] = turn;
        }
    }

    int count() {
        return count;
    }

    int low(int pair) {
        return lows[pair];
    }

    int high(int pair) {
        return highs[pair];
    }

    /** Where the pair's turns start in the list of all. */
    int start(int pair) {
        return starts[pair];
    }

    int end(int pair) {
        return starts[pair + 1];
    }

    int turn(int place) {
        return turns[place];
    }
}
