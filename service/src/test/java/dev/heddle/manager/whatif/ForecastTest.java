package dev.heddle.manager.whatif;

import static dev.heddle.policy.audit.ChangeOptions.APPLY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.ib.Guid;
import dev.heddle.ib.PKey;
import dev.heddle.manager.snapshot.Snapshot;
import dev.heddle.manager.state.FaultyDatabase;
import dev.heddle.manager.state.OfflineImport;
import dev.heddle.manager.state.SubnetStores;
import dev.heddle.manager.subnet.Bench;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.manager.subnet.SubnetSettings;
import dev.heddle.manager.subnet.TestSettings;
import dev.heddle.manager.sweep.schedule.SweepKind;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.Topology;
import dev.heddle.plan.Plan;
import dev.heddle.plan.Planners;
import dev.heddle.plan.SubnetPlan;
import dev.heddle.policy.drain.Drain;
import dev.heddle.policy.job.SampleJobs;
import dev.heddle.policy.partition.PartitionFile;
import dev.heddle.policy.qos.QosSamples;
import dev.heddle.sim.VendorRouting;
import dev.heddle.verify.Verdict;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ForecastTest {
    @Test
    void anObserverForecastsFromTheTablesThatItReadBack() {
        Bench bench = new Bench("fattree2:6");
        bench.bringUp();
        Subnet observer =
                bench.start(bench.hosts().get(5), TestSettings.observing(SubnetSettings.DEFAULT), SubnetStores.none());
        bench.sweep(observer, SweepKind.HEAVY);

        Forecast unchanged = forecast(observer, new Scenario(Set.of(), Set.of(), null));
        Forecast cut = forecast(observer, new Scenario(Set.of(bench.trunks().get(0)), Set.of(), null));

        assertThat(unchanged.rewrites().entries()).isZero();
        assertThat(cut.plan().verdict().isSound()).isTrue();
        assertThat(cut.rewrites().adapterEntries()).isPositive();
        assertThat(cut.balance().worstLoad()).isGreaterThan(unchanged.balance().worstLoad());
    }

    @Test
    void aStandbyKeepsTheSlsOfTheQosPolicyFreeAsTheMasterDoes() {
        Bench bench = new Bench("torus:5x5:1");
        FaultyDatabase database = new FaultyDatabase();
        OfflineImport.storeQosPolicy(database.contents(), QosSamples.rules(QosSamples.ulps("default : 1")));
        PortId first = bench.sim.defaultPort();
        PortId second = bench.hosts().get(5);
        Subnet master = bench.awaitUp(bench.start(first, TestSettings.ofPriority(5), database.storesOf(first)));
        Subnet standby = bench.start(second, TestSettings.ofPriority(1), database.storesOf(second));
        bench.sweep(standby, SweepKind.HEAVY);
        assertThat(standby.snapshot().plan()).isEmpty();

        for (Subnet manager : List.of(master, standby)) {
            Plan plan = forecast(manager, new Scenario(Set.of(), Set.of(), Planners.policy("lash")))
                    .plan();
            assertThat(plan.routing().vls().isSingle()).isTrue();
            assertThat(plan.refusals().get(0).toString()).startsWith("lash: the QoS policy gives SL 1");
        }
    }

    @Test
    void theVerdictIsUnknownWhileASwitchIsAdaptive() {
        Bench bench = new Bench("fattree2:4");
        Subnet subnet = bench.bringUp();
        Link trunk = bench.trunks().get(0);
        Scenario cut = new Scenario(Set.of(trunk), Set.of(), null);
        assertThat(forecast(subnet, cut).verdict().outcome()).isEqualTo(Verdict.Outcome.SOUND);

        bench.sim.controls().setVendorRouting(trunk.a().node(), VendorRouting.ADAPTIVE);
        bench.sweep(subnet, SweepKind.HEAVY);

        assertThat(forecast(subnet, cut).verdict().outcome()).isEqualTo(Verdict.Outcome.UNKNOWN);
    }

    @Test
    void routesKeepToOneVlExactlyWhileForeignQosTablesAreKept() {
        Bench bench = new Bench("fattree2:6");
        bench.kill(bench.bringUp(Bench.withQos(3)));
        Subnet subnet = bench.bringUp(Bench.withQos(2));

        assertForetellsThePolicy(bench, subnet, bench.trunks().get(0));
        bench.finish(subnet, subnet.policyStatus().confirmTakeover("a test"));
        assertForetellsThePolicy(bench, subnet, bench.trunks().get(7));
    }

    @ParameterizedTest
    @ValueSource(strings = {"lash", "dfsssp", "nue", "torus-2QoS"})
    void anEngineWithVlsIsForecastAsAfterTheTakeoverOfForeignQosTables(String engine) {
        Bench bench = new Bench("torus:5x5:1");
        bench.kill(bench.bringUp(Bench.routed(Bench.withQos(3), Planners.policy("updn"))));
        Subnet subnet = bench.bringUp(Bench.withQos(2));
        assertThat(subnet.snapshot().assessment().kept()).isNotEmpty();

        Plan plan = forecast(subnet, new Scenario(Set.of(), Set.of(), Planners.policy(engine)))
                .plan();

        assertThat(plan.routes().engine()).isEqualTo(engine);
        assertThat(plan.routing().vls().count()).isGreaterThan(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"fattree2:6", "fattree3:4", "torus:4x4:1", "torus:5x5:2"})
    void hostsThatAreLostLeaveTheTreesOfAForecastToo(String spec) {
        for (int seed = 0; seed < 6; seed++) {
            Bench bench = new Bench(spec);
            bench.sim.hosts().start();
            Subnet subnet = bench.bringUp();
            bench.sim.runFor(Duration.ofSeconds(3));
            List<PortId> hosts =
                    new ArrayList<>(bench.hosts().subList(4, bench.hosts().size()));
            Collections.shuffle(hosts, new Random(seed));
            PortId cable = bench.sim.topology().peerOf(hosts.get(0));
            Guid leaf = bench.sim.topology().peerOf(hosts.get(1)).node();

            Plan withoutHost = forecast(subnet, new Scenario(Set.of(new Link(hosts.get(0), cable)), Set.of(), null))
                    .plan();
            bench.sim.controls().cut(cable);
            assertForetold(bench, subnet, withoutHost);
            Plan withoutLeaf =
                    forecast(subnet, new Scenario(Set.of(), Set.of(leaf), null)).plan();
            bench.sim.controls().powerOff(leaf);
            assertForetold(bench, subnet, withoutLeaf);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void everyLossCanBeForecastTheManagersOwnToo(boolean onSwitch) {
        Bench bench = new Bench("fattree2:4");
        bench.sim.hosts().start();
        Topology whole = bench.sim.topology();
        PortId at = onSwitch ? new PortId(whole.switches().get(0).guid(), 0) : bench.sim.defaultPort();
        Subnet subnet = bench.awaitUp(bench.start(at, Bench.withQos(2), SubnetStores.none()));
        bench.sim.runFor(Duration.ofSeconds(3));
        List<Scenario> losses = new ArrayList<>(List.of(new Scenario(Set.copyOf(whole.links()), Set.of(), null)));
        whole.links().forEach(link -> losses.add(new Scenario(Set.of(link), Set.of(), null)));
        whole.switches().forEach(sw -> losses.add(new Scenario(Set.of(), Set.of(sw.guid()), null)));

        assertThat(losses)
                .allMatch(loss -> forecast(subnet, loss).plan().verdict().isSound());
    }

    private static void assertForetold(Bench bench, Subnet subnet, Plan foretold) {
        bench.sim.runFor(Duration.ofSeconds(2));
        Plan plan = subnet.snapshot().plan().orElseThrow();
        assertThat(plan.lids()).isEqualTo(foretold.lids());
        for (Node sw : subnet.snapshot().topology().switches()) {
            assertThat(plan.lft(sw.guid()).nextDifference(foretold.lft(sw.guid()), 1))
                    .isNotPositive();
            assertThat(plan.mft(sw.guid())).isEqualTo(foretold.mft(sw.guid()));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11})
    void aForecastHasTheTablesOfTheSweepThatFollows(int seed) {
        Random random = new Random(seed);
        Bench bench =
                new Bench(List.of("fattree2:8", "fattree3:4", "torus:4x4:1").get(seed % 3));
        Subnet subnet = bench.bringUp();
        String member = subnet.snapshot()
                        .topology()
                        .port(bench.hosts().get(1 + random.nextInt(5)))
                        .orElseThrow()
                        .guid() + "=full";
        subnet.partitions()
                .replaceAll(
                        PartitionFile.parse("text", "T=0x44 : " + member + ";").partitions(), APPLY);
        List<Link> trunks = new ArrayList<>(bench.trunks());
        Collections.shuffle(trunks, random);
        subnet.drains()
                .add(
                        Drain.unnamed(trunks.get(0).a(), false),
                        subnet.snapshot().topology(),
                        bench.hosts().get(0),
                        APPLY);
        for (int flap = 0; flap < 3; flap++) {
            bench.sim.controls().cut(trunks.get(1).a());
            bench.settle();
            bench.sim.controls().restore(trunks.get(1).a());
            bench.settle();
        }
        assertThat(subnet.snapshot().assessment().heldLinks()).containsExactly(trunks.get(1));

        for (Link lost : trunks.subList(2, 5)) {
            SubnetPlan foretold =
                    forecast(subnet, new Scenario(Set.of(lost), Set.of(), null)).subnetPlan();
            bench.sim.controls().cut(lost.a());
            bench.settle();

            Snapshot after = subnet.snapshot();
            for (Node sw : after.topology().switches()) {
                assertThat(after.fabric()
                                .lft(sw.guid())
                                .nextDifference(foretold.forwarding().lft(sw.guid()), 1))
                        .isNotPositive();
                assertThat(after.plan().orElseThrow().mft(sw.guid()))
                        .isEqualTo(foretold.forwarding().mft(sw.guid()));
            }
            assertThat(foretold.pKeys().tables())
                    .isNotEmpty()
                    .allSatisfy((port, keys) -> assertThat(bench.sim.keys(port))
                            .filteredOn(PKey::isValid)
                            .isEqualTo(keys));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"updn", "nue", "lash", "torus-2QoS"})
    void aRerouteInstallsTheRoutesAndTreesOfItsForecast(String engine) {
        Bench bench = new Bench("torus:5x5:1");
        bench.sim.hosts().start();
        Subnet subnet = bench.bringUp(Bench.routed(SubnetSettings.DEFAULT, Planners.policy(engine)));
        addScatteredRing(bench, subnet);
        for (int trunk : List.of(3, 22)) {
            bench.sim.controls().cut(bench.trunks().get(trunk).a());
            bench.sim.runFor(Duration.ofSeconds(3));
        }

        Plan foretold = forecast(subnet, new Scenario(Set.of(), Set.of(), Planners.policy(engine)))
                .plan();
        bench.sweep(subnet, SweepKind.REROUTE);

        assertThat(Bench.lfts(subnet)).allSatisfy((sw, table) -> {
            assertThat(table).isEqualTo(foretold.lft(sw));
            assertThat(subnet.snapshot().plan().orElseThrow().mft(sw)).isEqualTo(foretold.mft(sw));
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"nue", "lash", "torus-2QoS"})
    void anotherEngineIsForecastAsARestartWithItAndARerouteInstallIt(String engine) {
        Bench bench = new Bench("torus:5x5:1");
        SubnetStores stores = SubnetStores.none();
        PortId at = bench.sim.defaultPort();
        Subnet before =
                bench.awaitUp(bench.start(at, Bench.routed(SubnetSettings.DEFAULT, Planners.policy("updn")), stores));
        addScatteredRing(bench, before);

        Plan foretold = forecast(before, new Scenario(Set.of(), Set.of(), Planners.policy(engine)))
                .plan();
        bench.kill(before);
        Subnet after =
                bench.awaitUp(bench.start(at, Bench.routed(SubnetSettings.DEFAULT, Planners.policy(engine)), stores));
        bench.sweep(after, SweepKind.REROUTE);

        assertThat(Bench.lfts(after))
                .allSatisfy((sw, table) -> assertThat(table).isEqualTo(foretold.lft(sw)));
    }

    private static void addScatteredRing(Bench bench, Subnet subnet) {
        List<Guid> ports = new ArrayList<>(bench.hosts().stream()
                .map(host -> bench.sim.topology().port(host).orElseThrow().guid())
                .toList());
        Collections.shuffle(ports, new Random(1));
        subnet.jobs()
                .add(SampleJobs.ring("a", ports, bench.sim.clock().instant().plusSeconds(3600)), APPLY);
        bench.settle();
    }

    private static void assertForetellsThePolicy(Bench bench, Subnet subnet, Link lost) {
        Forecast forecast = forecast(subnet, new Scenario(Set.of(lost), Set.of(), null));
        bench.sim.controls().cut(lost.a());
        bench.settle();

        assertThat(forecast.plan().routes().policy())
                .isEqualTo(subnet.snapshot().plan().orElseThrow().routes().policy());
    }

    private static Forecast forecast(Subnet subnet, Scenario scenario) {
        return Forecast.of(
                scenario,
                subnet.snapshot(),
                subnet.settings().sweeps(),
                subnet.drains(),
                subnet.qosRules().lastRead().rules(),
                subnet.jobs().running());
    }
}
