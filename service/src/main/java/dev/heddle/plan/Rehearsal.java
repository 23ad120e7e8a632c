package dev.heddle.plan;

import dev.heddle.forwarding.UnicastTables;
import dev.heddle.multicast.RootMeasure;
import dev.heddle.topology.SwitchGraph;
import dev.heddle.topology.Topology;
import java.util.List;
import java.util.Set;

/**
 * Plans the repair of a few imagined cuts, and throws the plans away. Java compiles only code that has run, so without
 * this the first real failure would be repaired by the interpreter.
 */
public final class Rehearsal {
    private static final int MOST_CUTS = 12;

    /** A cut costs time and memory by the entry, and on a large fabric few of them make the code hot. */
    private static final long ENTRY_BUDGET = 40_000_000;

    private Rehearsal() {}

    public static void ofRepairs(Plan plan, RootMeasure measure) {
        UnicastTables tables = plan.routing().tables();
        SwitchGraph graph = tables.graph();
        long entries = (long) graph.switchCount() * tables.destinations().count();
        int cuts = graph.channelCount() == 0 ? 0 : (int) Math.min(MOST_CUTS, ENTRY_BUDGET / entries);
        Planner planner = new Planner(plan.routes().policy(), measure, new PhaseTimer(() -> 0));
        for (int cut = 0; cut < cuts; cut++) {
            int channel = (int) ((2L * cut + 1) * graph.channelCount() / (2L * cuts));
            Topology worn = graph.topology().without(Set.of(graph.link(channel)), Set.of());
            var unused = planner.plan(worn, plan.lids(), List.of(), new Planner.Basis.Previous(plan));
        }
    }
}
