package dev.heddle.manager.sa;

import static dev.heddle.policy.qos.QosSamples.section;
import static dev.heddle.policy.qos.QosSamples.ulps;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.format.generate.FabricSpec;
import dev.heddle.ib.Guid;
import dev.heddle.ib.Mtu;
import dev.heddle.ib.NodeType;
import dev.heddle.ib.PKey;
import dev.heddle.ib.Rate;
import dev.heddle.ib.mad.Field;
import dev.heddle.ib.mad.GidField;
import dev.heddle.ib.mad.LongField;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.Method;
import dev.heddle.ib.sa.MultiPathRecord;
import dev.heddle.ib.sa.PathRecord;
import dev.heddle.ib.sa.Sa;
import dev.heddle.manager.snapshot.Reach;
import dev.heddle.manager.state.OfflineImport;
import dev.heddle.manager.state.SubnetStores;
import dev.heddle.manager.subnet.Bench;
import dev.heddle.manager.subnet.SubnetSettings;
import dev.heddle.manager.subnet.TestSettings;
import dev.heddle.model.fabric.Aliases;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.Topology;
import dev.heddle.plan.Planners;
import dev.heddle.policy.partition.PartitionFile;
import dev.heddle.policy.qos.QosSamples;
import dev.heddle.policy.qos.QosTableText;
import dev.heddle.policy.qos.QosTables;
import dev.heddle.policy.qos.QosTablesByType;
import dev.heddle.policy.services.ServiceId;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the SA tells hosts under a QoS policy. {@code QosComparisonIT} holds most of it against OpenSM. */
class PathQosTest {
    private static final Ask<PathRecord> PATHS = Ask.of(PathRecord.TYPE, PathRecord.COMPONENTS);
    private static final String DEFAULT = ulps("default : 0");
    private static final long ISER = 0x1060CBC;

    private Desk desk;

    private void start(String policy) {
        start(Lab.TOPOLOGY, Bench.withQos(8), policy);
    }

    private void start(Topology topology, SubnetSettings settings, String policy) {
        SubnetStores stores = SubnetStores.none();
        String partitions = "Default=0x7fff : ALL=full ; blue=0x10 : ;";
        OfflineImport.store(stores, PartitionFile.parse("test", partitions).partitions(), Map.of(), false);
        OfflineImport.storeQosPolicy(stores, QosSamples.rules(policy));
        desk = new Desk(Desk.bringUp(topology, settings, stores));
    }

    private Ask<PathRecord> between(String from, String to) {
        return PATHS.with(PathRecord.SGID, desk.gid(from)).with(PathRecord.DGID, desk.gid(to));
    }

    private List<Integer> values(Ask<PathRecord> query, Field<PathRecord> field) {
        return desk.table("a", query).stream().map(path -> path.get(field)).toList();
    }

    private static String rule(String criterion, String... level) {
        return section("qos-match-rule", criterion, "qos-level-name: it")
                + section("qos-level", "name: it\n" + String.join("\n", level));
    }

    @Test
    void matchRulesComeBeforeUlpsAndAQueryMustNameWhatARuleAsksFor() {
        start(ulps("iser : 2", "any, service-id 0 : 3", "ipoib : 4", "default : 5") + rule("qos-class: 0, 8", "sl: 1"));
        Ask<PathRecord> iser = between("a", "c").with(PathRecord.SERVICE_ID, ISER);

        assertThat(values(between("a", "c"), PathRecord.SL)).containsExactly(5);
        assertThat(values(between("a", "c").with(PathRecord.P_KEY, 0xFFFF), PathRecord.SL))
                .containsExactly(4);
        assertThat(values(iser.with(PathRecord.P_KEY, 0xFFFF), PathRecord.SL)).containsExactly(2);
        assertThat(values(iser.with(PathRecord.QOS_CLASS, 8), PathRecord.SL)).containsExactly(1);
        assertThat(values(iser.with(PathRecord.SL, 2), PathRecord.SL)).containsExactly(2);
        assertThat(values(iser.with(PathRecord.SL, 0), PathRecord.SL)).isEmpty();
        assertThat(values(new Ask<>(iser.values(), iser.components(), iser.mask() & ~1L, 0), PathRecord.SL))
                .as("half a service ID")
                .containsExactly(5);
    }

    @Test
    void aLevelOnlyLowersMtuAndRateAndSelectorsWorkWithinIt() {
        start(DEFAULT + rule("use: all", "sl: 1", "mtu-limit: 4", "rate-limit: 16", "packet-life: 20"));

        assertThat(values(between("a", "b"), PathRecord.MTU)).containsExactly(Mtu.BYTES_2048.code());
        assertThat(values(between("a", "b"), PathRecord.RATE)).containsExactly(Rate.GBPS_100.code());
        assertThat(values(between("a", "c"), PathRecord.RATE)).containsExactly(Rate.GBPS_40.code());
        assertThat(values(between("a", "b"), PathRecord.PACKET_LIFE)).containsExactly(20);
        assertThat(values(between("a", "a"), PathRecord.PACKET_LIFE)).containsExactly(0);
        Ask<PathRecord> exactly = between("a", "b").with(PathRecord.MTU_SELECTOR, 2);
        assertThat(values(exactly.with(PathRecord.MTU, 5), PathRecord.MTU)).isEmpty();
        assertThat(values(exactly.with(PathRecord.MTU, 3), PathRecord.MTU)).containsExactly(3);
    }

    @ParameterizedTest
    @CsvSource({"partition: blue", "pkey: 0x8010"})
    void aGroupFollowsTheKeysThatPortsHold(String entry) {
        start(DEFAULT + rule("destination: g", "sl: 3") + section("port-group", "name: g", entry));
        assertThat(values(between("a", "c"), PathRecord.SL)).containsExactly(0);

        desk.newKeys = Map.of(desk.port("c").id(), List.of(new PKey(0x10)));

        assertThat(values(between("a", "c"), PathRecord.SL)).containsExactly(3);
        assertThat(values(between("c", "a"), PathRecord.SL)).containsExactly(0);
    }

    @Test
    void aLevelWithKeysGivesPathsInThoseAlone() {
        start(DEFAULT + rule("use: all", "sl: 1", "pkey: 0x10-0x20"));
        desk.setKeys("a", 0xFFFF, 0x8020, 0x8010);
        desk.setKeys("c", 0xFFFF, 0x20, 0x10);

        assertThat(values(between("a", "c"), PathRecord.P_KEY)).containsExactly(0x8010);
        assertThat(values(between("a", "c").with(PathRecord.P_KEY, 0xFFFF), PathRecord.SL))
                .isEmpty();
        assertThat(values(between("a", "b"), PathRecord.SL)).isEmpty();
    }

    @Test
    void aMultiPathQueryGetsTheLevelOfEachPair() {
        start(ulps("default : 0", "iser : 2")
                + rule("destination: far", "sl: 1")
                + section("port-group", "name: far", "node-type: SELF"));
        Mad request = Ask.of(MultiPathRecord.TYPE, MultiPathRecord.COMPONENTS)
                .with(MultiPathRecord.SGID_COUNT, 1)
                .with(new LongField<>(16), 2L << 56 | ISER)
                .with(MultiPathRecord.SERVICE_ID_HIGH, 0)
                .by(Method.GET_MULTI)
                .with(new GidField<>(80), desk.gid("a"))
                .with(new GidField<>(96), desk.gid("manager"))
                .with(new GidField<>(112), desk.gid("c"));

        assertThat(Sa.records(desk.ask("a", request), PathRecord.TYPE))
                .map(path -> path.get(PathRecord.SL))
                .containsExactly(1, 2);
    }

    @Test
    void noHostIsToldAnSlThatItsPathDiscardsWithOrWithoutAPolicy() {
        QosTables even = QosTables.even(8);
        QosTables lossy = new QosTables(QosTableText.slToVl("0,1,15"), even.high(), even.low(), 0);
        SubnetSettings settings = SubnetSettings.DEFAULT.withSweeps(TestSettings.withQos(
                SubnetSettings.DEFAULT.sweeps(), new QosTablesByType(Map.of(NodeType.SWITCH, lossy))));

        start(Lab.TOPOLOGY, settings, ulps("default : 1", "iser : 2"));
        assertThat(values(between("a", "c"), PathRecord.SL)).containsExactly(1);
        assertThat(values(between("a", "c").with(PathRecord.SERVICE_ID, ISER), PathRecord.SL))
                .isEmpty();
        assertThat(values(between("a", "a").with(PathRecord.SERVICE_ID, ISER), PathRecord.SL))
                .containsExactly(2);

        String fromC = "any, source-port-guid " + desk.port("c").guid() + " : 2";
        start(Lab.TOPOLOGY, settings, ulps("default : 1", fromC));
        assertThat(values(between("a", "c"), PathRecord.REVERSIBLE)).containsExactly(0);

        start(Lab.TOPOLOGY, settings, "");
        assertThat(values(between("a", "c").with(PathRecord.SL, 1), PathRecord.SL))
                .containsExactly(1);
        assertThat(values(between("a", "c").with(PathRecord.SL, 2), PathRecord.SL))
                .isEmpty();
    }

    @Test
    void aTableThatIsNotKnownCarriesNoSlOfAPolicy() {
        start(ulps("default : 1"));
        desk.changePort("c", port -> port.withQos(null));

        assertThat(values(between("a", "b"), PathRecord.REVERSIBLE)).containsExactly(1);
        assertThat(values(between("c", "a"), PathRecord.SL)).isEmpty();
        assertThat(values(between("c", "c"), PathRecord.SL)).isEmpty();
        assertThat(values(between("a", "c"), PathRecord.REVERSIBLE)).containsExactly(0);
        assertThat(values(between("a", "c").with(PathRecord.REVERSIBLE, 1), PathRecord.SL))
                .isEmpty();
    }

    /** What {@code services:reach} says, which must agree with the SA's answer to the query of rdma_cm. */
    private Reach reachIser(String from, String to) {
        Reach reach = Reach.best(
                desk.snapshot,
                desk.directory.services(),
                Aliases.NONE,
                List.of(desk.port(from).guid()),
                List.of(desk.port(to).guid()),
                new ServiceId(ISER));
        Ask<PathRecord> query = between(from, to)
                .with(PathRecord.SERVICE_ID, ISER)
                .with(PathRecord.P_KEY, reach.pKey().value())
                .with(PathRecord.REVERSIBLE, 1);
        assertThat(desk.table(from, query)).hasSize(reach.outcome() == Reach.Outcome.REACHABLE ? 1 : 0);
        return reach;
    }

    @Test
    void aServiceIsReachedOnlyInAPartitionThatItsLevelAllows() {
        start(DEFAULT + rule("service-id: " + ISER, "sl: 1", "pkey: 0x10"));
        assertThat(reachIser("a", "c").outcome()).isEqualTo(Reach.Outcome.DENIED_BY_QOS);

        desk.setKeys("a", 0xFFFF, 0x8010);
        desk.setKeys("c", 0xFFFF, 0x8010);

        assertThat(reachIser("a", "c").pKey()).isEqualTo(new PKey(0x8010));
    }

    @Test
    void aServiceIsNotReachedIfEitherDirectionDiscardsItsSl() {
        Guid c = new Desk(Lab.UP).port("c").guid();
        start(DEFAULT + rule("source: g", "sl: 1") + section("port-group", "name: g", "port-guid: " + c));
        assertThat(reachIser("c", "a").outcome()).isEqualTo(Reach.Outcome.REACHABLE);

        desk.changePort("c", port -> port.withQos(null));

        assertThat(reachIser("c", "a")).returns(false, Reach::wayBack);
        assertThat(reachIser("a", "c")).returns(true, Reach::wayBack);
        assertThat(reachIser("a", "c").explanation()).contains("level 'it' has SL 1");
        assertThat(reachIser("a", "b").outcome()).isEqualTo(Reach.Outcome.REACHABLE);
    }

    @Test
    void onATorusALevelAddsTheQosBitToTheDatelineBits() {
        Topology torus = FabricSpec.parse("torus:5x5:1").topology();
        start(torus, Bench.routed(SubnetSettings.DEFAULT, Planners.policy("torus-2QoS")), ulps("default:0", "iser:8"));
        String host = torus.nodes().stream()
                .filter(Node::isHost)
                .findFirst()
                .orElseThrow()
                .hostName();
        Ask<PathRecord> all = PATHS.with(PathRecord.SGID, desk.gid(host));

        List<Integer> plain = desk.table(host, all).stream()
                .map(path -> path.get(PathRecord.SL))
                .toList();

        assertThat(plain).contains(0, 1, 2, 3).allMatch(sl -> sl < 8);
        assertThat(desk.table(host, all.with(PathRecord.SERVICE_ID, ISER)))
                .map(path -> path.get(PathRecord.SL) - 8)
                .isEqualTo(plain);
    }
}
