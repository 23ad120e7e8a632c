package dev.heddle.plan.job;

import dev.heddle.model.topology.SwitchGraph;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;

/** Lays the paths of earlier tables over other engine routes, as far as they still arrive and are safe. */
final class CarryOver {
    private record Stray(int source, long kbps) {}

    private final FormerPaths former;
    private final SinkFlows flows;
    private final SwitchGraph graph;
    private final int[] path;

    CarryOver(FormerPaths former, SinkFlows flows, SwitchGraph graph) {
        this.former = former;
        this.flows = flows;
        this.graph = graph;
        path = new int[graph.switchCount()];
    }

    /**
     * Adds all flows to a sink, and lets those move that have lost their path or cross a link that has slowed.
     *
     * @param hadPath by job, whether its flow from a switch has a path to keep
     */
    void carry(Sink sink, List<IntPredicate> hadPath) {
        flows.begin(sink.destination());
        former.turnTo(sink.destination());
        // Paths that stay go first, or the strays would fix the engine's entries in their way.
        List<Stray> strays = new ArrayList<>(0);
        for (Sink.Feed feed : sink.feeds()) {
            for (int place = 0; place < feed.size(); place++) {
                int length = hadPath.get(feed.job()).test(feed.source(place)) ? former.trace(feed.source(place), path) : FormerPaths.BROKEN;
                if (length != FormerPaths.BROKEN && keep(length)) {
                    flows.add(feed.source(place), feed.kbps(place));
                    feed.movable().set(place, crossesSlowed(length));
                } else {
                    strays.add(new Stray(feed.source(place), feed.kbps(place)));
                    feed.movable().set(place);
                }
            }
        }
        strays.forEach(stray -> flows.add(stray.source, stray.kbps));
    }

    /** All kept paths come from one tree, so a path that meets another goes on with it. */
    private boolean keep(int length) {
        int own = 0;
        while (own < length && flows.through(graph.source(path[own])) == 0) {
            own++;
        }
        return own == 0 || flows.reroute(path, own, false);
    }

    private boolean crossesSlowed(int length) {
        for (int hop = 0; hop < length; hop++) {
            if (former.isSlowed(path[hop])) {
                return true;
            }
        }
        return false;
    }
}
