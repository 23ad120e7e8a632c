package dev.heddle.manager.state;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.manager.election.ManagerState;
import dev.heddle.manager.health.FabricHealth;
import dev.heddle.manager.health.FabricHealth.Level;
import dev.heddle.manager.health.HealthWatch;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.manager.subnet.SubnetSettings;
import dev.heddle.manager.subnet.TestSettings;
import dev.heddle.sim.Controls;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Health as a standby, an observer, a new master and a manager without its database judge it. */
class HealthOfAPairTest {
    private final Site site = new Site();
    private final Controls controls = site.bench.sim.controls();
    private final Map<Subnet, HealthWatch> watches = new HashMap<>();

    private FabricHealth health(Subnet subnet) {
        return watches.computeIfAbsent(subnet, any -> new HealthWatch()).of(subnet, subnet.snapshot(), true);
    }

    @Test
    void aStandbyCountsWhatTheMasterHasLostAndGoesOnAsMaster() {
        Subnet master = site.start(site.first);
        Subnet standby = site.start(site.second);
        assertThat(health(master).level()).isEqualTo(Level.HEALTHY);
        assertThat(health(standby).level()).isEqualTo(Level.HEALTHY);

        controls.cut(site.bystander);
        site.settle();

        assertThat(health(master).detail()).isEqualTo("1 of 8 host adapters lost, 1 of 16 links lost.");
        assertThat(health(standby)).isEqualTo(health(master));

        site.kill(master);
        site.settle();
        assertThat(standby.state()).isEqualTo(ManagerState.MASTER);
        assertThat(health(standby).detail()).isEqualTo("1 of 8 host adapters lost, 1 of 16 links lost.");
    }

    @Test
    void aManagerWhosePortIsDownStillExpectsTheFabric() {
        Subnet master = site.start(site.first);

        controls.cut(site.first);
        site.bench.sim.runFor(Duration.ofSeconds(30));

        assertThat(health(master).level()).isEqualTo(Level.CRITICAL);
        assertThat(health(master).census().switches().present()).isZero();
        assertThat(health(master).census().switches().expected()).isEqualTo(6);
    }

    @Test
    void anObserverStartsAndThenSaysThatThereIsNoMaster() {
        Subnet observer =
                site.bench.start(site.first, TestSettings.observing(SubnetSettings.DEFAULT), SubnetStores.none());
        assertThat(health(observer).level()).isEqualTo(Level.STARTING);

        site.settle();

        assertThat(health(observer).level()).isEqualTo(Level.CRITICAL);
        assertThat(health(observer).concerns())
                .extracting(FabricHealth.Concern::kind)
                .contains("NO_MASTER");
    }

    @Test
    void aManagerThatCannotReadWhatIsMissingIsNotHealthy() {
        Subnet first = site.start(site.first);
        controls.cut(site.bystander);
        site.settle();
        site.kill(first);
        site.database.away = true;

        assertThat(health(site.start(site.first)).level()).isNotEqualTo(Level.HEALTHY);
    }
}
