package dev.heddle.app.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.manager.state.SubnetStores;
import dev.heddle.manager.subnet.Bench;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.manager.subnet.SubnetSettings;
import dev.heddle.manager.subnet.TestSettings;
import dev.heddle.manager.sweep.schedule.SweepKind;
import dev.heddle.plan.SubnetPlan;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class FirstSweepsTest {
    private final Bench bench = new Bench("fattree2:4");
    private final List<SubnetPlan> plans = new ArrayList<>();

    @Test
    void theHeadStartLastsThroughTheSnapshotsOfTheFirstSweep() {
        Subnet subnet = start(SubnetSettings.DEFAULT);
        CompletableFuture<Boolean> ended = FirstSweeps.endOfFirst(subnet);
        List<Boolean> endedAtSnapshots = new ArrayList<>();
        subnet.onSnapshot(snapshot -> endedAtSnapshots.add(ended.isDone()));

        bench.await(subnet, ended::isDone);

        assertThat(endedAtSnapshots).containsOnly(false);
        assertThat(subnet.snapshot().assessment().up()).isTrue();
    }

    @Test
    void aSweepThatIsOverAlreadyIsNotWaitedFor() {
        Subnet subnet = bench.bringUp();
        bench.settle();

        assertThat(FirstSweeps.endOfFirst(subnet)).isDone();
        FirstSweeps.onFirstPlan(subnet, plans::add);
        assertThat(plans).hasSize(1);
    }

    @Test
    void aManagerWhosePortIsDownHoldsNothingUpAndRehearsesOnceItHasAPlan() {
        bench.sim.controls().cut(bench.sim.defaultPort());
        Subnet subnet = start(SubnetSettings.DEFAULT);
        FirstSweeps.onFirstPlan(subnet, plans::add);
        bench.await(subnet, FirstSweeps.endOfFirst(subnet)::isDone);
        assertThat(plans).isEmpty();

        bench.sim.controls().restore(bench.sim.defaultPort());
        bench.awaitUp(subnet);
        bench.sweep(subnet, SweepKind.REROUTE);

        assertThat(plans).hasSize(1);
    }

    @Test
    void anObserverRehearsesNothing() {
        Subnet observer = start(TestSettings.observing(SubnetSettings.DEFAULT));
        FirstSweeps.onFirstPlan(observer, plans::add);

        bench.await(observer, FirstSweeps.endOfFirst(observer)::isDone);

        assertThat(plans).isEmpty();
    }

    private Subnet start(SubnetSettings settings) {
        return bench.start(bench.sim.defaultPort(), settings, SubnetStores.none());
    }
}
