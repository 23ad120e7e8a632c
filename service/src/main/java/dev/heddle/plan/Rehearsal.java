package dev.heddle.plan;

import dev.heddle.model.fabric.Fabric;
import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.model.topology.Topology;
import dev.heddle.plan.routing.Progress;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Plans the repair of a few imagined cuts, and throws the plans away. Java compiles only code that has run, so without
 * this the first real failure would be repaired by the interpreter.
 */
public final class Rehearsal {
    private static final int MAX_CUTS = 6;

    /** A cut costs time and memory by the entry, and on a large fabric few of them make the code hot. */
    private static final long ENTRY_BUDGET = 40_000_000;

    private Rehearsal() {}

    /** Calls {@code giveWay}, which may block, before and within each cut. */
    public static void ofRepairs(Fabric fabric, SubnetPlan plan, Runnable giveWay) {
        UnicastTables tables = plan.forwarding().routing().tables();
        for (Link cut : cuts(tables.destinations())) {
            giveWay.run();
            Topology degraded = tables.graph().topology().without(Set.of(cut), Set.of());
            var unused = new SubnetPlanner(PhaseTimer.pausing(giveWay), Progress.IGNORED)
                    .plan(fabric, degraded, plan.policy().asRepair(), plan);
        }
    }

    /** Cables between switches, from all over the fabric. */
    static List<Link> cuts(Destinations destinations) {
        SwitchGraph graph = destinations.graph();
        long entries = (long) graph.switchCount() * destinations.count();
        int[] cables = IntStream.range(0, graph.channelCount())
                .filter(channel -> channel < graph.reverse(channel))
                .toArray();
        long cuts = cables.length == 0 ? 0 : Math.min(MAX_CUTS, ENTRY_BUDGET / entries);
        return LongStream.range(0, cuts)
                .mapToObj(cut -> graph.link(cables[(int) (cut * cables.length / cuts)]))
                .toList();
    }
}
