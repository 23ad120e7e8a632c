package dev.heddle.plan.job;

import static dev.heddle.model.topology.SwitchGraph.NONE;
import static java.math.RoundingMode.CEILING;

import com.google.common.math.IntMath;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.topology.SwitchGraph;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Finds the cheapest way for one switch's flows to their destination. Each hop leads to a switch whose route by the
 * engine is shorter, so no path is longer than the engine's, until it meets other flows, which it must then follow.
 */
final class CheapestPath {
    private static final double NO_WAY = Double.POSITIVE_INFINITY;

    /** The ways to one switch, which serve all its adapters. A switch's mask is 0 until it is first needed. */
    private record Ways(int[] lengths, long[] nearer) {}

    private final UnicastTables engine;
    private final SwitchGraph graph;
    private final SinkFlows flows;
    private final Prices prices;
    private final BitSet avoided;
    private final int words;
    private final @Nullable Ways[] waysTo;

    private final double[] costs;
    private final int[] choices;
    /** By switch, the search for which its cost and choice hold. */
    private final int[] searchOf;

    private final int[] path;
    private final BitSet barred = new BitSet();
    private Ways ways = new Ways(new int[0], new long[0]);
    private int search;
    private int last;
    private long kbps;
    private int length;
    private long steps;

    CheapestPath(UnicastTables engine, SinkFlows flows, Prices prices, BitSet avoided) {
        this.avoided = avoided;
        this.engine = engine;
        this.flows = flows;
        this.prices = prices;
        graph = engine.graph();
        int widest = 0;
        for (int sw = 0; sw < graph.switchCount(); sw++) {
            widest = Math.max(widest, graph.degree(sw));
        }
        words = IntMath.divide(widest, Long.SIZE, CEILING);
        waysTo = new Ways[graph.switchCount()];
        costs = new double[graph.switchCount()];
        choices = new int[costs.length];
        searchOf = new int[costs.length];
        path = new int[costs.length];
    }

    /** What the switch's present route costs, once its flows have been taken off it. */
    double presentCost(int sw, long demand) {
        double cost = 0;
        for (int out = flows.channel(sw); out != NONE; out = flows.channel(graph.target(out))) {
            cost += prices.cost(out, demand, isEngines(out));
        }
        return cost;
    }

    /** Returns whether there is a way for less than this, which {@link #path} then gives. */
    boolean find(int start, long demand, double limit) {
        kbps = demand;
        last = engine.destinations().switchOf(flows.destination());
        ways = waysTo(flows.destination());
        search++;
        // Flows that lead into the start would come round to it again.
        searchOf[start] = search;
        costs[start] = NO_WAY;
        if (choose(start, limit) >= limit) {
            return false;
        }
        length = 0;
        int sw = start;
        do {
            path[length++] = choices[sw];
            sw = graph.target(choices[sw]);
        } while (sw != last && flows.through(sw) == 0);
        return true;
    }

    /** As {@link SinkFlows#reroute} takes it. */
    int[] path() {
        return path;
    }

    int length() {
        return length;
    }

    /** Channels that searches leave out, as where a turn into one was refused. The set is live. */
    BitSet barred() {
        return barred;
    }

    /** The channels looked at: a measure of work that is the same on every machine. */
    long effort() {
        return steps;
    }

    private boolean isEngines(int channel) {
        return engine.channel(graph.source(channel), flows.destination()) == channel;
    }

    private double costFrom(int sw) {
        if (sw == last) {
            return 0;
        }
        if (searchOf[sw] != search) {
            searchOf[sw] = search;
            if (flows.through(sw) > 0) {
                int out = flows.channel(sw);
                steps++;
                costs[sw] =
                        barred.get(out) ? NO_WAY : prices.cost(out, kbps, isEngines(out)) + costFrom(graph.target(out));
            } else {
                costs[sw] = choose(sw, NO_WAY);
            }
        }
        return costs[sw];
    }

    private double choose(int sw, double limit) {
        int first = graph.firstChannel(sw);
        double best = limit;
        listNearer(sw);
        int engines = engine.channel(sw, flows.destination());
        for (int word = 0; word < words && best > 0; word++) {
            // Ties would always go to the lowest port, so each search starts at another.
            int turn = prices.isPacking() ? 0 : Math.floorMod(search * 7 + sw, Math.min(Long.SIZE, graph.degree(sw)));
            for (long bits = Long.rotateRight(ways.nearer[sw * words + word], turn);
                    bits != 0 && best > 0;
                    bits &= bits - 1) {
                int out = first + word * Long.SIZE + (Long.numberOfTrailingZeros(bits) + turn) % Long.SIZE;
                double cost = prices.cost(out, kbps, out == engines);
                steps++;
                if (cost < best && !barred.get(out) && (out == engines || !avoided.get(out))) {
                    cost += costFrom(graph.target(out));
                    if (cost < best) {
                        best = cost;
                        choices[sw] = out;
                    }
                }
            }
        }
        return best;
    }

    private void listNearer(int sw) {
        for (int word = 0; word < words; word++) {
            if (ways.nearer[sw * words + word] != 0) {
                return;
            }
        }
        for (int place = 0; place < graph.degree(sw); place++) {
            if (ways.lengths[graph.target(graph.firstChannel(sw) + place)] < ways.lengths[sw]) {
                ways.nearer[sw * words + place / Long.SIZE] |= 1L << place;
            }
        }
        steps += graph.degree(sw) / 4;
    }

    private Ways waysTo(int destination) {
        Ways known = waysTo[last];
        if (known == null) {
            known = new Ways(new int[costs.length], new long[costs.length * words]);
            engine.measure(destination, known.lengths);
            waysTo[last] = known;
        }
        return known;
    }
}
