package dev.heddle.benchmark;

import dev.heddle.model.topology.Topology;
import dev.heddle.plan.Planners;
import dev.heddle.plan.RoutePlan;
import dev.heddle.plan.RoutePlanner;
import dev.heddle.plan.RoutingPolicy;
import dev.heddle.plan.routing.RandomCuts;
import dev.heddle.plan.routing.Samples;
import dev.heddle.plan.routing.repair.RouteChanges;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The worst load after thirty cuts that were repaired one by one, against that of fresh routes. */
final class RepairDecay {
    private static final int CUTS = 30;
    private static final int FIRST_SEED = 101;
    private static final int SEEDS = 5;
    private static final double TARGET = 1.25;

    /** Thirty cuts are a third of the cables of the smallest, and hardly touch the largest. */
    private static final List<String> SHAPES = List.of(
            "fattree2:36",
            "fattree3:12",
            "fattree3:24",
            "mesh:10x10:2",
            "torus:6x6:3",
            "torus:6x6x6:4",
            "hyperx:12x8:6",
            "dragonfly:4:2:2",
            "dragonfly:6:3:3",
            "dragonfly:8:4:4",
            "random:64:6:4",
            "random:250:12:8");

    private RepairDecay() {}

    static void measure(Trial trial) {
        Table table = new Table(
                "After " + CUTS + " cuts",
                "Fabric",
                "Worst load, repaired / fresh",
                "Median ratio",
                "Highest",
                "Entries moved by a cut",
                "Target",
                "Met");
        SHAPES.forEach(spec -> measure(spec, table));
    }

    private static void measure(String spec, Table table) {
        RoutePlanner planner = Planners.of(RoutingPolicy.DEFAULT);
        Topology whole = Samples.generate(spec);
        RoutePlan first = planner.fresh(whole);
        List<String> loads = new ArrayList<>();
        double[] ratios = new double[SEEDS];
        long moved = 0;
        for (int run = 0; run < SEEDS; run++) {
            List<Topology> stages = RandomCuts.of(whole, CUTS, FIRST_SEED + run);
            RoutePlan plan = first;
            for (Topology stage : stages) {
                RoutePlan next = planner.repair(plan, stage);
                moved += RouteChanges.between(
                                plan.routing().tables(), next.routing().tables())
                        .total();
                plan = next;
            }
            long repaired = worstLoad(plan);
            long fresh = worstLoad(planner.fresh(stages.get(CUTS - 1)));
            loads.add(Table.number((double) repaired) + " / " + Table.number((double) fresh));
            ratios[run] = (double) repaired / fresh;
        }
        Arrays.sort(ratios);
        table.row(
                "`" + spec + "`",
                String.join("; ", loads),
                ratios[SEEDS / 2],
                ratios[SEEDS - 1],
                moved / (SEEDS * CUTS),
                TARGET,
                Table.met(ratios[SEEDS - 1] <= TARGET));
    }

    static long worstLoad(RoutePlan plan) {
        if (!plan.verdict().isSound()) {
            throw new IllegalStateException(plan.verdict().summary());
        }
        return Samples.loads(plan.routing()).worst();
    }
}
