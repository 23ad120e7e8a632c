package dev.heddle.plan.routing.engine.minhop;

import static dev.heddle.plan.routing.Samples.generate;
import static dev.heddle.plan.routing.Samples.loads;
import static dev.heddle.plan.routing.Samples.soundly;
import static dev.heddle.plan.routing.Samples.stretch;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.plan.routing.Routing;
import dev.heddle.plan.routing.RoutingTask;
import dev.heddle.plan.routing.Samples;
import dev.heddle.plan.routing.completion.Completion;
import dev.heddle.plan.routing.engine.sssp.Fabrics;
import dev.heddle.verify.Verdict;
import org.junit.jupiter.api.Test;

class MinHopEngineTest {
    private static final MinHopEngine MINHOP = new MinHopEngine();

    @Test
    void takesShortestPathsEvenIntoACreditLoop() {
        RoutingTask ring = Fabrics.task("torus:7:1", 1);
        Routing routing = Completion.complete(ring, MINHOP.route(ring));
        Verdict verdict = Samples.verdict(routing);
        assertThat(stretch(routing)).isEqualTo(1);
        assertThat(verdict.totals().creditLoops()).isPositive();
        assertThat(verdict.permits(true)).isTrue();
    }

    @Test
    void isSoundAndEvenOnAFullTree() {
        assertThat(loads(soundly(MINHOP, generate("fattree3:8"))).worst()).isEqualTo(128 - 4);
    }

    @Test
    void isSoundOnADegradedTreeOnceUnusedEntriesAreReplaced() {
        Routing routing = soundly(MINHOP, generate("fattree3:8,fail=0.05,shuffle"));
        assertThat(stretch(routing)).isEqualTo(1);
    }

    @Test
    void givesTheLidsOfAPortDifferentPaths() {
        Routing routing = soundly(MINHOP, Samples.task(generate("fattree2:8"), 2, 1));
        assertThat(Fabrics.diversity(routing.tables())).isEqualTo(1);
    }
}
