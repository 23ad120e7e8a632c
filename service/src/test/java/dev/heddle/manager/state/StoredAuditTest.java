package dev.heddle.manager.state;

import static dev.heddle.manager.state.StoredHistoryTest.by;
import static dev.heddle.manager.state.StoredHistoryTest.events;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.heddle.manager.event.Event;
import dev.heddle.manager.event.EventType;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.PortId;
import dev.heddle.policy.drain.Drain;
import dev.heddle.policy.partition.Partition;
import dev.heddle.policy.partition.PartitionFile;
import dev.heddle.util.change.UnknownOutcomeException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** That a change has its audit entry exactly if it was stored, whatever fails. */
class StoredAuditTest {
    private final Site site = new Site();
    private final Link trunk = site.bench.trunks().get(0);

    private void drain(Subnet master, PortId place) {
        master.drains().add(Drain.unnamed(place, true), master.snapshot().topology(), site.first, by(master, "ops"));
    }

    @Test
    void anAuditEntrySurvivesTheDeathOfItsManagerRightAfterTheCommit() {
        Subnet master = site.start(site.first);
        Subnet standby = site.start(site.second);

        drain(master, trunk.a());
        site.kill(master);
        site.settle();
        site.settle();

        String names = standby.history().names().link(trunk);
        assertThat(names).matches("leaf\\d+\\[\\d] - spine\\d+\\[\\d]");
        assertThat(events(standby, EventType.CHANGE))
                .extracting(Event::message, Event::actor)
                .containsExactly(tuple("drained by force the link " + names, "ops"));
        assertThat(events(site.start(site.first), EventType.CHANGE)).hasSize(1);
        assertThat(site.database.contents().history().pending()).isEmpty();
    }

    @Test
    void anImportWhileNoManagerRunsIsAuditedToo() {
        List<Partition> tenant = PartitionFile.parse("text", "T=0x44 : ;").partitions();
        assertThat(OfflineImport.store(site.database.storesOf(site.first), tenant, Map.of(), false))
                .isTrue();

        assertThat(events(site.start(site.first), EventType.CHANGE))
                .extracting(Event::actor)
                .containsExactly("heddle import");
    }

    @Test
    void aChangeOfUnknownOutcomeIsAuditedExactlyIfItWasStored() {
        Subnet master = site.start(site.first);
        for (boolean commits : List.of(false, true)) {
            site.database.stall();
            assertThatThrownBy(() -> drain(master, trunk.a())).isInstanceOf(UnknownOutcomeException.class);
            site.database.endStall(commits);
            site.settle();

            assertThat(master.drains().known()).hasSize(commits ? 1 : 0);
            assertThat(events(master, EventType.CHANGE)).hasSize(commits ? 1 : 0);
        }
    }
}
