package dev.heddle.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.format.generate.TestFabric;
import dev.heddle.ib.Gid;
import dev.heddle.ib.Lid;
import dev.heddle.ib.mad.AttributeType;
import dev.heddle.ib.mad.DirectedPath;
import dev.heddle.ib.mad.LftBlock;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.ib.mad.PortState;
import dev.heddle.ib.port.Role;
import dev.heddle.ib.sa.McMemberRecord;
import dev.heddle.ib.transport.Request;
import dev.heddle.ib.transport.Transport;
import dev.heddle.ib.transport.TransportSettings;
import dev.heddle.manager.election.Candidacy;
import dev.heddle.manager.event.EventType;
import dev.heddle.manager.state.LocalRecord;
import dev.heddle.manager.state.SubnetStores;
import dev.heddle.manager.subnet.Bench;
import dev.heddle.manager.subnet.QuirkyPort;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.manager.subnet.SubnetSettings;
import dev.heddle.manager.subnet.TestSettings;
import dev.heddle.manager.sweep.schedule.SweepKind;
import dev.heddle.manager.sweep.schedule.SweepReport;
import dev.heddle.model.topology.PortId;
import dev.heddle.policy.audit.ChangeOptions;
import dev.heddle.policy.groups.GroupParameters;
import dev.heddle.policy.groups.Membership;
import dev.heddle.sim.AppliedSet;
import dev.heddle.sim.Audit;
import dev.heddle.sim.Controls;
import dev.heddle.sim.Faults;
import dev.heddle.store.Database;
import dev.heddle.util.change.Replicas;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the fault simulation has found, each cut down to its cause. */
class FindingsTest {
    private static final Gid GROUP = Gid.parse("ff12::1");

    private final TestFabric names = new TestFabric()
            .switchPorts(6)
            .switches("a", "b", "c")
            .host("sm", "a")
            .link("a", "b")
            .link("b", "c")
            .link("c", "a")
            .host("other", "b")
            .host("far", "c");
    private final Bench bench = new Bench(names.build());
    private final Controls controls = bench.sim.controls();
    private final PortId far = names.portId("far", 1);

    @Test
    void aSwitchThatRestartsBetweenTwoWritesIsNotActivatedWithHalfItsTables() {
        once(LftBlock.TYPE, "c", () -> bench.sim.schedule(Duration.ZERO, () -> controls.reboot(names.guid("c"))));

        Subnet subnet = bench.bringUp();
        bench.settle();

        bench.assertWorks(subnet);
    }

    @Test
    void aGlanceThatFailsAfterClearingTheChangeFlagIsRepeatedInFull() {
        Bench wide = new Bench(names.hosts("a", 3)
                .switches("d")
                .link("c", "d")
                .host("late", "d")
                .build());
        wide.sim.controls().cut(names.portId("late", 1));
        Subnet subnet = wide.bringUp();
        wide.sim.controls().inject(Faults.NONE.withTraps(1, 0));
        wide.sim.controls().restore(names.portId("late", 1));
        wide.settle();
        AtomicBoolean first = new AtomicBoolean(true);
        wide.sim.onSet(set -> {
            if (first.getAndSet(false)) {
                wide.sim.controls().silence(set.node(), true);
                wide.sim.schedule(
                        Duration.ofMillis(700), () -> wide.sim.controls().silence(set.node(), false));
            }
        });

        wide.sweep(subnet, SweepKind.LIGHT);

        assertThat(wide.sim.portInfo(names.portId("late", 1)).state()).isEqualTo(PortState.ACTIVE);
    }

    @Test
    void theWritesOfARivalThatHasDiedAreUndone() {
        Subnet subnet = bench.bringUp();
        Candidacy stranger = new Candidacy(0, 2, Duration.ofMillis(500), 2);
        controls.silence(names.guid("sm"), true);
        controls.inject(Faults.NONE.withTraps(1, 0));
        Subnet rival = bench.awaitUp(
                bench.start(far, TestSettings.withCandidacy(SubnetSettings.DEFAULT, stranger), SubnetStores.none()));
        bench.kill(rival);
        controls.silence(names.guid("sm"), false);

        bench.sim.runFor(Duration.ofSeconds(15));

        bench.assertWorks(subnet);
        assertThat(bench.sim.portInfo(far).masterSmLid())
                .isEqualTo(bench.sim.portInfo(names.portId("sm", 1)).lid());
        assertThat(Bench.messages(subnet, EventType.MANAGER_STATE_CHANGED))
                .last()
                .asString()
                .contains("another manager has written");
    }

    @Test
    void aChangeThatTheOtherMasterAcknowledgedIsTakenUpAndHostsFollowTheirGroupsToNewMlids(@TempDir Path folder) {
        try (Database database = Database.sqlite(folder)) {
            SubnetStores stores = database.subnet("pair", LocalRecord.Store.inMemory());
            bench.sim.hosts().start();
            Subnet subnet = bench.awaitUp(bench.start(bench.sim.defaultPort(), SubnetSettings.DEFAULT, stores));
            bench.sim.runFor(Duration.ofSeconds(5));
            Lid disputed = new Membership(stores.groups(), Replicas.on(stores.head()), false)
                    .create(GROUP, GroupParameters.DEFAULT, List.of(), ChangeOptions.APPLY)
                    .mlid();
            assertThat(Audit.joinedGroups(bench.sim))
                    .extracting(Audit.Group::mlid)
                    .contains(disputed);

            bench.sim.runFor(Duration.ofSeconds(65));

            assertThat(subnet.membership().groups().find(GROUP).orElseThrow().mlid())
                    .isEqualTo(disputed);
            assertThat(bench.sim.hosts().unsettled()).isEmpty();
            assertThat(Audit.of(bench.sim)
                            .withGroups(Audit.joinedGroups(bench.sim))
                            .defects())
                    .isEmpty();
        }
    }

    @Test
    void aSetThatWasLostToAMovedCableIsNotRepeatedToAnotherSwitch() {
        List<AppliedSet> strays = new ArrayList<>();
        once(LftBlock.TYPE, "b", () -> {
            controls.move(names.portId("b", 1), names.portId("c", 6));
            bench.sim.onSet(set -> {
                boolean firstSweep =
                        bench.sim.ticker().nanos() < Duration.ofMillis(250).toNanos();
                if (firstSweep
                        && set.attributeId() == LftBlock.TYPE.id()
                        && set.node().equals(names.guid("c"))) {
                    strays.add(set);
                }
            });
        });

        Subnet subnet = bench.bringUp();
        bench.settle();

        assertThat(strays).as("c's own block alone").hasSizeLessThanOrEqualTo(1);
        bench.assertWorks(subnet);
    }

    @Test
    void aHostThatReturnsInPlaceOfItsTwinJoinsAgain() {
        bench.sim.hosts().start();
        Subnet subnet = bench.bringUp();
        bench.settle();
        List<PortId> trunks = List.of(names.portId("c", 1), names.portId("c", 2));
        trunks.forEach(controls::cut);
        bench.settle();
        controls.duplicateGuids(names.guid("other"), far.node());
        bench.sim.runFor(Duration.ofSeconds(3));
        Map<Gid, McMemberRecord> before = bench.sim.hosts().memberships(far);

        controls.duplicateGuids(names.guid("other"), names.guid("other"));
        trunks.forEach(controls::restore);
        bench.sim.runFor(Duration.ofSeconds(30));

        bench.assertWorks(subnet);
        assertThat(bench.sim.hosts().memberships(far))
                .hasSameSizeAs(before)
                .allSatisfy((mgid, record) -> assertThat(record).isNotSameAs(before.get(mgid)));
    }

    @Test
    void aLinkThatWasLeftArmedWithTwoMtusIsRestarted() {
        try (Transport earlier =
                new Transport(bench.sim.opener().open(Role.MANAGER), bench.sim.ticker(), TransportSettings.DEFAULT)) {
            PortInfo asFound = bench.sim.portInfo(names.portId("b", 2)).forSet();
            PortInfo armed = asFound.with(PortInfo.PORT_STATE, PortState.ARMED.code());
            earlier.exchange(Request.set(DirectedPath.of(1, 2), armed, 2));
            earlier.exchange(Request.set(DirectedPath.of(1, 3), armed, 1));
            earlier.exchange(Request.set(DirectedPath.of(1, 2), asFound.with(PortInfo.NEIGHBOR_MTU, 4), 2));
        }
        assertThat(bench.sim.portInfo(names.portId("c", 1)).state()).isEqualTo(PortState.ARMED);

        Subnet subnet = bench.bringUp();
        bench.settle();

        bench.assertWorks(subnet);
        assertThat(subnet.snapshot().topology().links()).hasSize(6);
    }

    @Test
    void setsThatWereQueuedWhenTheManagersCableMovedDoNotReachOtherSwitches() {
        Bench large = new Bench(new TestFabric()
                .switchPorts(8)
                .switches("a", "b", "c", "d", "e", "f", "g")
                .host("sm", "a")
                .link("a", "b")
                .link("b", "c")
                .link("c", "d")
                .link("d", "e")
                .link("e", "f")
                .link("f", "g")
                .link("g", "a")
                .build());
        PortId home = large.sim.topology().peerOf(large.sim.defaultPort());
        PortId elsewhere = new PortId(
                large.sim.topology().peerOf(new PortId(home.node(), 2)).node(), 8);
        AtomicBoolean moved = new AtomicBoolean();
        List<AppliedSet> afterTheWait = new ArrayList<>();
        large.sim.onSet(set -> {
            if (set.attributeId() == LftBlock.TYPE.id() && !moved.getAndSet(true)) {
                large.sim.controls().move(home, elsewhere);
            } else if (large.sim.ticker().nanos() > Duration.ofMillis(100).toNanos()) {
                afterTheWait.add(set);
            }
        });
        Subnet subnet = large.start(large.sim.defaultPort(), SubnetSettings.DEFAULT, SubnetStores.none());
        List<List<AppliedSet>> bySweep = new ArrayList<>();
        subnet.onSweep(report -> bySweep.add(List.copyOf(afterTheWait)));

        large.awaitUp(subnet);

        assertThat(bySweep.get(0)).isEmpty();
        large.assertWorks(subnet);
    }

    @Test
    void aHostThatWentActiveWithoutSayingSoKeepsItsJoins() {
        bench.sim.hosts().start();
        QuirkyPort port = bench.quirkyPort();
        Subnet subnet = bench.bringUp(port);
        bench.sim.onSet(set -> {
            if (set.node().equals(far.node()) && bench.sim.portInfo(far).state() == PortState.ACTIVE) {
                port.onArrival = delivery ->
                        delivery.status() == 0 && Mad.wrap(delivery.mad()).isDirected() ? null : delivery;
            }
        });
        // An order that waits already goes ahead of the second look at the port.
        subnet.onSweep(report -> {
            if (report.state() == SweepReport.State.INCOMPLETE) {
                port.onArrival = UnaryOperator.identity();
                subnet.requestSweep(SweepKind.UPDATE, "a test");
            }
        });

        controls.reboot(far.node());
        bench.sim.runFor(Duration.ofSeconds(30));

        assertThat(bench.sim.hosts().memberships(far))
                .isNotEmpty()
                .allSatisfy((mgid, record) -> assertThat(subnet.membership()
                                .groups()
                                .find(mgid)
                                .flatMap(group -> group.member(names.portGuid("far"))))
                        .isPresent());
    }

    private void once(AttributeType<?> attribute, String node, Runnable action) {
        AtomicBoolean first = new AtomicBoolean(true);
        bench.sim.onSet(set -> {
            if (set.attributeId() == attribute.id() && set.node().equals(names.guid(node)) && first.getAndSet(false)) {
                action.run();
            }
        });
    }
}
