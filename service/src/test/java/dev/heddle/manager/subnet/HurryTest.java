package dev.heddle.manager.subnet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.manager.state.SubnetStores;
import dev.heddle.manager.sweep.Computation;
import dev.heddle.manager.sweep.schedule.SweepKind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** When other work gives way to a sweep. */
class HurryTest {
    private final Bench bench = new Bench("fattree2:4");
    private final List<Boolean> hurryWhilePlanning = new ArrayList<>();
    private Duration planningTime = Duration.ZERO;
    private final Subnet subnet = bench.start(
            bench.sim.defaultPort(), bench.sim.opener(), SubnetSettings.DEFAULT, SubnetStores.none(), new Planning());

    private final class Planning implements Computation {
        @Override
        public <T> T run(Supplier<T> work) {
            hurryWhilePlanning.add(subnet.isInAHurry());
            bench.sim.runFor(planningTime);
            hurryWhilePlanning.add(subnet.isInAHurry());
            return work.get();
        }

        @Override
        public void execute(Runnable work) {
            work.run();
        }
    }

    @Test
    void aRepairHurriesUntilItEnds() {
        repair(Duration.ofMillis(100));

        assertThat(hurryWhilePlanning).containsExactly(true, true);
        assertThat(subnet.isInAHurry()).isFalse();
    }

    @Test
    void aRepairThatDragsOnHurriesForTwoSeconds() {
        repair(Duration.ofMillis(2100));

        assertThat(hurryWhilePlanning).containsExactly(true, false);
    }

    @Test
    void otherSweepsDoNotHurry() {
        bench.awaitUp(subnet);
        bench.sweep(subnet, SweepKind.REROUTE);

        assertThat(hurryWhilePlanning).containsOnly(false);
    }

    private void repair(Duration planning) {
        bench.awaitUp(subnet);
        bench.settle();
        hurryWhilePlanning.clear();
        planningTime = planning;
        bench.sim.controls().cut(bench.trunks().get(0).a());
        bench.settle();
    }
}
