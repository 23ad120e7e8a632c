package dev.heddle.policy.acknowledgement;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heddle.manager.state.FaultyDatabase;
import dev.heddle.manager.subnet.Bench;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.manager.subnet.TestSettings;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.PortId;
import dev.heddle.policy.audit.ChangeOptions;
import dev.heddle.util.change.StoreException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class AcknowledgementsTest {
    private final Bench bench = new Bench("fattree2:4");
    private final FaultyDatabase database = new FaultyDatabase();
    private final Link link = bench.trunks().get(0);
    private final Subnet master = start(0, 5);

    @Test
    void oneOfASwitchCoversItsLinksUntilItRunsOutAndThenMakesWay() {
        Acknowledgements known = master.acknowledgements();
        PortId sw = new PortId(link.b().node(), 0);
        known.add(forAMinute(sw), ChangeOptions.APPLY);

        assertThat(known.covers(sw.node())).isTrue();
        assertThat(known.covers(link.a().node())).isFalse();
        assertThat(bench.trunks()).filteredOn(known::covers).hasSize(4).contains(link);

        bench.sim.runFor(Duration.ofMinutes(1));
        assertThat(known.covers(link)).isFalse();
        assertThat(known.all()).isEmpty();
        Acknowledgement next = known.add(forAMinute(new PortId(link.a().node(), 0), sw), ChangeOptions.APPLY);
        assertThat(database.contents().acknowledgements().load()).containsExactly(next);
    }

    @Test
    void theStandbyKnowsThemAndStillDoesWhenTheMasterAndTheDatabaseAreGone() {
        Subnet standby = start(2, 1);
        master.acknowledgements().add(forAMinute(link.a(), link.b()), ChangeOptions.APPLY);
        bench.sim.runFor(Duration.ofSeconds(3));

        bench.kill(master);
        database.away = true;
        bench.awaitUp(standby);

        assertThat(standby.acknowledgements().covers(link)).isTrue();
        assertThatThrownBy(() -> standby.acknowledgements().remove(link.a(), ChangeOptions.APPLY))
                .isInstanceOf(StoreException.class);
        assertThat(standby.acknowledgements().covers(link)).isTrue();
    }

    private Subnet start(int host, int priority) {
        Subnet subnet =
                bench.start(bench.hosts().get(host), TestSettings.ofPriority(priority), database.storesOf(host));
        bench.sim.runFor(Duration.ofSeconds(8));
        return subnet;
    }

    private Acknowledgement forAMinute(PortId... places) {
        Instant now = bench.sim.clock().instant();
        return new Acknowledgement(
                Acknowledgement.Target.SWITCH, "it", List.of(places), "known", "ops", now, now.plusSeconds(60), 0);
    }
}
