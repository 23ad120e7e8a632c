package dev.heddle.manager.subnet;

import static dev.heddle.policy.audit.ChangeOptions.APPLY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.format.generate.TestFabric;
import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.ib.mad.LftBlock;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.Method;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.ib.port.Role;
import dev.heddle.ib.sa.PathRecord;
import dev.heddle.manager.election.ManagerState;
import dev.heddle.manager.event.EventType;
import dev.heddle.manager.snapshot.Snapshot;
import dev.heddle.manager.sweep.Computation;
import dev.heddle.model.forwarding.LinearTable;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.PortId;
import dev.heddle.plan.Planners;
import dev.heddle.plan.Refusal;
import dev.heddle.plan.RoutePlan;
import dev.heddle.plan.RoutingPolicy;
import dev.heddle.plan.UnroutableException;
import dev.heddle.policy.drain.Drain;
import dev.heddle.policy.partition.PartitionFile;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WarmTakeoverTest extends WarmPair {
    @Test
    void aHostGetsItsPathBeforeAnyTableIsReadAndNoVerdictIsGivenUntilAllAre() {
        startPair();
        Map<Guid, LinearTable> tables = Bench.lfts(master);
        List<Snapshot> published = new ArrayList<>();
        standby.onSnapshot(snapshot -> {
            published.add(snapshot);
            assertThat(snapshot.assessment().verdict() != null)
                    .isEqualTo(
                            lftGets() == blocks(tables) && snapshot.assessment().up());
        });

        AskingHost host = failOver(null);

        assertThat(firstPath(host).tableGets()).isZero();
        awaitTakeover(host);
        assertThat(published.get(0).assessment().hasUnconfirmedTables()).isTrue();
        assertThat(standby.snapshot().assessment().hasUnconfirmedTables()).isFalse();
        assertThat(standby.snapshot().assessment().verdict().isSound()).isTrue();
        assertThat(Bench.messages(standby, EventType.TABLES_UNCONFIRMED)).hasSize(1);
        assertThat(Bench.messages(standby, EventType.SWEEP_FAILED)).isEmpty();
        assertThat(Bench.lfts(standby)).isEqualTo(tables);
        assertThat(host.refusals).isZero();
        assertThat(host.paths.stream().distinct()).hasSize(1);
    }

    @Test
    void aStandbyTakesSelfForTheMastersPort() {
        startPair(() -> master.partitions()
                .replaceAll(PartitionFile.parse("text", "T=0x44 : SELF=full;").partitions(), APPLY));

        assertThat(standby.partitions().policy()).isEqualTo(master.partitions().policy());
        assertThat(standby.policyStatus()
                        .partitionReport(
                                standby.snapshot(), standby.partitions().policy())
                        .pendingRemovalCount())
                .isZero();
    }

    @Test
    void tablesStayUnconfirmedWhileNoPlanPasses() {
        planning = new Computation() {
            @Override
            public <T> T run(Supplier<T> work) {
                throw new UnroutableException(List.of(new Refusal("updn", "a defect", null)));
            }
        };
        startPair();

        bench.kill(master);
        bench.await(standby, () -> !standby.snapshot().assessment().refusals().isEmpty());

        assertThat(standby.snapshot().assessment().hasUnconfirmedTables()).isTrue();
    }

    @Test
    void aCableCutInTheGapIsRepairedFromTheStandbysPlanBeforeAllTablesAreRead() {
        bench = slowFabric("fattree3:8");
        startPair();
        int blocks = blocks(Bench.lfts(master));
        AtomicInteger readBeforeLastWrite = new AtomicInteger(-1);
        bench.sim.onSet(set -> {
            if (set.attributeId() == LftBlock.TYPE.id()) {
                readBeforeLastWrite.set(lftGets());
            }
        });

        bench.kill(master);
        bench.sim.controls().cut(bench.trunks().get(20).a());
        bench.awaitUp(standby);

        bench.assertWorks(standby);
        assertThat(readBeforeLastWrite.get()).isBetween(1, blocks - 1);
        assertThat(standby.snapshot().plan().orElseThrow().routes().origin()).isEqualTo(RoutePlan.Origin.REPAIRED);
    }

    @Test
    void routesThatTheMasterChangedAfterTheSurveyAreFoundAndKept() {
        startPair();
        Link cable = bench.trunks().get(20);
        master.drains().add(Drain.unnamed(cable.a(), false), master.snapshot().topology(), host(0), APPLY);
        bench.settle();
        Map<Guid, LinearTable> tables = Bench.lfts(master);
        assertThat(Bench.lfts(standby)).isNotEqualTo(tables);

        bench.kill(master);
        bench.awaitUp(standby);

        bench.assertWorks(standby);
        assertThat(Bench.lfts(standby)).isEqualTo(tables);
        assertThat(port.smps(Method.SET, LftBlock.TYPE)).isEmpty();
    }

    /** The bench watches every Set for a loop. A ring's repairs turn routes round, so a wrong order of writes makes one. */
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 5, 8})
    void aMasterThatDiesHalfWayThroughAChangeLeavesNoLoopToItsSuccessor(int blocksWritten) {
        bench = slowFabric("torus:4x4:1");
        first = Bench.routed(first, RoutingPolicy.DEFAULT.withMaxVls(1));
        second = Bench.routed(second, RoutingPolicy.DEFAULT.withMaxVls(1));
        startPair();
        AtomicInteger written = new AtomicInteger();
        bench.sim.onSet(set -> {
            if (set.attributeId() == LftBlock.TYPE.id() && written.incrementAndGet() == blocksWritten) {
                bench.sim.schedule(Duration.ZERO, () -> bench.kill(master));
            }
        });
        List<Link> cables = bench.trunks();
        List.of(3, 11, 17)
                .forEach(cable -> bench.sim.controls().cut(cables.get(cable).a()));
        bench.await(standby, () -> written.get() >= blocksWritten);
        bench.sim.controls().cut(cables.get(24).a());

        bench.awaitUp(standby);
        bench.settle();

        assertThat(bench.loops()).isEmpty();
        assertThat(standby.snapshot().assessment().verdict().isSound()).isTrue();
        Bench.lfts(standby)
                .forEach((sw, table) -> standby.snapshot()
                        .lids()
                        .ranges()
                        .values()
                        .forEach(lids -> assertThat(bench.sim.route(sw, lids.base()))
                                .isEqualTo(table.port(lids.base().value()))));
    }

    @Test
    void theStandbysLimitedPortBecomesAFullMemberSoThatTenantsReachItsSa() {
        startPair(() -> tenant(asker(), target()));

        AskingHost host = failOver(TENANT);

        assertThat(firstPath(host).tableGets()).isZero();
        awaitTakeover(host);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aKeyThatWasRevokedAfterTheSurveyGivesNoPath(boolean databaseAway) {
        startPair(() -> tenant(asker(), target()));
        tenant(asker());
        bench.settle();
        database.away = databaseAway;

        AskingHost host = failOver(TENANT);
        awaitTakeover(host);

        assertThat(host.paths).isEmpty();
    }

    @Test
    void withoutTheDatabaseKeysAreReadBeforeAPathIsGiven() {
        startPair(() -> tenant(asker(), target()));
        database.away = true;

        AskingHost host = failOver(TENANT);

        assertThat(firstPath(host).keyGets()).isGreaterThan(bench.hosts().size());
        awaitTakeover(host);
    }

    @Test
    void hostsThatHaveSwappedCablesSinceTheSurveyKeepTheirLids() {
        bench = new Bench(new TestFabric()
                .switchPorts(12)
                .switches("a", "b")
                .hosts("a", 8)
                .hosts("b", 4)
                .link("a", "b")
                .build());
        startPair();
        PortId one = host(3);
        PortId other = host(9);
        List<Lid> lids = List.of(lid(one), lid(other));
        PortId place = bench.sim.topology().peerOf(one);
        PortId otherPlace = bench.sim.topology().peerOf(other);
        PortId spare = new PortId(place.node(), 12);
        bench.sim.controls().move(place, spare);
        bench.sim.controls().move(otherPlace, place);
        bench.sim.controls().move(spare, otherPlace);
        bench.sim.runFor(Duration.ofSeconds(2));
        assertThat(master.snapshot().topology().peerOf(one))
                .isEqualTo(otherPlace)
                .isNotEqualTo(place);
        bench.sim.onSet(set -> assertThat(List.of(lid(one), lid(other))).isEqualTo(lids));

        bench.kill(master);
        bench.awaitUp(standby);

        bench.assertWorks(standby);
    }

    @Test
    void aManagerThatStartedAfterTheSurveyTakesPartInTheElection() {
        startPair();
        Subnet newcomer = bench.start(host(9), TestSettings.ofPriority(3), database.storesOf(host(9)));
        bench.sim.runFor(Duration.ofSeconds(3));

        bench.kill(master);
        bench.awaitUp(newcomer);

        assertThat(standby.state()).isNotEqualTo(ManagerState.MASTER);
        assertThat(port.smps(Method.SET)).isEmpty();
    }

    @Test
    void aHandoverIsServedFromTheSurveyToo() {
        startPair();
        port.sent.clear();
        var unused = standby.reconfigure(TestSettings.ofPriority(9), "a test");
        bench.await(standby, () -> master.state() == ManagerState.STANDBY);

        assertThat(Bench.messages(bench.awaitUp(standby), EventType.TABLES_UNCONFIRMED))
                .hasSize(1);
        List<Mad> sent = port.sent.stream().map(QuirkyPort.Sent::mad).toList();
        assertThat(sent.stream().takeWhile(mad -> !mad.carries(LftBlock.TYPE)))
                .anyMatch(mad -> mad.carries(PortInfo.TYPE) && mad.method() == Method.SET);
        bench.assertWorks(standby);
    }

    @ParameterizedTest
    @ValueSource(strings = {"auto", "lash"})
    void aRestartGivesThePathsOfBeforeWhileItReadsTheTables(String engine) {
        bench = slowFabric(engine.equals("lash") ? "torus:5x5:1" : "fattree2:8");
        SubnetSettings settings = Bench.routed(SubnetSettings.DEFAULT, Planners.policy(engine));
        master = bench.awaitUp(bench.start(host(0), settings, database.storesOf(host(0))));
        bench.sim.runFor(Duration.ofSeconds(1));
        PortId to = bench.hosts().stream()
                .max(Comparator.comparingInt(other -> master.snapshot()
                        .tracer()
                        .summarize(lid(asker()).value(), lid(other).value())
                        .serviceLevel()))
                .orElseThrow();
        bench.kill(master);
        port = new QuirkyPort(bench.sim.open(host(0), Role.MANAGER));
        port.loses = mad -> mad.isDirected() && mad.carries(LftBlock.TYPE);
        standby = bench.start(host(0), role -> port, settings, database.storesOf(host(0)), Computation.DIRECT);
        AskingHost host = new AskingHost(bench.sim, asker(), to, null);
        host.onPath = () -> port.loses = mad -> false;

        firstPath(host);
        bench.awaitUp(standby);
        int early = host.paths.size();
        bench.await(standby, () -> host.paths.size() > early);

        assertThat(host.paths.stream().distinct())
                .singleElement()
                .matches(path -> (path.get(PathRecord.SL) > 0) == engine.equals("lash"));
    }
}
