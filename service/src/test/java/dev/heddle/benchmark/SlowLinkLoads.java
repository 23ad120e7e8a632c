package dev.heddle.benchmark;

import dev.heddle.analysis.ChannelLoads;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.topology.Topology;
import dev.heddle.plan.Planners;
import dev.heddle.plan.RoutePlan;
import dev.heddle.plan.RoutePlanner;
import dev.heddle.plan.RoutingPolicy;
import dev.heddle.plan.routing.Samples;
import dev.heddle.plan.routing.repair.RouteChanges;
import java.util.List;

/** The worst load by rate of fabrics in which one link in a hundred runs at a quarter of its rate. */
final class SlowLinkLoads {
    private static final int FIRST_SEED = 101;
    private static final int SEEDS = 5;

    private record Row(Specimen fabric, String spec, long target) {}

    private static final List<Row> ROWS =
            List.of(new Row(Specimen.FT_648, "fattree2:36", 760), new Row(Specimen.FT_3456, "fattree3:24", 4_400));

    private SlowLinkLoads() {}

    static void measure(Trial trial) {
        Table table = new Table(
                "Slow links",
                "Fabric",
                "Seed",
                "Healthy",
                "Routes unchanged",
                "Fresh",
                "Repaired",
                "Entries moved",
                "Target",
                "Met");
        RoutePlanner planner = Planners.of(RoutingPolicy.DEFAULT);
        for (Row row : ROWS) {
            RoutePlan healthy = planner.fresh(Samples.generate(row.spec));
            for (int seed = FIRST_SEED; seed < FIRST_SEED + SEEDS; seed++) {
                Topology slow = Samples.generate(row.spec + ",slow=0.01,seed=" + seed);
                UnicastTables unchanged = new UnicastTables(
                        planner.destinations(slow),
                        Samples.rows(healthy.routing().tables()));
                RoutePlan repaired = planner.repair(healthy, slow);
                long fresh = RepairDecay.worstLoad(planner.fresh(slow));
                table.row(
                        row.fabric,
                        seed,
                        RepairDecay.worstLoad(healthy),
                        ChannelLoads.of(unchanged).worst(),
                        fresh,
                        RepairDecay.worstLoad(repaired),
                        RouteChanges.between(unchanged, repaired.routing().tables())
                                .total(),
                        row.target,
                        Table.met(Math.max(fresh, RepairDecay.worstLoad(repaired)) <= row.target));
            }
        }
    }
}
