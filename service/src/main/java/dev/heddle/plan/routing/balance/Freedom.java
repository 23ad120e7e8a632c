package dev.heddle.plan.routing.balance;

import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.plan.routing.NextHops;
import java.util.BitSet;
import java.util.stream.IntStream;

/** Which entries the search may put in place of others, so that the tables stay sound and true to their engine. */
@FunctionalInterface
public interface Freedom {
    /** A quick test of whether the channel is worth looking at as its source's entry. */
    boolean offers(int destination, int channel);

    /** The last word on an offered channel whose route arrives. A yes may use up room for later ones. */
    default boolean admits(int destination, int channel) {
        return true;
    }

    /** Whether it is worth one more pass to call {@link #noteStuck}. */
    default boolean learnsFromRefusals() {
        return false;
    }

    /** Is told of each move that was not admitted and would have relieved a channel that stays the busiest. */
    default void noteStuck(int destination, int channel, int paths) {}

    /** How many hops longer one move may make a route. */
    default int maxDetour() {
        return 0;
    }

    /** Whether routes to other switches may pass through this one. */
    default boolean isTransit(int sw) {
        return true;
    }

    /** Any of these next hops, which must be safe in every combination. */
    static Freedom among(NextHops nextHops, Destinations destinations) {
        BitSet transit = new BitSet();
        IntStream.range(0, destinations.graph().switchCount())
                .filter(nextHops::isTransit)
                .forEach(transit::set);
        return new Freedom() {
            @Override
            public boolean offers(int destination, int channel) {
                return nextHops.allows(channel, destinations.switchOf(destination));
            }

            @Override
            public boolean isTransit(int sw) {
                return transit.get(sw);
            }
        };
    }

    /** Only another cable to the same switch, for engines whose paths are fixed from switch to switch. */
    static Freedom ofParallelLinks(UnicastTables tables) {
        SwitchGraph graph = tables.graph();
        return (destination, channel) -> graph.target(channel)
                == graph.neighbour(graph.source(channel), tables.port(graph.source(channel), destination));
    }
}
