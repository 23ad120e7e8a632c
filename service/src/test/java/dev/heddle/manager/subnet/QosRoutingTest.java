package dev.heddle.manager.subnet;

import static dev.heddle.policy.audit.ChangeOptions.APPLY;
import static dev.heddle.policy.qos.QosSamples.rules;
import static dev.heddle.policy.qos.QosSamples.ulps;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.heddle.ib.NodeType;
import dev.heddle.manager.event.EventType;
import dev.heddle.manager.state.FaultyDatabase;
import dev.heddle.manager.state.OfflineImport;
import dev.heddle.manager.state.PolicyProblem;
import dev.heddle.manager.state.SubnetStores;
import dev.heddle.manager.sweep.schedule.SweepKind;
import dev.heddle.plan.Plan;
import dev.heddle.plan.Planners;
import dev.heddle.plan.RoutingPolicy;
import dev.heddle.policy.partition.PartitionFile;
import dev.heddle.policy.qos.QosRules;
import dev.heddle.policy.qos.QosTableText;
import dev.heddle.policy.qos.QosTables;
import dev.heddle.policy.qos.QosTablesByType;
import dev.heddle.sim.Audit;
import dev.heddle.util.change.RefusedException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A QoS policy and a routing that needs the SLs, in either order. */
class QosRoutingTest {
    private static final QosRules SL_1 = rules(ulps("default : 0", "iser : 1"));
    private static final QosRules SL_8 = rules(ulps("default : 0", "iser : 8"));

    private final Bench bench = new Bench("torus:5x5:1");

    private static SubnetSettings routed(String engine, int maxVls) {
        return Bench.routed(SubnetSettings.DEFAULT, Planners.policy(engine).withMaxVls(maxVls));
    }

    private static Plan plan(Subnet subnet) {
        return subnet.snapshot().plan().orElseThrow();
    }

    private void apply(Subnet subnet, QosRules rules) {
        new QosStatus(subnet).replace(rules, APPLY);
        bench.await(subnet, () -> new QosStatus(subnet).isApplied(rules));
    }

    /** The simulated hardware carries every path with these bits added to the routing's SL. */
    private void assertCarried(Subnet subnet, int bits) {
        assertThat(Audit.of(bench.sim)
                        .withServiceLevels((from, to) -> bits
                                | subnet.snapshot()
                                        .tracer()
                                        .summarize(from.value(), to.value())
                                        .serviceLevel())
                        .defects())
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "lash, 8, 1, lash needs the SL",
        "dfsssp, 8, 8, dfsssp needs the SL",
        "nue, 2, 1, unless max-vls is 1",
        "torus-2QoS, 8, 9, only SL 0 and SL 8",
        "torus-2QoS, 4, 8, only on 8 VLs",
        "auto, 8, 1, torus-2QoS needs the SL"
    })
    void aPolicyIsRefusedWithTheReasonButOneOfSlZeroIsNot(String engine, int vls, int sl, String reason) {
        Subnet subnet = bench.bringUp(routed(engine, vls));

        assertThatExceptionOfType(RefusedException.class)
                .isThrownBy(() -> apply(subnet, rules(ulps("default : 0", "iser : " + sl))))
                .withMessageContainingAll("gives SL " + sl, reason);
        assertThat(subnet.qosRules().known().rules()).isEqualTo(QosRules.NONE);

        var routes = plan(subnet).routes();
        apply(subnet, rules(ulps("default : 0")));
        assertThat(plan(subnet).routes()).isSameAs(routes);
    }

    @ParameterizedTest
    @ValueSource(strings = {"lash", "dfsssp", "nue", "torus-2QoS", "auto"})
    void anEngineThatComesLaterIsPassedOverForOneVl(String engine) {
        SubnetStores stores = SubnetStores.none();
        OfflineImport.storeQosPolicy(stores, SL_1);
        Subnet subnet = bench.awaitUp(bench.start(bench.sim.defaultPort(), routed(engine, 8), stores));
        bench.sweep(subnet, SweepKind.REROUTE);

        assertThat(subnet.snapshot().vls().isSingle()).isTrue();
        assertThat(plan(subnet).refusals().get(0).toString()).startsWith(engine + ": the QoS policy gives SL 1");
        assertThat(subnet.policyStatus().problems()).hasSize(engine.equals("auto") ? 0 : 1);
        assertThat(Bench.messages(subnet, EventType.FABRIC_PROBLEM))
                .hasSameSizeAs(subnet.policyStatus().problems());
        assertCarried(subnet, 1);

        apply(subnet, QosRules.NONE);
        bench.sweep(subnet, SweepKind.REROUTE);
        assertThat(subnet.snapshot().vls().isSingle()).isFalse();
    }

    @Test
    void routesThatWereMadeWithoutTheDatabaseGiveWayOnceThePolicyIsKnown() {
        FaultyDatabase database = new FaultyDatabase();
        OfflineImport.storeQosPolicy(database.contents(), SL_1);
        database.away = true;
        Subnet subnet = bench.awaitUp(bench.start(bench.sim.defaultPort(), routed("lash", 8), database.storesOf(this)));
        assertThat(subnet.snapshot().vls().isSingle()).isFalse();
        assertThat(subnet.snapshot().pathQos().matcher()).isNull();
        subnet.onSnapshot(snapshot -> assertThat(
                        snapshot.vls().isSingle() || snapshot.pathQos().matcher() == null)
                .isTrue());

        database.away = false;
        bench.await(subnet, () -> new QosStatus(subnet).isApplied(SL_1));

        assertThat(subnet.snapshot().vls().isSingle()).isTrue();
        assertCarried(subnet, 1);
    }

    @Test
    void theSecondLevelOfATorusMovesNoRouteAndOutlastsACutAndARestart() {
        SubnetStores stores = SubnetStores.none();
        Subnet subnet = bench.awaitUp(bench.start(bench.sim.defaultPort(), routed("torus-2QoS", 8), stores));
        var lfts = Bench.lfts(subnet);

        apply(subnet, SL_8);
        assertThat(Bench.lfts(subnet)).isEqualTo(lfts);
        assertCarried(subnet, 8);

        bench.sim.controls().cut(bench.trunks().get(3).a());
        bench.sim.runFor(Duration.ofSeconds(2));
        bench.kill(subnet);
        Subnet next = bench.awaitUp(bench.start(bench.sim.defaultPort(), routed("torus-2QoS", 8), stores));
        assertThat(new QosStatus(next).isApplied(SL_8)).isTrue();
        assertThat(next.snapshot().vls().map().qosBit()).isEqualTo(8);
        assertThat(next.snapshot().assessment().kept()).isEmpty();
        assertCarried(next, 8);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"1 |      | is not known", "1 | 0,15 | discards it", "1 | 0,1  |", "0 |      |"})
    void aPartitionsSlIsHeldAgainstTheTablesWithoutAPolicy(int sl, String slToVl, String warning) {
        SubnetSettings settings = Bench.routed(SubnetSettings.DEFAULT, RoutingPolicy.DEFAULT.withMaxVls(1));
        if (slToVl != null) {
            QosTables even = QosTables.even(8);
            QosTables tables = new QosTables(QosTableText.slToVl(slToVl), even.high(), even.low(), 0);
            settings = settings.withSweeps(TestSettings.withQos(
                    settings.sweeps(), new QosTablesByType(Map.of(NodeType.SWITCH, tables, NodeType.ADAPTER, tables))));
        }
        Subnet subnet = bench.bringUp(settings);
        PartitionFile file = PartitionFile.parse("text", "blue=0x10, sl=" + sl + " : ALL=full ;");
        subnet.partitions().replaceAll(file.partitions(), APPLY);

        List<String> warnings = new QosStatus(subnet).warnings(QosRules.NONE);

        if (warning == null) {
            assertThat(warnings).isEmpty();
        } else {
            assertThat(warnings).singleElement().asString().contains("(blue) has SL 1", warning);
        }
    }

    @Test
    void tablesThatNoSettingWritesAreReadAndOneThatDiscardsIsAProblem() {
        QosTables even = QosTables.even(8);
        QosTablesByType lossy = new QosTablesByType(
                Map.of(NodeType.SWITCH, new QosTables(QosTableText.slToVl("0,15"), even.high(), even.low(), 0)));
        SubnetSettings plain = Bench.routed(SubnetSettings.DEFAULT, RoutingPolicy.DEFAULT);
        Subnet earlier = bench.bringUp(plain.withSweeps(TestSettings.withQos(plain.sweeps(), lossy)));
        assertThatExceptionOfType(RefusedException.class)
                .isThrownBy(() -> apply(earlier, SL_1))
                .withMessageContaining("maps to VL 15");
        bench.kill(earlier);
        Subnet subnet = bench.bringUp(plain);

        apply(subnet, rules(ulps("default : 2")));
        assertThat(subnet.policyStatus().problems()).isEmpty();
        assertThat(Bench.messages(subnet, EventType.FABRIC_PROBLEM)).isEmpty();
        assertCarried(subnet, 2);

        apply(subnet, SL_1);
        List<PolicyProblem> problems = subnet.policyStatus().problems();
        assertThat(problems).map(PolicyProblem::kind).containsExactly(PolicyProblem.Kind.QOS_POLICY_UNMET);
        assertThat(problems.get(0).detail()).contains("SL 1", "discards it");
        assertThat(bench.sweep(subnet, SweepKind.UPDATE).gets())
                .as("each table is read once")
                .isLessThan(bench.trunks().size());
        assertThat(Bench.messages(subnet, EventType.FABRIC_PROBLEM))
                .as("one event, however many sweeps follow")
                .containsExactly(problems.get(0).detail());
    }
}
