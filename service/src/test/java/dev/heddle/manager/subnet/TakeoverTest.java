package dev.heddle.manager.subnet;

import static dev.heddle.manager.subnet.Bench.withQos;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.format.generate.FabricSpec;
import dev.heddle.ib.Gid;
import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.ib.mad.LftBlock;
import dev.heddle.ib.mad.Method;
import dev.heddle.ib.mad.PKeyBlock;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.ib.mad.SlToVlTable;
import dev.heddle.ib.mad.Smp;
import dev.heddle.manager.event.EventType;
import dev.heddle.manager.sa.RecordKind;
import dev.heddle.manager.snapshot.KeptSetting;
import dev.heddle.manager.state.SubnetStores;
import dev.heddle.manager.sweep.Computation;
import dev.heddle.manager.sweep.schedule.SweepKind;
import dev.heddle.model.forwarding.LinearTable;
import dev.heddle.model.lid.LidMap;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.PortId;
import dev.heddle.plan.Planners;
import dev.heddle.plan.RoutePlan;
import dev.heddle.plan.routing.repair.RouteNotes;
import dev.heddle.policy.groups.Group;
import dev.heddle.sim.Audit;
import dev.heddle.sim.SimSettings;
import dev.heddle.verify.Verdict;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TakeoverTest {
    private static final long OTHER_PREFIX = 0xFE80_0000_0000_0007L;

    private final Bench bench = new Bench("torus:5x4:1");
    private final SubnetStores stores = SubnetStores.none();

    @ParameterizedTest
    @ValueSource(strings = {"auto", "updn", "lash", "dfsssp", "torus-2QoS"})
    void aRestartAfterARepairChangesNoLidAndNoEntry(String engine) {
        SubnetSettings settings = Bench.routed(SubnetSettings.DEFAULT, Planners.policy(engine));
        Subnet first = start(settings, stores);
        bench.sim.controls().cut(bench.trunks().get(7).a());
        bench.settle();
        Map<Guid, LinearTable> tables = Bench.lfts(first);
        LidMap lids = first.snapshot().lids();
        RouteNotes notes = RouteNotes.of(first.snapshot().plan().orElseThrow().routing());
        bench.kill(first);

        Subnet second = start(settings, stores);

        RouteNotes kept = RouteNotes.of(second.snapshot().plan().orElseThrow().routing());
        assertThat(kept.engine()).isEqualTo(notes.engine());
        assertThat(kept.serviceLevels()).isEqualTo(notes.serviceLevels());
        assertThat(second.snapshot().lids()).isEqualTo(lids);
        assertThat(Bench.lfts(second)).isEqualTo(tables);
        assertThat(second.snapshot().assessment().kept()).isEmpty();
        assertThat(second.snapshot().assessment().verdict().isSound()).isTrue();
    }

    @Test
    void aSwitchAtInitThatRestartsWhileTheNewMasterPlansGetsAllItsTables() {
        Bench bench = new Bench(
                FabricSpec.parse("fattree2:4").topology(),
                SimSettings.simulated(1).withTraining(Duration.ZERO));
        bench.kill(bench.bringUp());
        List<PortId> hosts = bench.hosts();
        Node leaf = bench.sim
                .topology()
                .node(bench.sim.topology().peerOf(hosts.get(hosts.size() - 1)).node())
                .orElseThrow();
        bench.sim.topology().links().stream()
                .filter(link ->
                        link.a().node().equals(leaf.guid()) || link.b().node().equals(leaf.guid()))
                .forEach(link -> {
                    bench.sim.controls().cut(link.a());
                    bench.sim.controls().restore(link.a());
                });
        AtomicBoolean restarted = new AtomicBoolean();
        Computation planning = new Computation() {
            @Override
            public <T> T run(Supplier<T> work) {
                if (restarted.compareAndSet(false, true)) {
                    bench.sim.controls().reboot(leaf.guid());
                }
                return work.get();
            }
        };

        Subnet next = bench.awaitUp(bench.start(
                hosts.get(1),
                role -> bench.sim.open(hosts.get(1), role),
                SubnetSettings.DEFAULT,
                SubnetStores.none(),
                planning));
        bench.settle();

        bench.assertWorks(next);
    }

    @Test
    void lidsComeBackFromTheStoreAfterAPowerCut() {
        PortId latecomer = bench.hosts().get(1);
        bench.sim.controls().powerOff(latecomer.node());
        Subnet first = start(SubnetSettings.DEFAULT, stores);
        bench.sim.controls().powerOn(latecomer.node());
        bench.settle();
        LidMap lids = first.snapshot().lids();
        bench.kill(first);
        bench.sim.topology().nodes().forEach(node -> bench.sim.controls().reboot(node.guid()));
        bench.settle();

        Subnet second = start(SubnetSettings.DEFAULT, stores);

        bench.assertWorks(second);
        assertThat(second.snapshot().lids()).isEqualTo(lids);
        assertThat(bench.sim.portInfo(latecomer).lid()).isEqualTo(lids.top());
    }

    /** Half of the mixed adapters start with the limited default key. */
    @Test
    void hostsThatRestartBeforeTheirKeysAreReadDoNotSeemLimitedByAnotherManager() {
        Bench mixed = new Bench(
                FabricSpec.parse("fattree2:6").topology(),
                SimSettings.simulated(1).withMixedHardware().withTraining(Duration.ZERO));
        mixed.kill(mixed.bringUp(mixed.quirkyPort()));
        QuirkyPort port = mixed.quirkyPort();
        List<PortId> restarting = new ArrayList<>(mixed.hosts());
        restarting.remove(mixed.sim.defaultPort());
        port.loses = mad -> {
            if (mad.isDirected() && mad.attributeId() == PKeyBlock.TYPE.id()) {
                restarting.forEach(host -> mixed.sim.controls().reboot(host.node()));
                restarting.clear();
            }
            return false;
        };

        Subnet second = mixed.bringUp(port);

        assertThat(restarting).isEmpty();
        assertThat(second.snapshot().assessment().kept()).isEmpty();
        mixed.assertWorks(second);
    }

    @Test
    void multicastFlowsThroughARestartAndHostsJoinAgain() {
        bench.sim.hosts().start();
        Subnet first = start(SubnetSettings.DEFAULT, stores);
        Gid group = Gid.parse("ff12:401b:ffff::77");
        PortId sender = bench.hosts().get(3);
        PortId receiver = bench.hosts().get(17);
        List.of(sender, receiver).forEach(host -> bench.sim.hosts().join(host, group, false));
        bench.sim.runFor(Duration.ofSeconds(5));
        Lid mlid = first.membership().groups().find(group).orElseThrow().mlid();
        Guid receiverGuid = bench.sim.topology().port(receiver).orElseThrow().guid();
        bench.kill(first);

        List<Integer> copies = new ArrayList<>();
        Runnable unhook = bench.sim.onSet(
                set -> copies.add(Audit.of(bench.sim).flood(sender, mlid).getOrDefault(receiverGuid, 0)));
        Subnet second = start(SubnetSettings.DEFAULT, stores);
        bench.sim.runFor(Duration.ofSeconds(10));
        unhook.run();

        assertThat(copies).containsOnly(1);
        assertThat(second.membership().groups().find(group).orElseThrow().members())
                .hasSize(2);
        bench.sim.runFor(Duration.ofSeconds(30));
        assertThat(Audit.of(bench.sim).withGroups(Audit.joinedGroups(bench.sim)).defects())
                .isEmpty();
        assertThat(second.snapshot().plan().orElseThrow().multicast().trees())
                .extracting(tree -> tree.forwarding().mlid())
                .isSubsetOf(second.membership().groups().all().stream()
                        .map(Group::mlid)
                        .toList());
    }

    @Test
    void soundForeignRoutesStayUntilAReroute() {
        Subnet foreign = start(Bench.routed(SubnetSettings.DEFAULT, Planners.policy("updn")), SubnetStores.none());
        Map<Guid, LinearTable> tables = Bench.lfts(foreign);
        bench.kill(foreign);

        Subnet subnet = start(
                Bench.routed(SubnetSettings.DEFAULT, Planners.policy("nue").withMaxVls(1)), stores);
        assertThat(Bench.lfts(subnet)).isEqualTo(tables);
        assertThat(subnet.snapshot().plan().orElseThrow().routes().origin()).isEqualTo(RoutePlan.Origin.ADOPTED);

        assertThat(bench.sweep(subnet, SweepKind.REROUTE).changes().lftEntries())
                .isPositive();
        bench.assertWorks(subnet);
    }

    @Test
    void anObserverFindsACreditLoopAndATakeoverRemovesIt() {
        Subnet foreign = start(
                Bench.routed(SubnetSettings.DEFAULT, Planners.policy("minhop").withAllowCreditLoops(true)),
                SubnetStores.none());
        Verdict verdict = observe();
        assertThat(verdict.totals().creditLoops()).isPositive();
        assertThat(verdict.summary()).startsWith("hosts are affected:");
        bench.kill(foreign);

        bench.assertWorks(start(SubnetSettings.DEFAULT, stores));
    }

    @Test
    void anObserverCannotJudgeRoutesThatUseVls() {
        start(Bench.routed(SubnetSettings.DEFAULT, Planners.policy("lash")), stores);

        assertThat(observe().outcome()).isEqualTo(Verdict.Outcome.UNKNOWN);
    }

    @Test
    void aForeignPrefixStaysAcrossRestartsUntilItIsGivenUp() {
        bench.kill(start(withPrefix(OTHER_PREFIX), SubnetStores.none()));
        bench.kill(start(SubnetSettings.DEFAULT, stores));
        Subnet subnet = start(SubnetSettings.DEFAULT, stores);

        assertThat(prefixes()).containsOnly(OTHER_PREFIX);
        assertThat(subnet.snapshot().assessment().kept())
                .extracting(KeptSetting::kind)
                .containsExactly(KeptSetting.Kind.SUBNET_PREFIX);
        assertThat(Bench.messages(subnet, EventType.SETTINGS_KEPT))
                .singleElement()
                .asString()
                .contains("fe80:0:0:7::");

        bench.finish(subnet, subnet.policyStatus().confirmTakeover("a test"));
        assertThat(prefixes()).containsOnly(Gid.DEFAULT_PREFIX);
        assertThat(subnet.snapshot().assessment().kept()).isEmpty();
    }

    @Test
    void ourOwnPrefixChangesWithTheConfiguration() {
        bench.kill(start(SubnetSettings.DEFAULT, stores));
        start(withPrefix(OTHER_PREFIX), stores);

        assertThat(prefixes()).containsOnly(OTHER_PREFIX);
    }

    @Test
    void foreignQosTablesStayAndConfineRoutingToOneVlUntilTheyAreGivenUp() {
        bench.kill(start(withQos(3), SubnetStores.none()));
        Subnet subnet = start(Bench.routed(SubnetSettings.DEFAULT, Planners.policy("torus-2QoS")), stores);

        bench.sweep(subnet, SweepKind.REROUTE);
        bench.assertWorks(subnet);
        assertThat(subnet.snapshot().vls().isSingle()).isTrue();
        assertThat(subnet.snapshot().assessment().kept())
                .extracting(KeptSetting::kind)
                .containsExactly(KeptSetting.Kind.QOS);

        bench.finish(subnet, subnet.policyStatus().confirmTakeover("a test"));
        bench.sweep(subnet, SweepKind.REROUTE);
        assertThat(subnet.snapshot().plan().orElseThrow().routes().engine()).isEqualTo("torus-2QoS");
    }

    @Test
    void neitherKeepingForeignQosTablesNorGivingThemUpMovesARoute() {
        Subnet foreign = start(Bench.routed(withQos(3), Planners.policy("updn")), SubnetStores.none());
        Map<Guid, LinearTable> tables = Bench.lfts(foreign);
        bench.kill(foreign);
        Subnet subnet = start(withQos(2), stores);
        assertThat(subnet.snapshot().assessment().kept()).isNotEmpty();

        bench.sweep(subnet, SweepKind.HEAVY);
        assertThat(Bench.lfts(subnet)).isEqualTo(tables);
        bench.sim.controls().reboot(bench.hosts().get(4).node());
        bench.settle();
        assertThat(Bench.lfts(subnet)).isEqualTo(tables);

        bench.finish(subnet, subnet.policyStatus().confirmTakeover("a test"));
        assertThat(subnet.snapshot().assessment().kept()).isEmpty();
        assertThat(Bench.lfts(subnet)).isEqualTo(tables);
    }

    @Test
    void tablesThatCouldNotBeReadAtFirstAreStillAdopted() {
        Subnet foreign = start(Bench.routed(SubnetSettings.DEFAULT, Planners.policy("updn")), SubnetStores.none());
        Map<Guid, LinearTable> tables = Bench.lfts(foreign);
        bench.kill(foreign);
        QuirkyPort port = bench.quirkyPort();
        port.loses = mad -> mad.carries(LftBlock.TYPE);
        Subnet subnet = bench.start(port, SubnetSettings.DEFAULT);
        subnet.onSweep(report -> port.loses = mad -> false);

        assertThat(Bench.lfts(bench.awaitUp(subnet))).isEqualTo(tables);
    }

    @Test
    void aTableThatCanNeverBeReadDoesNotKeepAMasterFromTheRest() {
        bench.kill(start(SubnetSettings.DEFAULT, stores));
        QuirkyPort port = bench.quirkyPort();
        port.loses = mad -> mad.carries(LftBlock.TYPE) && mad.get(Smp.HOP_COUNT) == 1;
        Subnet subnet = bench.start(port, SubnetSettings.DEFAULT);

        bench.await(subnet, () -> subnet.snapshot().plan().isPresent());

        assertThat(subnet.sweeps().newestFirst()).hasSizeLessThanOrEqualTo(4);
    }

    @Test
    void aCrashInTheFirstSweepOfANewFabricLeavesNothingThatLooksForeign() {
        QuirkyPort port = bench.quirkyPort();
        port.loses = mad -> mad.carries(SlToVlTable.TYPE) && mad.method() == Method.SET;
        Subnet first = bench.start(bench.sim.defaultPort(), role -> port, withQos(2), stores, Computation.DIRECT);
        bench.await(first, () -> !port.smps(Method.SET, SlToVlTable.TYPE).isEmpty());
        bench.kill(first);

        assertThat(start(withQos(2), stores).snapshot().assessment().kept()).isEmpty();
    }

    @Test
    void hostsJoinAgainWhenTheRoutingTakesUpSeveralVls() {
        bench.sim.hosts().start();
        bench.kill(start(
                Bench.routed(SubnetSettings.DEFAULT, Planners.policy("updn").withMaxVls(8)), stores));
        Subnet subnet = start(Bench.routed(SubnetSettings.DEFAULT, Planners.policy("torus-2QoS")), stores);
        bench.settle();
        assertThat(subnet.snapshot().vls().isSingle()).isTrue();
        long before = joins(subnet);

        bench.sweep(subnet, SweepKind.REROUTE);
        bench.settle();
        long after = joins(subnet);
        assertThat(subnet.snapshot().vls().isSingle()).isFalse();
        assertThat(after - before).isGreaterThanOrEqualTo(bench.hosts().size());

        bench.sweep(subnet, SweepKind.REROUTE);
        bench.settle();
        assertThat(joins(subnet)).isEqualTo(after);
    }

    private static long joins(Subnet subnet) {
        return subnet.saServer().counters().requests(RecordKind.MULTICAST_MEMBER);
    }

    private Verdict observe() {
        Subnet observer =
                bench.start(bench.hosts().get(9), TestSettings.observing(SubnetSettings.DEFAULT), SubnetStores.none());
        bench.await(observer, () -> observer.snapshot().assessment().verdict() != null);
        return observer.snapshot().assessment().verdict();
    }

    private List<Long> prefixes() {
        return bench.hosts().stream()
                .map(host -> bench.sim.portInfo(host).get(PortInfo.GID_PREFIX))
                .toList();
    }

    private static SubnetSettings withPrefix(long prefix) {
        return SubnetSettings.DEFAULT.withSweeps(
                TestSettings.withSubnetPrefix(SubnetSettings.DEFAULT.sweeps(), prefix));
    }

    private Subnet start(SubnetSettings settings, SubnetStores storage) {
        return bench.awaitUp(bench.start(bench.sim.defaultPort(), settings, storage));
    }
}
