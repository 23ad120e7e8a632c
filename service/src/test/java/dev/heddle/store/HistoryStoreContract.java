package dev.heddle.store;

import static dev.heddle.store.StoreContract.stores;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.heddle.ib.Guid;
import dev.heddle.ib.LinkSpeed;
import dev.heddle.ib.LinkWidth;
import dev.heddle.ib.PKey;
import dev.heddle.ib.perf.PortCounter;
import dev.heddle.manager.event.Event;
import dev.heddle.manager.event.EventLog;
import dev.heddle.manager.event.EventType;
import dev.heddle.manager.event.Retention;
import dev.heddle.manager.history.ErrorCounts;
import dev.heddle.manager.history.HistoryStore;
import dev.heddle.manager.history.HistoryStore.Batch;
import dev.heddle.manager.history.LinkHistory;
import dev.heddle.manager.state.SubnetStores;
import dev.heddle.manager.subnet.Bench;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.manager.subnet.SubnetSettings;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.PortId;
import dev.heddle.policy.audit.ChangeOptions;
import dev.heddle.policy.audit.Subject;
import dev.heddle.policy.drain.Drain;
import dev.heddle.sim.Controls;
import dev.heddle.util.change.ConflictException;
import dev.heddle.util.change.Head;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** What the history's store does on any database. */
interface HistoryStoreContract {
    Guid MANAGER = new Guid(0xF452_1403_0000_0001L);

    /** The same database at each call within one test. */
    Database open();

    private static Batch events(List<Event> events, Map<Retention, Long> dropped) {
        return new Batch(MANAGER, events, dropped, List.of(), List.of(), List.of(), List.of());
    }

    @Test
    default void aManagerReadsBackAllThatItRemembered() {
        Bench bench = new Bench("fattree2:4");
        Controls controls = bench.sim.controls();
        PortId host = bench.hosts().get(7);
        controls.describe(host.node(), "o'host\n\u00e9");
        try (Database database = open()) {
            SubnetStores stores = stores(database, "a");
            Subnet first = bench.awaitUp(bench.start(bench.sim.defaultPort(), SubnetSettings.DEFAULT, stores));
            first.drains()
                    .add(
                            Drain.unnamed(bench.trunks().get(3).a(), false),
                            first.snapshot().topology(),
                            bench.sim.defaultPort(),
                            new ChangeOptions(false, "", first.history().auditor("ops")));
            first.events()
                    .add(first.events()
                            .draft(
                                    EventType.CHANGE,
                                    "a\0b",
                                    Subject.NONE.in(Set.of(new PKey(0x8005))).ofJob("j")));
            controls.powerOff(host.node());
            controls.degrade(bench.trunks().get(0).a(), LinkWidth.X1, LinkSpeed.SDR);
            bench.sim.runFor(Duration.ofSeconds(3));
            List<Event> kept = first.events()
                    .newestFirst()
                    .filter(event -> event.retention().isStored())
                    .toList();
            bench.kill(first);

            Subnet second = bench.awaitUp(bench.start(bench.sim.defaultPort(), SubnetSettings.DEFAULT, stores));
            bench.sim.runFor(Duration.ofSeconds(3));

            assertThat(second.events()
                            .newestFirst()
                            .filter(event -> event.sequence() <= first.events().last()))
                    .usingRecursiveFieldByFieldElementComparatorIgnoringFields("sweep.startTime")
                    .containsExactlyElementsOf(kept)
                    .anyMatch(event -> event.sweep() != null);
            assertThat(second.history().linkRecords())
                    .hasSize(2)
                    .containsExactlyInAnyOrderElementsOf(first.history().linkRecords());
            assertThat(second.history()
                            .lastSeen(bench.sim.topology().nodes().get(0).guid()))
                    .isPresent();
            assertThat(second.history().missing().nodes()).singleElement().satisfies(missing -> {
                Node seen = first.history().lastSeen(host.node()).orElseThrow();
                assertThat(missing.node().description()).startsWith("o'host").isEqualTo(seen.description());
                assertThat(missing.node().links()).isEqualTo(seen.links());
            });
            assertThat(second.events().after(first.events().last(), 100))
                    .noneMatch(event -> event.retention() == Retention.CABLING);
            assertThat(stores(database, "b").history().writers()).isEmpty();
        }
    }

    @Test
    default void errorsAreFoundByTheCountsThatTheLastManagerStored() {
        Bench bench = new Bench("fattree2:4");
        Link worn = bench.trunks().get(0);
        Link clean = bench.trunks().get(1);
        bench.sim.traffic().count(worn.a(), PortCounter.RECEIVE_ERRORS, 7);
        bench.sim.traffic().count(worn.b(), PortCounter.SYMBOL_ERRORS, 300);
        try (Database database = open()) {
            SubnetStores stores = stores(database, "a");
            Subnet first = bench.start(bench.sim.defaultPort(), SubnetSettings.DEFAULT, stores);
            bench.sim.runFor(Duration.ofSeconds(16));
            bench.kill(first);
            assertThat(stores.history().links())
                    .extracting(LinkHistory::counts)
                    .containsExactly(new ErrorCounts(
                            true, Map.of(PortCounter.RECEIVE_ERRORS, 7L), Map.of(PortCounter.SYMBOL_ERRORS, 300L)));
            bench.sim.traffic().count(worn.b(), PortCounter.SYMBOL_ERRORS, 20);
            bench.sim.traffic().count(clean.b(), PortCounter.SYMBOL_ERRORS, 5);

            Subnet second = bench.start(bench.sim.defaultPort(), SubnetSettings.DEFAULT, stores);
            bench.sim.runFor(Duration.ofSeconds(16));

            assertThat(second.history().linkRecords())
                    .extracting(
                            LinkHistory::link,
                            record -> record.episodes().get(0).amount())
                    .containsExactlyInAnyOrder(tuple(worn, 20.0), tuple(clean, 5.0));
        }
    }

    @Test
    default void eventsAreReadAcrossPagesPastADamagedRowAndDeletedByClass() {
        EventLog log = new EventLog(EventLog.UNLOGGED_SUBNET, MANAGER, InstantSource.system());
        for (int i = 0; i < 2500; i++) {
            log.add(EventType.LINK_DOWN, "down");
            log.add(EventType.TRAP, "trap");
        }
        try (Database database = open()) {
            HistoryStore store = stores(database, "a").history();
            store.write(events(log.after(0, 5000), Map.of()));
            store.write(events(log.after(4990, 5), Map.of()));
            database.write(sql -> sql.update("UPDATE event SET ports = 'junk' WHERE id = 2001"));

            assertThat(store.events(MANAGER, 0))
                    .extracting(Event::sequence)
                    .hasSize(4999)
                    .isSorted();
            assertThat(store.writers()).containsExactly(new HistoryStore.Writer(MANAGER, 5000, 0));
            store.write(events(List.of(), Map.of(Retention.REPORTS, 4998L)));
            assertThat(store.events(MANAGER, 4994))
                    .extracting(Event::sequence)
                    .containsExactly(4995L, 4997L, 4999L, 5000L);
        }
    }

    @Test
    default void anAuditEntryIsRolledBackWithItsChange() {
        EventLog log = new EventLog(EventLog.UNLOGGED_SUBNET, MANAGER, InstantSource.system());
        Event entry = log.draft(EventType.CHANGE, "changed", Subject.NONE).by("ops", 7);
        try (Database database = open()) {
            SubnetStores stores = stores(database, "a");
            Head head = stores.head().read();
            Runnable writes = () -> stores.history().savePending(entry);

            assertThatThrownBy(() -> stores.head().commit(Head.fresh(), head, writes))
                    .isInstanceOf(ConflictException.class);
            assertThat(stores.history().pending()).isEmpty();
            stores.head().commit(head, head, writes);
            assertThat(stores.history().pending()).containsExactly(entry);
        }
    }
}
