package dev.heddle.analysis;

import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.topology.HopMatrix;

/**
 * How well tables spread the traffic between adapters, counting the paths to base LIDs that arrive.
 *
 * @param worstLoad the most paths on one channel between switches
 * @param stretch the hops between switches of all paths, over the least that they could be
 * @param bisection the mean share of the link rate that a flow gets when adapters are paired at random
 */
public record Balance(long worstLoad, double stretch, double bisection) {
    public static Balance of(UnicastTables tables, HopMatrix hops) {
        return of(tables, hops, ChannelLoads.of(tables));
    }

    public static Balance of(UnicastTables tables, HopMatrix hops, ChannelLoads loads) {
        return new Balance(loads.worst(), loads.stretch(hops), Bisection.of(tables));
    }
}
