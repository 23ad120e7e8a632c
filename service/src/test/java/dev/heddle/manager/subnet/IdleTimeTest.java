package dev.heddle.manager.subnet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.manager.state.SubnetStores;
import dev.heddle.manager.sweep.Computation;
import dev.heddle.manager.sweep.schedule.SweepKind;
import dev.heddle.manager.sweep.schedule.SweepReport;
import dev.heddle.model.topology.Link;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** Getting ready for the next repair, after a sweep. */
class IdleTimeTest {
    private final Bench bench = new Bench("fattree2:8");
    private final List<SweepReport.State> newestSweepWhenIdle = new ArrayList<>();
    private boolean cancelled;
    private final Subnet subnet = bench.start(
            bench.sim.defaultPort(), bench.sim.opener(), SubnetSettings.DEFAULT, SubnetStores.none(), new Planning());

    private final class Planning implements Computation {
        @Override
        public <T> T run(Supplier<T> work) {
            return work.get();
        }

        @Override
        public void execute(Runnable work) {
            newestSweepWhenIdle.add(
                    subnet.sweeps().newestFirst().get(0).report().state());
            if (cancelled) {
                throw new CancellationException();
            }
            work.run();
        }
    }

    @Test
    void neverGoesBeforeARepairThatWaitsForMoreTraps() {
        bench.awaitUp(subnet);
        List<Link> trunks = bench.trunks();
        for (int millis = 96; millis <= 101; millis++) {
            bench.sweep(subnet, SweepKind.REROUTE);
            bench.sim.runFor(Duration.ofMillis(millis));
            Link trunk = trunks.get(5 * (millis - 96));
            bench.sim.controls().cut(trunk.a());
            bench.settle();
        }
        assertThat(newestSweepWhenIdle).isNotEmpty().allMatch(SweepReport.State::isOver);
    }

    @Test
    void isNotRepeatedForTheSameRoutes() {
        bench.awaitUp(subnet);
        bench.settle();
        newestSweepWhenIdle.clear();

        bench.sweep(subnet, SweepKind.LIGHT);
        bench.settle();

        assertThat(newestSweepWhenIdle).isEmpty();
    }

    @Test
    void aRepairDoesWithoutIt() {
        cancelled = true;
        bench.awaitUp(subnet);
        bench.settle();
        assertThat(newestSweepWhenIdle).isNotEmpty();

        bench.sim.controls().cut(bench.trunks().get(0).a());
        bench.settle();

        bench.assertWorks(subnet);
    }
}
