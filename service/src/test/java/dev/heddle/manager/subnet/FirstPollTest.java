package dev.heddle.manager.subnet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.manager.state.SubnetStores;
import dev.heddle.model.topology.PortId;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Counters wait for the first sweep, and for no other. */
class FirstPollTest {
    private final Bench bench = new Bench("fattree2:4");

    /** The first sweep of a restart publishes Active ports before it asks their hosts to register again. */
    @Test
    void noPortIsPolledWhileTheFirstSweepRuns() {
        bench.kill(bench.bringUp());
        Subnet subnet = bench.start(bench.sim.defaultPort(), SubnetSettings.DEFAULT, SubnetStores.none());
        List<Long> polledInFirstSweep = new ArrayList<>();
        subnet.onSnapshot(snapshot -> {
            if (polledInFirstSweep.isEmpty() && snapshot.plan().isPresent()) {
                bench.sim.runFor(Duration.ofSeconds(1));
                polledInFirstSweep.add(polledHosts(subnet));
            }
        });

        bench.awaitUp(subnet);
        bench.sim.runFor(Duration.ofSeconds(1));

        assertThat(polledInFirstSweep).containsExactly(0L);
        assertThat(polledHosts(subnet)).isEqualTo(bench.hosts().size());
    }

    @Test
    void anObserverPollsToo() {
        bench.bringUp();
        PortId beside = bench.hosts().get(5);
        Subnet observer = bench.start(beside, TestSettings.observing(SubnetSettings.DEFAULT), SubnetStores.none());

        bench.sim.runFor(Duration.ofSeconds(2));

        assertThat(polledHosts(observer)).isEqualTo(bench.hosts().size());
    }

    private long polledHosts(Subnet subnet) {
        return bench.hosts().stream()
                .filter(host -> subnet.links().counters().of(host).isPresent())
                .count();
    }
}
