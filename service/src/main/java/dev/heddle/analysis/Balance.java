package dev.heddle.analysis;

import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.topology.HopMatrix;

/**
 * How well tables spread the traffic between adapters, counting the paths to base LIDs that arrive.
 *
 * @param worstLoad the most paths on one channel between switches
 * @param worstRateLoad the same, where a path counts as many times as the fastest channel is faster than its own
 * @param stretch the hops between switches of all paths, over the least that they could be
 * @param bisection the mean share of the link rate that a flow gets when adapters are paired at random, if all links
 *     were equal
 * @param rateBisection the mean share of its adapters' rate that such a flow gets, at the rates that the links have
 */
public record Balance(long worstLoad, long worstRateLoad, double stretch, double bisection, double rateBisection) {
    public static Balance of(UnicastTables tables, HopMatrix hops) {
        return of(tables, hops, ChannelLoads.of(tables));
    }

    public static Balance of(UnicastTables tables, HopMatrix hops, ChannelLoads loads) {
        Bisection bisection = Bisection.of(tables);
        return new Balance(
                loads.mostPaths(), loads.worst(), loads.stretch(hops), bisection.ofEqualLinks(), bisection.byRate());
    }
}
