package dev.heddle.app.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.manager.state.SubnetStores;
import dev.heddle.manager.subnet.Bench;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.manager.subnet.SubnetSettings;
import dev.heddle.manager.subnet.TestSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class DrillStartTest {
    private final Bench bench = new Bench("fattree2:4");

    @Test
    void theDrillWaitsThroughTheSnapshotsOfTheFirstSweep() {
        Subnet subnet = start(SubnetSettings.DEFAULT);
        CompletableFuture<Boolean> ended = Drill.endOfFirstSweep(subnet);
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

        assertThat(Drill.endOfFirstSweep(subnet)).isDone();
        assertThat(Drill.firstPlan(subnet)).isDone();
    }

    @Test
    void aManagerWhosePortIsDownHoldsNothingUpAndRehearsesOnceItHasAPlan() {
        bench.sim.controls().cut(bench.sim.defaultPort());
        Subnet subnet = start(SubnetSettings.DEFAULT);
        CompletableFuture<Boolean> planned = Drill.firstPlan(subnet);
        bench.await(subnet, Drill.endOfFirstSweep(subnet)::isDone);
        assertThat(planned).isNotDone();

        bench.sim.controls().restore(bench.sim.defaultPort());
        bench.awaitUp(subnet);
        bench.settle();

        assertThat(planned).isDone();
    }

    @Test
    void anObserverRehearsesNothing() {
        Subnet observer = start(TestSettings.observing(SubnetSettings.DEFAULT));
        CompletableFuture<Boolean> planned = Drill.firstPlan(observer);

        bench.await(observer, Drill.endOfFirstSweep(observer)::isDone);

        assertThat(planned).isNotDone();
    }

    private Subnet start(SubnetSettings settings) {
        return bench.start(bench.sim.defaultPort(), settings, SubnetStores.none());
    }
}
