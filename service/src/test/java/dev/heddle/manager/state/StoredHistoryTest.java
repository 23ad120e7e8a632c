package dev.heddle.manager.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.heddle.ib.Guid;
import dev.heddle.ib.LinkSpeed;
import dev.heddle.ib.LinkWidth;
import dev.heddle.manager.election.ManagerState;
import dev.heddle.manager.event.Event;
import dev.heddle.manager.event.EventType;
import dev.heddle.manager.event.EventType.Severity;
import dev.heddle.manager.event.Retention;
import dev.heddle.manager.history.Episode;
import dev.heddle.manager.history.Episode.Kind;
import dev.heddle.manager.history.LinkHistory;
import dev.heddle.manager.history.Missing;
import dev.heddle.manager.history.Missing.MissingLink;
import dev.heddle.manager.history.Missing.MissingNode;
import dev.heddle.manager.history.Missing.State;
import dev.heddle.manager.subnet.Bench;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.manager.subnet.SubnetSettings;
import dev.heddle.manager.subnet.TestSettings;
import dev.heddle.manager.sweep.schedule.Sweep;
import dev.heddle.manager.sweep.schedule.SweepKind;
import dev.heddle.manager.sweep.schedule.SweepReport;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.Port;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.Topology;
import dev.heddle.model.traffic.FlowList;
import dev.heddle.model.traffic.Traffic;
import dev.heddle.policy.audit.ChangeOptions;
import dev.heddle.policy.drain.Drain;
import dev.heddle.policy.job.SampleJobs;
import dev.heddle.sim.Controls;
import dev.heddle.util.change.StoreException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What is remembered while the database, the managers and the fabric fail. */
class StoredHistoryTest {
    private final Site site = new Site();
    private final Bench bench = site.bench;
    private final Controls controls = bench.sim.controls();
    private final Topology whole = bench.sim.topology();
    private final Guid farLeaf = whole.peerOf(site.bystander).node();
    private final Link trunk = bench.trunks().stream()
            .filter(link -> link.a().node().equals(farLeaf) || link.b().node().equals(farLeaf))
            .findFirst()
            .orElseThrow();

    static List<Event> events(Subnet subnet, EventType type) {
        return subnet.events()
                .newestFirst()
                .filter(event -> event.type() == type)
                .toList();
    }

    private static List<Link> missingLinks(Subnet subnet) {
        return subnet.history().missing().links().stream()
                .map(MissingLink::link)
                .toList();
    }

    private static List<Episode> episodes(Subnet subnet, Link link) {
        return subnet.history().linkRecord(link).map(LinkHistory::episodes).orElse(List.of());
    }

    static ChangeOptions by(Subnet subnet, String actor) {
        return new ChangeOptions(false, "", subnet.history().auditor(actor));
    }

    private void drain(Subnet master, PortId place) {
        master.drains().add(Drain.unnamed(place, true), master.snapshot().topology(), site.first, by(master, "ops"));
    }

    private Subnet restart(Subnet subnet) {
        site.kill(subnet);
        return site.start(site.first);
    }

    private Instant now() {
        return bench.sim.clock().instant();
    }

    @Test
    void eventsSweepsAndMissingLinksOutlastARestartAndIdsGoOnRising() {
        Subnet first = site.start(site.first);
        controls.cut(trunk.a());
        site.settle();
        Event down = events(first, EventType.LINK_DOWN).get(0);
        SweepReport repair = first.history().sweeps().findFirst().orElseThrow();
        long lastEvent = first.events().last();
        long lastSweep = first.sweeps().newestFirst().get(0).id();

        Subnet second = restart(first);

        assertThat(events(second, EventType.LINK_DOWN)).containsExactly(down);
        assertThat(repair.changes().linksRemoved().first()).containsExactly(trunk);
        assertThat(second.history().sweeps()).contains(repair);
        assertThat(second.history().missing().links())
                .containsExactly(new MissingLink(trunk, down.time(), State.LOST, true));
        assertThat(second.events().followAfter(lastEvent).next(100))
                .extracting(Event::type)
                .contains(EventType.MANAGER_STATE_CHANGED, EventType.SUBNET_UP)
                .doesNotContain(EventType.LINK_DOWN);
        assertThat(second.sweeps().newestFirst()).allMatch(sweep -> sweep.id() > lastSweep);

        controls.restore(trunk.a());
        site.settle();
        assertThat(missingLinks(restart(second))).isEmpty();
    }

    @Test
    void aManagerWithoutItsLocalRecordStillGivesOutNoIdAgain() {
        Subnet first = site.start(site.first);
        long last = first.events().lastToStore();
        site.kill(first);

        Subnet second = site.start(site.first, new FaultyDatabase(site.database.contents()));

        assertThat(events(second, EventType.SUBNET_UP)).hasSize(2);
        assertThat(second.events().newestFirst().map(Event::sequence)).doesNotHaveDuplicates();
        assertThat(second.events().after(last, 100)).extracting(Event::type).contains(EventType.MANAGER_STATE_CHANGED);
    }

    @Test
    void whatChangesWhileNoManagerRunsIsFoundAtTheNextStart() {
        site.kill(site.start(site.first));
        controls.powerOff(site.member.node());
        controls.degrade(trunk.a(), LinkWidth.X1, LinkSpeed.SDR);

        Subnet master = site.start(site.first);

        assertThat(master.history().missing().nodes()).singleElement().satisfies(missing -> {
            assertThat(missing.node().description())
                    .isEqualTo(whole.node(site.member.node()).orElseThrow().description());
            assertThat(missing.node().links()).containsExactly(new Link(site.member, whole.peerOf(site.member)));
        });
        assertThat(episodes(master, trunk))
                .extracting(Episode::kind, Episode::over)
                .containsExactly(tuple(Kind.SLOW, false));
        assertThat(events(master, EventType.LINK_RATE_CHANGED))
                .singleElement()
                .extracting(Event::message)
                .asString()
                .endsWith("while no manager watched");
        assertThat(events(restart(master), EventType.NODE_REMOVED)).hasSize(1);
    }

    @Test
    void aSlowLinkKeepsItsBeginningAndItsJobsUntilItIsFastAgain() {
        Subnet master = site.start(site.first);
        Link cable = new Link(site.member, whole.peerOf(site.member));
        Port before = whole.port(site.member).orElseThrow();
        for (PortId host : List.of(site.member, site.second)) {
            Traffic flow = new FlowList(List.of(new FlowList.Flow(site.guid(host), site.guid(site.bystander), 1)));
            master.jobs()
                    .add(SampleJobs.of("on" + bench.hosts().indexOf(host), flow, Instant.MAX), ChangeOptions.APPLY);
        }
        site.settle();
        Instant began = now();
        controls.degrade(site.member, LinkWidth.X1, before.speed());
        site.settle();
        for (int flap = 0; flap < 10; flap++) {
            site.reboot(site.member);
        }

        master = restart(master);

        LinkHistory record = master.history().linkRecord(cable).orElseThrow();
        assertThat(record.downs()).isEqualTo(11);
        assertThat(record.current(Kind.SLOW)).hasValueSatisfying(slow -> {
            assertThat(slow.start()).isBetween(began.minusMillis(1), began.plusSeconds(1));
            assertThat(slow.amount()).isEqualTo(0.75);
            assertThat(slow.jobs()).containsExactly("on5");
        });
        controls.degrade(site.member, before.width(), before.speed());
        site.settle();
        assertThat(episodes(master, cable)).allMatch(Episode::over);
    }

    @Test
    void theJobsOnATrunkAreThoseThatCrossedItBeforeTheRoutesMoved() {
        Subnet master = site.start(site.first);
        Traffic flow = new FlowList(List.of(new FlowList.Flow(site.guid(site.bystander), site.guid(site.second), 1)));
        master.jobs().add(SampleJobs.of("a", flow, Instant.MAX), ChangeOptions.APPLY);
        site.settle();
        PortId used = new PortId(
                farLeaf,
                bench.sim.route(farLeaf, bench.sim.portInfo(site.second).lid()));
        Link crossed = new Link(used, whole.peerOf(used));
        Link idle = bench.trunks().stream()
                .filter(link -> !link.equals(crossed)
                        && whole.node(farLeaf).orElseThrow().links().contains(link))
                .findFirst()
                .orElseThrow();
        master.history().note(idle, Kind.ERRORS, 1, "symbol errors +1");

        controls.degrade(used, LinkWidth.X1, LinkSpeed.SDR);
        site.settle();

        assertThat(episodes(master, crossed))
                .extracting(Episode::kind, Episode::jobs)
                .containsExactly(tuple(Kind.DOWN, List.of("a")), tuple(Kind.SLOW, List.of("a")));
        assertThat(episodes(master, idle))
                .singleElement()
                .extracting(Episode::jobs)
                .isEqualTo(List.of());
    }

    @Test
    void errorsAddUpAndEndAfterTenQuietMinutes() {
        Subnet master = site.start(site.first);
        master.history().note(trunk, Kind.ERRORS, 5, "five");
        bench.sim.runFor(Duration.ofMinutes(2));
        master.history().note(trunk, Kind.ERRORS, 7, "seven");
        Instant last = now().truncatedTo(ChronoUnit.MILLIS);
        site.settle();

        master = restart(master);
        assertThat(episodes(master, trunk))
                .extracting(Episode::amount, Episode::over)
                .containsExactly(tuple(12.0, false));
        bench.sim.runFor(Duration.ofMinutes(11));

        assertThat(episodes(master, trunk))
                .extracting(Episode::last, Episode::over)
                .containsExactly(tuple(last, true));
        assertThat(events(master, EventType.LINK_ERRORS)).hasSize(1);
    }

    @Test
    void aPairTellsEachThingOnceAndTheStandbyGoesOnWhereTheMasterEnded() {
        Subnet master = site.start(site.first);
        Subnet standby = site.start(site.second);
        controls.cut(trunk.a());
        drain(master, new PortId(site.spine, 0));
        bench.sim.runFor(Duration.ofMinutes(2));
        for (Subnet either : List.of(master, standby)) {
            assertThat(events(either, EventType.LINK_DOWN)).hasSize(1);
            assertThat(events(either, EventType.CHANGE))
                    .extracting(Event::actor)
                    .containsExactly("ops");
            assertThat(either.history().missing()).isEqualTo(master.history().missing());
        }
        long last = master.events().last();

        site.kill(master);
        site.settle();
        controls.restore(trunk.a());
        site.settle();

        assertThat(events(standby, EventType.LINK_DOWN)).hasSize(1);
        assertThat(standby.events().followAfter(last).next(100))
                .extracting(Event::type)
                .containsSubsequence(EventType.MANAGER_STATE_CHANGED, EventType.LINK_UP);
        assertThat(standby.events().newestFirst().map(Event::sequence)).doesNotHaveDuplicates();
        assertThat(missingLinks(standby)).isEmpty();
    }

    @Test
    void aManagerThatHasHandedOverLeavesTheRecordingToItsSuccessorAtOnce() {
        Subnet former = site.start(site.second);
        Subnet master = site.start(site.first);

        controls.cut(trunk.a());
        site.settle();

        assertThat(former.history().recordsFabric()).isFalse();
        assertThat(events(master, EventType.LINK_DOWN)).hasSize(1);
        assertThat(events(master, EventType.LINK_UP)).isEmpty();
    }

    @Test
    void twoStandbysBesideAnotherMakeOfMasterDoNotContradictEachOther() {
        bench.awaitUp(bench.startForeign(site.member, TestSettings.ofPriority(9), SubnetStores.none()));
        Subnet one = site.start(site.first);
        bench.sim.runFor(Duration.ofSeconds(20));
        Subnet other = site.start(site.second);

        controls.cut(trunk.a());
        bench.sim.runFor(Duration.ofMinutes(3));

        for (Subnet either : List.of(one, other)) {
            assertThat(missingLinks(either)).containsExactly(trunk);
            assertThat(events(either, EventType.LINK_DOWN)).hasSize(1);
            assertThat(events(either, EventType.LINK_UP)).isEmpty();
        }
    }

    @Test
    void aHandoverFailsNoSweep() {
        Subnet lower = bench.awaitUp(bench.start(site.second, TestSettings.ofPriority(1), SubnetStores.none()));
        Subnet higher = bench.start(site.first, TestSettings.ofPriority(5), SubnetStores.none());
        // The master hands over while the newcomer, which has just stood by, has yet to read the tables.
        higher.events().watch(() -> {
            if (higher.state() == ManagerState.STANDBY && lower.state() == ManagerState.MASTER) {
                lower.requestSweep(SweepKind.LIGHT, "a test");
                lower.step();
            }
        });
        bench.awaitUp(higher);

        assertThat(List.of(lower.state(), higher.state())).containsExactly(ManagerState.STANDBY, ManagerState.MASTER);
        assertThat(Stream.of(lower, higher).flatMap(subnet -> subnet.sweeps().newestFirst().stream()))
                .map(Sweep::report)
                .anyMatch(sweep -> sweep.failure().equals("the manager's state has changed"))
                .noneMatch(sweep -> sweep.state() == SweepReport.State.FAILED);
    }

    @Test
    void whatHappensWithoutTheDatabaseIsShownAtOnceAndStoredLater() {
        Subnet first = site.start(site.first);
        controls.powerOff(site.member.node());
        site.settle();
        site.database.away = true;
        Subnet second = restart(first);
        controls.cut(trunk.a());
        site.settle();
        assertThat(second.history().isComplete()).isFalse();
        assertThat(missingLinks(second)).containsExactly(trunk);
        assertThatThrownBy(() -> second.history().forget(second.history().missing(), "ops"))
                .isInstanceOf(StoreException.class);

        site.database.away = false;
        site.settle();

        Subnet third = restart(second);
        assertThat(missingLinks(third))
                .containsExactlyInAnyOrder(trunk, new Link(site.member, whole.peerOf(site.member)));
        assertThat(events(third, EventType.LINK_DOWN)).hasSize(2);
        assertThat(events(third, EventType.STORE_FAILED)).isNotEmpty();
    }

    @Test
    void aDatabaseThatWasReplacedGetsTheWholeHistoryOnceItIsAccepted() {
        Subnet master = site.start(site.first);
        controls.cut(trunk.a());
        site.settle();

        site.database.replaceBy(SubnetStores.none());
        site.settle();
        if (master.policyStatus().awaitsConfirmation()) {
            master.policyStatus().confirmTakeover("ops");
            site.settle();
        }

        Subnet next = restart(master);
        assertThat(missingLinks(next)).containsExactly(trunk);
        assertThat(events(next, EventType.LINK_DOWN)).hasSize(1);
    }

    @Test
    void whatGoesDownUnderADrainIsNoWarningUntilTheDrainEnds() {
        Subnet master = site.start(site.first);
        PortId spine = new PortId(site.spine, 0);
        drain(master, spine);
        site.settle();
        long before = master.events().last();

        controls.powerOff(site.spine);
        site.settle();

        assertThat(events(master, EventType.LINK_DOWN)).hasSize(4);
        assertThat(master.events().after(before, 100))
                .allMatch(event -> event.severity().compareTo(Severity.INFO) <= 0);
        assertThat(master.history().missing().nodes())
                .extracting(MissingNode::state)
                .containsExactly(State.DRAINED);
        master.drains().remove(spine, master.snapshot().topology(), ChangeOptions.APPLY);
        assertThat(master.history().missing().links())
                .extracting(MissingLink::state)
                .hasSize(4)
                .containsOnly(State.LOST);
    }

    @Test
    void aForgottenSwitchStaysForgottenOnBothManagersAndItsHostsStayListed() {
        Subnet master = site.start(site.first);
        Subnet standby = site.start(site.second);
        controls.powerOff(farLeaf);
        site.settle();
        assertThat(standby.history().missing().nodes()).hasSize(3);

        master.history().forget(master.history().missing().only(Set.of(farLeaf), Set.of()), "ops");
        site.kill(master);
        site.settle();

        for (Subnet subnet : List.of(standby, site.start(site.first))) {
            assertThat(subnet.history().missing().nodes())
                    .hasSize(2)
                    .noneMatch(missing -> missing.node().isSwitch());
            assertThat(missingLinks(subnet)).isEmpty();
        }
        site.settle();
        assertThat(events(standby, EventType.CHANGE))
                .singleElement()
                .extracting(Event::message)
                .asString()
                .startsWith("forgot 1 missing node and 4 links: leaf");
    }

    @Test
    void aCableInAnotherPortReplacesTheOldLink() {
        Topology spare = whole.without(Set.of(), Set.of(site.member.node()));
        Bench other = new Bench(spare);
        Subnet master = other.bringUp();

        other.sim.controls().move(whole.peerOf(site.bystander), whole.peerOf(site.member));
        other.sim.runFor(Duration.ofSeconds(3));

        assertThat(master.history().missing().links())
                .extracting(MissingLink::state)
                .containsExactly(State.REPLACED);
    }

    @Test
    void theLossOfTheManagersOwnLinkMakesNothingMissing() {
        Subnet master = site.start(site.first);

        controls.cut(site.first);
        site.settle();

        assertThat(master.history().missing().nodes()).isEmpty();
    }

    @Test
    void anotherFabricOnTheSameDatabaseMissesNothing() {
        site.kill(site.start(site.first));
        Bench other = new Bench("torus:3x3:1");

        Subnet master = other.awaitUp(
                other.start(other.sim.defaultPort(), SubnetSettings.DEFAULT, site.database.storesOf(site.first)));
        other.sim.runFor(Duration.ofSeconds(5));

        assertThat(master.history().missing()).isEqualTo(new Missing(List.of(), List.of()));
        assertThat(site.database.contents().history().nodes(false))
                .hasSameSizeAs(other.sim.topology().nodes());
    }

    @Test
    void theSweepsOfJobsDoNotAnnounceTheSubnetAgain() {
        Subnet master = site.start(site.first);
        List<PortId> hosts = bench.hosts();
        for (int to = 4; to < 8; to++) {
            Traffic flow = new FlowList(List.of(new FlowList.Flow(
                    site.guid(hosts.get(to % 2)), site.guid(hosts.get(to < 6 ? 4 + to % 2 * 2 : 5 + to % 2 * 2)), 1)));
            master.jobs().add(SampleJobs.of("j" + to, flow, Instant.MAX), ChangeOptions.APPLY);
            site.settle();
        }

        assertThat(master.events().newestFirst()).anyMatch(event -> event.retention() == Retention.JOB_SWEEPS);
        assertThat(events(master, EventType.SUBNET_UP)).hasSize(1);
    }
}
