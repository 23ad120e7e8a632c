package dev.heddle.plan;

import static dev.heddle.plan.routing.Samples.generate;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.plan.job.JobRoutes;
import dev.heddle.plan.routing.Routing;
import dev.heddle.plan.routing.Samples;
import org.junit.jupiter.api.Test;

class JobPlannerTest {
    private final RoutePlan routes = Planners.of(RoutingPolicy.DEFAULT).fresh(generate("fattree2:4"));
    private final JobPlanner planner = new JobPlanner(SubnetPolicy.Jobs.NONE, new PhaseTimer(() -> 0));

    @Test
    void routesThatFailTheProofAreLeftOut() {
        Routing engine = routes.routing();
        byte[][] rows = Samples.rows(engine.tables());
        rows[0][rows[0].length - 1] = 0;
        Routing faulty = new Routing(
                new UnicastTables(engine.tables().destinations(), rows),
                engine.vls(),
                engine.floodTree(),
                engine.rationale());

        JobPlan plan = planner.proved(routes, null, task -> JobRoutes.none(faulty));

        assertThat(plan.routes().routing()).isEqualTo(engine);
        assertThat(plan.refusal().toString()).startsWith("jobs: unsound");
    }

    @Test
    void aDefectInTheSearchLeavesTheFabricRouted() {
        JobPlan plan = planner.proved(routes, null, task -> {
            throw new IllegalStateException("a defect");
        });

        assertThat(plan.routes().routing()).isEqualTo(routes.routing());
        assertThat(plan.refusal().reason()).contains("a defect");
    }
}
