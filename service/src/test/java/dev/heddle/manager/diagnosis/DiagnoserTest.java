package dev.heddle.manager.diagnosis;

import static dev.heddle.manager.diagnosis.DiagnosisBench.ask;
import static dev.heddle.manager.diagnosis.DiagnosisBench.on;
import static dev.heddle.manager.diagnosis.DiagnosisBench.serious;
import static dev.heddle.model.traffic.Collective.Pattern.ALL_TO_ALL;
import static dev.heddle.model.traffic.Collective.Pattern.RING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.heddle.format.generate.TestFabric;
import dev.heddle.ib.LinkSpeed;
import dev.heddle.ib.LinkWidth;
import dev.heddle.ib.perf.PortCounter;
import dev.heddle.manager.diagnosis.Diagnosis.Exposure;
import dev.heddle.manager.diagnosis.Diagnosis.Impact;
import dev.heddle.manager.diagnosis.Diagnosis.Outcome;
import dev.heddle.manager.diagnosis.Diagnosis.Severity;
import dev.heddle.manager.diagnosis.Fault.Kind;
import dev.heddle.manager.event.Event;
import dev.heddle.manager.event.EventType;
import dev.heddle.manager.state.SubnetStores;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.PortId;
import dev.heddle.policy.acknowledgement.Acknowledgement;
import dev.heddle.policy.drain.Drain;
import dev.heddle.policy.partition.PartitionFile;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DiagnoserTest {
    private final DiagnosisBench site = new DiagnosisBench();

    @Test
    void afterARestartBothLinksAreNamedWithTheirBeginningsAndJobs() {
        site.startJob("train", RING, 4, 8, 5, 9);
        site.startJob("elsewhere", RING, 20, 24);
        Link slow = site.uplinkFrom(4, 8);
        Instant slowSince = site.now();
        site.degrade(slow);
        site.pass(Duration.ofMinutes(1));
        Link erring = site.uplinkFrom(8, 5);
        Instant erringSince = site.now();
        site.countErrors(erring, 5_000);
        site.countErrors(site.uplinkFrom(20, 24), 5_000);
        site.restart();

        for (Diagnosis diagnosis : List.of(site.ofJob("train"), site.ofHosts(4, 5, 8, 9))) {
            assertThat(diagnosis.outcome()).isEqualTo(Outcome.IMPAIRED);
            assertThat(diagnosis.findings().subList(0, 2))
                    .containsExactlyInAnyOrder(on(erring, diagnosis), on(slow, diagnosis));
            assertThat(diagnosis.findings()).allMatch(found -> found.jobs().equals(List.of("train")));
            assertThat(on(slow, diagnosis).fault().start()).isBetween(slowSince, slowSince.plusSeconds(2));
            assertThat(on(erring, diagnosis).fault().start()).isBetween(erringSince, erringSince.plusSeconds(20));
            assertThat(diagnosis.summary())
                    .contains(site.built.labels().of(slow), site.built.labels().of(erring), "job train");
            assertThat(diagnosis.changes()).extracting(Event::type).contains(EventType.LINK_RATE_CHANGED);
            assertThat(diagnosis.changes()).noneMatch(change -> change.message().contains("elsewhere"));
            assertThat(diagnosis.unknowns()).isEmpty();
        }
    }

    @Test
    void aRateThatMostLinksAlwaysHadDoesNotBuryTheOneThatFailed() {
        site.bench.kill(site.master);
        site.database.replaceBy(SubnetStores.none());
        site.bench.trunks().forEach(link -> site.bench.sim.controls().degrade(link.a(), LinkWidth.X4, LinkSpeed.QDR));
        site.master = site.bench.awaitUp(site.start(0, 5));
        site.settle();
        assertThat(site.ofHosts().outcome()).isEqualTo(Outcome.HEALTHY);

        Link slow = site.uplinkFrom(4, 8);
        site.bench.sim.controls().degrade(slow.a(), LinkWidth.X1, LinkSpeed.QDR);
        site.settle();

        assertThat(site.ofHosts(4, 8).findings())
                .extracting(found -> found.fault().subject(), found -> found.severity() == Severity.INFO)
                .containsExactly(tuple(site.built.labels().of(slow), false), tuple("31 links", true));
    }

    @Test
    void aBusyFabricWithAStrayErrorIsHealthy() {
        site.bench.sim.traffic().startWorkload();
        site.countErrors(site.uplinkFrom(4, 8), 1);

        assertThat(site.ofHosts().outcome()).isEqualTo(Outcome.HEALTHY);
        assertThat(on(site.uplinkFrom(4, 8), site.ofHosts(4, 8)).severity()).isEqualTo(Severity.INFO);
    }

    @Test
    void whatCannotTouchTheHostsIsLeftOut() {
        site.degrade(site.uplinks(20).get(0));
        site.cut(site.uplinks(24));
        site.cut(List.of(site.linkOf(6)));
        site.countErrors(site.linkOf(7), 900);
        site.degrade(site.uplinks(4).get(0));

        assertThat(site.ofHosts(8, 9, 12).findings()).isEmpty();
        assertThat(site.ofHosts(4, 5).findings()).isEmpty();
        assertThat(site.ofHosts(4, 5).changes()).noneMatch(change -> change.type() == EventType.LINK_DOWN);
        assertThat(site.ofHosts().findingCount()).isEqualTo(5);
    }

    @Test
    void aLinkThatRoutesHaveLeftIsStillFoundWithoutAJob() {
        Link lost = site.uplinkFrom(4, 8);
        site.cut(List.of(lost));

        assertThat(site.ofHosts(4, 8).findings())
                .singleElement()
                .returns(Kind.MISSING_LINK, found -> found.fault().kind())
                .returns(Exposure.POSSIBLE, Impact::exposure)
                .returns(Severity.WARNING, Impact::severity);
        assertThat(site.ofHosts(4, 8).changes()).anyMatch(change -> change.sweep() != null);
        assertThat(on(lost, site.ofHosts(4)).severity()).isEqualTo(Severity.WARNING);
        assertThat(on(lost, site.ofHosts(8)).severity()).isEqualTo(Severity.INFO);
    }

    @Test
    void aLostLeafIsOneFindingAlsoAfterItsReturn() {
        site.startJob("train", RING, 4, 8);
        Instant since = site.now();
        site.cut(site.uplinks(8));

        for (Diagnosis diagnosis : List.of(site.ofHosts(), site.ofJob("train"), site.ofHosts(4, 8))) {
            assertThat(diagnosis.findings()).singleElement().satisfies(found -> {
                assertThat(found.fault().kind()).isEqualTo(Kind.MISSING_SWITCH);
                assertThat(found.fault().subject()).isEqualTo("leaf2");
                assertThat(found.fault().links()).hasSize(8);
                assertThat(found.fault().start()).isBetween(since, site.now());
                assertThat(found.jobs()).containsExactly("train");
            });
        }
        assertThat(site.ofJob("train").findings().get(0))
                .returns("node00008", Impact::hosts)
                .returns("node[00009-00011]", Impact::otherHosts);
        assertThat(site.ofJob("train").changes())
                .filteredOn(change -> change.type() == EventType.LINK_DOWN || change.type() == EventType.NODE_REMOVED)
                .singleElement()
                .matches(change -> change.message().contains("leaf2"));

        site.restore(site.uplinks(8));
        assertThat(site.ofJob("train").outcome()).isEqualTo(Outcome.RECOVERED);
        assertThat(site.ofHosts().findings())
                .singleElement()
                .matches(found -> found.fault().kind() == Kind.MISSING_SWITCH
                        && found.fault().isOver());
        assertThat(ask(site.master, Question.about(List.of(), site.now(), null, site.now()))
                        .findings())
                .isEmpty();
    }

    @Test
    void theAggregationNodeOfALostSwitchIsNoFinding() {
        DiagnosisBench sharp = new DiagnosisBench(new TestFabric()
                .switches("near", "far")
                .link("near", "far")
                .host("sm mlx5_0", "near")
                .host("Mellanox Technologies Aggregation Node", "far")
                .build());
        sharp.cut(sharp.bench.trunks());

        assertThat(sharp.ofHosts().findings())
                .extracting(found -> found.fault().subject())
                .containsExactly("far");
    }

    @Test
    void hostsWithRailsRestartAsOneAndAreWarnedOfTheLinkBetweenTheRails() {
        DiagnosisBench rails = new DiagnosisBench(new TestFabric()
                .switches("s0", "s1")
                .link("s0", "s1")
                .host("sm mlx5_0", "s0")
                .host("a mlx5_0", "s0")
                .host("a mlx5_1", "s1")
                .host("b mlx5_0", "s0")
                .host("b mlx5_1", "s1")
                .build());
        rails.degrade(rails.bench.trunks().get(0));
        rails.cut(List.of(rails.linkOf(3), rails.linkOf(4)));
        rails.restore(List.of(rails.linkOf(3), rails.linkOf(4)));

        Diagnosis diagnosis = rails.ofHosts(1, 2, 3, 4);

        assertThat(diagnosis.outcome()).isEqualTo(Outcome.IMPAIRED);
        assertThat(diagnosis.findings())
                .extracting(found -> found.severity() + " " + found.fault().subject())
                .containsExactly("WARNING s0[1] - s1[1]", "WARNING b");
        assertThat(diagnosis.findings().get(0))
                .returns(Exposure.ROUTED, Impact::exposure)
                .returns("a,b", Impact::hosts);
    }

    @Test
    void racksThatNameTheirAdaptersDifferentlyDependOnTheLinkBetweenThem() {
        DiagnosisBench racks = new DiagnosisBench(new TestFabric()
                .switches("s0", "s1")
                .link("s0", "s1")
                .host("a mlx5_0", "s0")
                .host("a mlx5_1", "s0")
                .host("b mlx5_0", "s0")
                .host("b mlx5_1", "s0")
                .host("c HCA-1", "s1")
                .host("c HCA-2", "s1")
                .build());
        Link between = racks.bench.trunks().get(0);
        racks.countErrors(between, 5_000);

        Diagnosis diagnosis = racks.ofHosts(0, 1, 2, 3, 4, 5);

        assertThat(on(between, diagnosis))
                .returns(Severity.ERROR, Impact::severity)
                .returns(Exposure.ROUTED, Impact::exposure);
        assertThat(diagnosis.unknowns()).singleElement().asString().contains("HCA-1 with mlx5_0");
    }

    @Test
    void aLinkThatOnlyOtherRoutesBetweenAJobsHostsCrossIsNotCalledUnused() {
        site.startJob("train", RING, 4, 9, 14, 19);
        Link aside = IntStream.of(14, 19)
                .mapToObj(host -> site.uplinkFrom(4, host))
                .filter(link -> !link.equals(site.uplinkFrom(4, 9)))
                .findFirst()
                .orElseThrow();
        site.countErrors(aside, 5);

        assertThat(on(aside, site.ofJob("train")))
                .returns(Exposure.ROUTED, Impact::exposure)
                .matches(found -> found.detail().contains("none that is known to carry much"));
    }

    @Test
    void hostsThatJobsShareAreOneFindingWithTheCongestionOfTheirLinks() {
        site.startJob("a", ALL_TO_ALL, 4, 5, 6);
        site.startJob("b", ALL_TO_ALL, 4, 5, 7);
        assertThat(site.ofJob("b").findings()).singleElement().returns(Severity.INFO, Impact::severity);

        IntStream.of(4, 5, 7)
                .mapToObj(host -> site.port(host).port().peer())
                .forEach(port -> site.bench.sim.traffic().count(port, PortCounter.TRANSMIT_WAIT, 2_000_000_000L));
        site.pass(Duration.ofSeconds(20));

        List<Impact> findings = serious(site.ofJob("b"));
        assertThat(findings)
                .extracting(found -> found.fault().kind(), Impact::hosts)
                .containsExactlyInAnyOrder(tuple(Kind.SHARED, "node[00004-00005]"), tuple(Kind.CONGESTED, "node00007"));
        assertThat(findings)
                .filteredOn(found -> found.fault().kind() == Kind.SHARED)
                .allSatisfy(shared -> {
                    assertThat(shared.detail()).contains("jobs a, b run on the same hosts", "2 have been congested");
                    assertThat(shared.jobs()).containsExactly("b", "a");
                    assertThat(shared.advice()).doesNotContain("PCIe");
                });
    }

    @Test
    void aLinkFlapsOnlyWhileItIsListedAsUnhealthyAndThenRanksBelowWhatLasts() {
        Link link = site.uplinkFrom(4, 8);
        for (int i = 0; i < 3; i++) {
            site.cut(List.of(link));
            site.restore(List.of(link));
        }
        site.pass(Duration.ofMinutes(1));
        site.restart();
        Link lost = site.uplinks(8).get(0);
        site.cut(List.of(lost));
        assertThat(site.master.links().unhealthy(site.master.snapshot())).isEmpty();

        Diagnosis diagnosis = site.ofHosts();

        assertThat(diagnosis.findings()).containsExactly(on(lost, diagnosis), on(link, diagnosis));
        assertThat(on(link, diagnosis).fault().isOver()).isTrue();
        assertThat(diagnosis.summary()).contains("flapped from");
    }

    @Test
    void aHostThatWentBeforeItsLeafIsAFindingOfItsOwn() {
        site.cut(List.of(site.linkOf(9)));
        site.pass(Duration.ofMinutes(2));
        site.cut(site.uplinks(8));

        assertThat(site.ofHosts().findings())
                .extracting(found -> found.fault().kind())
                .containsExactly(Kind.MISSING_SWITCH, Kind.MISSING_HOST);
    }

    @Test
    void aLinkThatFlapsIsOneFinding() {
        Link link = site.uplinkFrom(4, 8);
        for (int i = 0; i < 3; i++) {
            site.cut(List.of(link));
            site.restore(List.of(link));
        }

        assertThat(site.ofHosts(4, 8).findings()).singleElement().satisfies(found -> {
            assertThat(found.fault().kind()).isEqualTo(Kind.FLAPPING);
            assertThat(found.fault().isOver()).isFalse();
            assertThat(found.detail()).contains("3 times", "held out of routing");
        });
    }

    @Test
    void aJobThatHasEndedIsJudgedByItsOwnTime() {
        site.startJob("night", RING, 4, 8);
        Link lost = site.uplinkFrom(4, 8);
        site.cut(List.of(lost));
        site.restore(List.of(lost));
        site.master.jobs().remove("night", site.audited());
        site.settle();
        site.degrade(site.linkOf(4));
        site.restart();

        Diagnosis diagnosis = site.ofJob("night");

        assertThat(diagnosis.hosts()).isEqualTo("node[00004,00008]");
        assertThat(diagnosis.findings())
                .singleElement()
                .returns(List.of(lost), found -> found.fault().links())
                .returns(Exposure.FORMERLY_ROUTED, Impact::exposure)
                .returns(Severity.ERROR, Impact::severity);
        assertThat(Question.aboutJob("never", List.of(), null, null, DiagnosisBench.evidence(site.master)))
                .isEmpty();
    }

    @Test
    void aSharedLinkNamesTheOtherJobItsHostsAndItsPartition() {
        site.master
                .partitions()
                .replaceAll(
                        PartitionFile.parse(
                                        "text",
                                        "Default=0x7fff : ALL=full; blue=0x44 : "
                                                + site.port(6).guid() + "=full;")
                                .partitions(),
                        site.audited());
        site.cut(site.uplinks(4).subList(1, 4));
        site.startJob("ours", RING, 4, 8);
        site.startJob("theirs", ALL_TO_ALL, 6, 12);

        Impact shared = on(site.uplinks(4).get(0), site.ofJob("ours"));

        assertThat(shared.fault().kind()).isEqualTo(Kind.SHARED);
        assertThat(shared.detail()).contains("2.0 times", "50%");
        assertThat(shared.jobs()).containsExactly("ours", "theirs");
        assertThat(shared.hosts()).isEqualTo("node[00004,00008]");
        assertThat(shared.otherHosts()).isEqualTo("node[00006,00012]");
        assertThat(shared.otherPartitions()).containsExactly("blue");
        assertThat(serious(site.ofJob("ours"))).hasSize(4).last().isEqualTo(shared);
    }

    @Test
    void congestionNamesTheBusyHostsBehindTheLinkAndTouchesOnlyThoseWhoCrossIt() {
        Link link = site.uplinkFrom(4, 8);
        site.bench.sim.traffic().load(site.linkOf(8).a(), 0.9);
        site.bench.sim.traffic().count(link.a(), PortCounter.TRANSMIT_WAIT, 2_000_000_000L);
        site.pass(Duration.ofSeconds(20));

        assertThat(on(link, site.ofHosts(4, 8))).returns(Severity.WARNING, Impact::severity);
        assertThat(on(link, site.ofHosts())).returns("node00008", Impact::otherHosts);
        assertThat(site.ofHosts(12, 16).findings()).isEmpty();
    }

    @Test
    void whatIsDrainedOrAcknowledgedDoesNotMakeTheFabricSickButIsToldToThoseWhoFeelIt() {
        Link slow = site.linkOf(4);
        site.degrade(slow);
        site.master
                .acknowledgements()
                .add(
                        new Acknowledgement(
                                Acknowledgement.Target.LINK,
                                "link",
                                List.of(slow.a(), slow.b()),
                                "ticket 7",
                                "ops",
                                site.now(),
                                site.now().plusSeconds(900),
                                0),
                        site.audited());
        drain(new PortId(site.uplinks(4).get(0).b().node(), 0), false);

        assertThat(site.ofHosts().outcome()).isEqualTo(Outcome.HEALTHY);
        assertThat(site.ofHosts(4, 8).findings())
                .extracting(found -> found.fault().kind() + " " + found.severity() + " "
                        + found.fault().handling().acknowledgement())
                .containsExactly("SLOW ERROR ticket 7", "DRAINED WARNING ");
        assertThat(site.ofHosts(4, 8).changes())
                .anyMatch(change -> change.actor().equals("ops"));
    }

    @Test
    void drainingASlowLinkLowersItsSeverityAndChangesTheAdvice() {
        site.startJob("train", RING, 4, 8);
        Link slow = site.uplinkFrom(4, 8);
        site.degrade(slow);
        assertThat(on(slow, site.ofJob("train")).severity()).isEqualTo(Severity.ERROR);
        drain(slow.a(), false);

        assertThat(serious(site.ofJob("train")))
                .singleElement()
                .returns(Severity.WARNING, Impact::severity)
                .matches(found -> found.advice().startsWith("It is drained"));
    }

    @Test
    void aForcedDrainThatCutsAHostOffIsTheWorst() {
        drain(site.linkOf(8).a(), true);

        assertThat(serious(site.ofHosts(4, 8)))
                .extracting(found -> found.fault().kind())
                .containsExactlyInAnyOrder(Kind.NO_ROUTE, Kind.DRAINED);
    }

    @Test
    void aStandbyAnswersFromWhatTheMasterStored() {
        Subnet standby = site.start(16, 1);
        site.startJob("train", RING, 4, 8);
        Link slow = site.uplinkFrom(4, 8);
        site.degrade(slow);
        site.pass(Duration.ofSeconds(30));

        Diagnosis diagnosis = ask(standby, Question.about(site.nodes(4, 8), null, null, site.now()));

        assertThat(on(slow, diagnosis).fault().start())
                .isEqualTo(on(slow, site.ofHosts(4, 8)).fault().start());
        assertThat(on(slow, diagnosis).jobs()).containsExactly("train");
        assertThat(diagnosis.unknowns()).anyMatch(unknown -> unknown.contains("not master"));
    }

    @Test
    void withoutTheDatabaseItTellsWhatItSeesAndWhatItDoesNotKnow() {
        Link slow = site.uplinks(4).get(0);
        site.degrade(slow);
        site.database.away = true;
        site.bench.kill(site.master);
        site.master = site.start(0, 5);
        site.pass(Duration.ofSeconds(40));

        Diagnosis diagnosis = site.ofHosts(4, 8);

        assertThat(on(slow, diagnosis).fault()).returns(Kind.SLOW, Fault::kind).returns(null, Fault::start);
        assertThat(diagnosis.unknowns()).anyMatch(unknown -> unknown.contains("stored history has not been read"));
    }

    @Test
    void onlyTheWorstAreKeptButAllAreCounted() {
        site.bench.trunks().forEach(link -> site.bench.sim.traffic().count(link.a(), PortCounter.SYMBOL_ERRORS, 20));
        site.countErrors(site.linkOf(9), 700);

        Diagnosis diagnosis = site.ofHosts();

        assertThat(diagnosis.findingCount()).isEqualTo(33);
        assertThat(diagnosis.findings()).hasSize(20).first().isEqualTo(on(site.linkOf(9), diagnosis));
    }

    @Test
    void aSlowLinkIsNotBuriedUnderLinksWithSomeErrors() {
        Link slow = site.linkOf(9);
        site.degrade(slow);
        IntStream.range(10, 32)
                .forEach(host ->
                        site.bench.sim.traffic().count(site.linkOf(host).a(), PortCounter.SYMBOL_ERRORS, 10L * host));
        site.pass(Duration.ofSeconds(20));

        Diagnosis diagnosis = site.ofHosts(IntStream.range(8, 32).toArray());

        assertThat(diagnosis.findingCount()).isEqualTo(23);
        assertThat(diagnosis.findings().get(0)).isEqualTo(on(slow, diagnosis));
    }

    private void drain(PortId place, boolean forced) {
        site.master
                .drains()
                .add(
                        new Drain(place, forced, "new firmware", "ops", site.now(), 0),
                        site.master.snapshot().topology(),
                        site.port(0).id(),
                        site.audited());
        site.settle();
    }
}
