package dev.heddle.manager.subnet;

import static dev.heddle.policy.audit.ChangeOptions.APPLY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.format.generate.TestFabric;
import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.ib.PKey;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.MadStatus;
import dev.heddle.ib.mad.Method;
import dev.heddle.ib.mad.NodeDescription;
import dev.heddle.ib.mad.NodeInfo;
import dev.heddle.ib.mad.PKeyBlock;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.ib.mad.PortState;
import dev.heddle.ib.mad.Smp;
import dev.heddle.ib.mad.SwitchInfo;
import dev.heddle.ib.port.Role;
import dev.heddle.manager.state.SubnetStores;
import dev.heddle.manager.sweep.Computation;
import dev.heddle.manager.sweep.schedule.SweepKind;
import dev.heddle.model.Values;
import dev.heddle.model.fabric.Problem;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.PortId;
import dev.heddle.plan.keys.PartitionReport;
import dev.heddle.policy.partition.PartitionFile;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Links that work, although the manager cannot make sense of what is behind them. */
class LeftOutLinkTest {
    private static final PKey BLUE = new PKey(0x44).full();
    private static final PKey RED = new PKey(0x55).full();

    private final TestFabric names = new TestFabric()
            .switches("a", "b")
            .host("manager", "a")
            .host("near", "a")
            .host("xdr", "a", "b")
            .host("far", "b")
            .link("a", "b");
    private final Bench bench = new Bench(names.build());
    private final SubnetStores stores = SubnetStores.none();
    private final PortId near = names.portId("near", 1);
    private final PortId far = names.portId("far", 1);
    private final PortId firstPlane = names.portId("xdr", 1);
    private final PortId secondPlane = names.portId("xdr", 2);
    private QuirkyPort port;

    @Test
    void aTakeoverLeavesEveryPlaneActiveAndWritesNothingToIt() {
        bench.kill(start());
        bench.sim.controls().shareGuid(secondPlane, firstPlane);
        PortInfo before = bench.sim.portInfo(facing(secondPlane));

        Subnet subnet = start();
        bench.sim.runFor(Duration.ofSeconds(30));

        assertThat(List.of(firstPlane, secondPlane)).allMatch(this::isActive);
        assertThat(bench.sim.portInfo(facing(secondPlane))).isEqualTo(before);
        assertThat(Bench.problems(subnet)).containsExactly(Problem.Kind.DUPLICATE_GUID);
        assertThat(bench.sweep(subnet, SweepKind.HEAVY).sets()).isZero();
    }

    @Test
    void aPlaneKeepsTheKeysOfItsGuidUntilTheyAreRevoked() {
        bench.kill(withTenants("B=0x44 : %s=full, %s=full;".formatted(guid(firstPlane), guid(secondPlane))));
        bench.sim.controls().shareGuid(secondPlane, firstPlane);

        Subnet subnet = start();
        assertThat(passed(secondPlane)).contains(BLUE);

        subnet.partitions().delete(BLUE, APPLY);
        bench.settle();
        assertThat(passed(secondPlane)).containsExactly(PKey.DEFAULT.limited());
        assertThat(isActive(secondPlane)).isTrue();
        assertThat(bench.sweep(subnet, SweepKind.HEAVY).sets()).isZero();
        assertThat(bench.sim.refusals()).isEmpty();
    }

    @Test
    void aHostThatPosesWithoutLosingItsLinkGainsNoKeyAndLosesItsOwn() {
        Subnet subnet = withTenants("B=0x44 : %s=full;\nR=0x55 : %s=full;".formatted(guid(near), guid(far)));
        assertThat(passed(far)).contains(RED);

        bench.sim.controls().shareGuid(far, near);
        bench.sweep(subnet, SweepKind.HEAVY);

        assertThat(passed(far)).containsExactly(PKey.DEFAULT.limited());
        assertThat(bench.sim.keys(far)).doesNotContain(BLUE);
        assertThat(passed(near)).contains(BLUE);
        assertThat(isActive(far)).isTrue();
    }

    @Test
    void aHostThatPosesGainsNoKeyByBeingFoundFirstAfterARestart() {
        Subnet first = withTenants("B=0x44 : %s=full;\nR=0x55 : %s=full;".formatted(guid(near), guid(far)));
        bench.sim.controls().shareGuid(near, far);
        bench.sweep(first, SweepKind.HEAVY);
        bench.kill(first);

        Subnet subnet = start();
        bench.sim.runFor(Duration.ofSeconds(30));

        assertThat(passed(near)).containsExactly(PKey.DEFAULT.limited());
        assertThat(bench.sim.keys(near)).doesNotContain(RED);

        bench.sim.controls().cut(near);
        bench.sim.runFor(Duration.ofSeconds(30));
        assertThat(passed(far)).contains(RED);
        assertThat(Bench.problems(subnet)).isEmpty();
    }

    @Test
    void aGuidThatTwoWorkingLinksShowGainsAKeyOnceOneOfThemIsGone() {
        Subnet subnet = withTenants("B=0x44 : %s=full;".formatted(guid(near)));
        bench.sim.controls().shareGuid(far, near);
        bench.sweep(subnet, SweepKind.HEAVY);

        replacePolicy(subnet, "B=0x44 : %1$s=full;\nR=0x55 : %1$s=full;".formatted(guid(near)));
        assertThat(passed(near)).contains(BLUE).doesNotContain(RED);
        assertThat(report(subnet)
                        .unappliedMembers(subnet.partitions().policy().find(RED).orElseThrow()))
                .isOne();

        bench.sim.controls().cut(far);
        bench.settle();
        assertThat(passed(near)).contains(BLUE, RED);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aHostKeepsNoKeyByPosingAsAnotherMember(boolean whileNoManagerRuns) {
        Subnet subnet = withTenants("R=0x55 : %s=full, %s=full;".formatted(guid(near), guid(far)));
        if (whileNoManagerRuns) {
            bench.kill(subnet);
        }
        bench.sim.controls().shareGuid(far, near);
        bench.sweep(whileNoManagerRuns ? start() : subnet, SweepKind.HEAVY);

        assertThat(passed(far)).doesNotContain(RED);
        assertThat(passed(near)).contains(RED);
    }

    @Test
    void aKeyThatAPlaneStillPassesIsAPendingRemoval() {
        Subnet subnet = withPlanesInRed();
        port.loses = mad -> mad.method() == Method.SET
                && mad.carries(PKeyBlock.TYPE)
                && mad.get(Smp.HOP_COUNT) == 2
                && Values.initialPath(mad).port(2) > facing(firstPlane).number();

        replacePolicy(subnet, "R=0x55 : %s=full;".formatted(guid(near)));
        bench.sim.runFor(Duration.ofSeconds(30));
        assertThat(passed(secondPlane)).contains(RED);
        assertThat(report(subnet).pendingRemovals(RED)).contains(facing(secondPlane));

        port.loses = mad -> false;
        bench.sim.runFor(Duration.ofSeconds(60));
        assertThat(passed(secondPlane)).doesNotContain(RED);
        assertThat(report(subnet).pendingRemovalCount()).isZero();
    }

    @Test
    void aPlaneKeepsItsKeysWhenThoseOfTheFirstCannotBeRead() {
        Subnet subnet = withPlanesInRed();
        port.loses = mad -> mad.carries(PKeyBlock.TYPE)
                && mad.get(Smp.HOP_COUNT) == 2
                && Values.initialPath(mad).port(2) == facing(firstPlane).number();

        bench.sweep(subnet, SweepKind.HEAVY);

        assertThat(passed(secondPlane)).contains(RED);
    }

    @Test
    void aPlaneStaysActiveOnASwitchThatCannotEnforce() {
        UnaryOperator<SwitchInfo> unable = info -> info.with(SwitchInfo.INBOUND_ENFORCEMENT_CAP, false);
        Subnet first = start(unable);
        replacePolicy(first, "R=0x55 : %s=full;".formatted(guid(near)));
        bench.kill(first);
        bench.sim.controls().shareGuid(secondPlane, firstPlane);

        start(unable);
        bench.sim.runFor(Duration.ofSeconds(30));

        assertThat(isActive(secondPlane)).isTrue();
    }

    private Subnet withPlanesInRed() {
        Subnet subnet = withTenants(
                "R=0x55 : %s=full, %s=full, %s=full;".formatted(guid(near), guid(firstPlane), guid(secondPlane)));
        bench.sim.controls().shareGuid(secondPlane, firstPlane);
        bench.sweep(subnet, SweepKind.HEAVY);
        return subnet;
    }

    private static PartitionReport report(Subnet subnet) {
        return subnet.policyStatus()
                .partitionReport(subnet.snapshot(), subnet.partitions().policy());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void ofTwoWithOneGuidATakeoverKeepsTheOneThatWorks(boolean ofSwitch) {
        TestFabric star = new TestFabric().switches("core", "twin", "real").host("manager", "core");
        star.link("core", 5, "twin", 1)
                .link("core", 6, "real", 2)
                .host("x", "twin")
                .host("y", "real");
        Bench other = new Bench(star.build());
        PortId at = star.portId("manager", 1);
        other.kill(other.awaitUp(other.start(at, SubnetSettings.DEFAULT, stores)));
        other.sim.controls().duplicateGuids(star.guid(ofSwitch ? "twin" : "x"), star.guid(ofSwitch ? "real" : "y"));
        other.settle();
        PortId working = star.portId("y", 1);
        Lid lid = other.sim.portInfo(working).lid();

        Subnet subnet = other.awaitUp(other.start(at, SubnetSettings.DEFAULT, stores));
        other.sim.runFor(Duration.ofSeconds(30));

        assertThat(other.sim.portInfo(star.portId("x", 1)).state()).isEqualTo(PortState.INIT);
        assertThat(other.sim.portInfo(working).state()).isEqualTo(PortState.ACTIVE);
        assertThat(other.sim.route(star.guid("core"), lid)).isEqualTo(6);
        assertThat(Bench.problems(subnet)).containsExactly(Problem.Kind.DUPLICATE_GUID);
    }

    static Stream<UnaryOperator<Mad>> oddAnswers() {
        return Stream.of(
                mad -> mad.carries(NodeInfo.TYPE) ? withNodeType(mad, 9) : mad,
                mad -> mad.carries(NodeInfo.TYPE) ? refused(mad) : mad,
                mad -> mad.carries(NodeDescription.TYPE) ? refused(mad) : mad);
    }

    @ParameterizedTest
    @MethodSource("oddAnswers")
    void aHostWithOddAnswersKeepsItsLinkButNoTenantsKey(UnaryOperator<Mad> odd) {
        Subnet subnet = withTenants("R=0x55 : %s=full;".formatted(guid(far)));
        port.alter(mad -> isFrom(far, mad) ? odd.apply(mad) : mad);
        bench.sweep(subnet, SweepKind.HEAVY);
        bench.sim.runFor(Duration.ofSeconds(30));

        assertThat(isActive(far)).isTrue();
        assertThat(Bench.problems(subnet)).containsExactly(Problem.Kind.INVALID_NODE);
        assertThat(passed(far)).containsExactly(PKey.DEFAULT.limited());

        port.alter(mad -> mad);
        bench.sweep(subnet, SweepKind.LIGHT);
        bench.assertWorks(subnet);
        assertThat(passed(far)).contains(RED);
    }

    @Test
    void oneGarbledAnswerCostsAWorkingLinkNoRoute() {
        Subnet subnet = start();
        AtomicBoolean first = new AtomicBoolean(true);
        port.alter(mad ->
                isFrom(far, mad) && mad.carries(NodeInfo.TYPE) && first.getAndSet(false) ? withNodeType(mad, 9) : mad);

        assertThat(bench.sweep(subnet, SweepKind.HEAVY).sets()).isZero();
        assertThat(first).isFalse();
    }

    @Test
    void aSwitchThatIsLeftOutKeepsItsLinkWhichIsPolicedOnceThereAreTenants() {
        Subnet subnet = start();
        PortId trunk = bench.trunks().get(0).a();
        port.alter(
                NodeInfo.TYPE,
                mad -> true,
                node -> node.nodeGuid().equals(names.guid("b")) ? node.with(NodeInfo.NODE_TYPE, 9) : node);
        bench.sweep(subnet, SweepKind.HEAVY);
        assertThat(enforces(trunk)).isFalse();

        subnet.partitions()
                .replaceAll(
                        PartitionFile.parse("text", "R=0x55 : %s=full;".formatted(guid(near)))
                                .partitions(),
                        APPLY);
        bench.settle();
        assertThat(isActive(trunk)).isTrue();
        assertThat(enforces(trunk)).isTrue();
        assertThat(bench.sim.keys(trunk)).filteredOn(PKey::isValid).containsOnly(PKey.DEFAULT.limited());

        port.alter(mad -> mad);
        bench.sweep(subnet, SweepKind.LIGHT);
        bench.assertWorks(subnet);
        assertThat(enforces(trunk)).isFalse();
    }

    @Test
    void whereTheSwitchCannotPoliceItTheLinkGoesDownOnlyForAKeyThatIsDenied() {
        Subnet subnet = start(info -> info.with(SwitchInfo.INBOUND_ENFORCEMENT_CAP, false));
        bench.sim.controls().shareGuid(far, near);
        bench.sweep(subnet, SweepKind.HEAVY);
        assertThat(isActive(far)).isTrue();

        subnet.partitions()
                .replaceAll(
                        PartitionFile.parse("text", "R=0x55 : %s=full;".formatted(guid(firstPlane)))
                                .partitions(),
                        APPLY);
        bench.settle();
        assertThat(isActive(far)).isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {"torus:4x4:1", "random:9:4:1", "mesh:3x3:1"})
    void noPacketCirclesThroughASwitchThatIsLeftOutWhileRoutesMoveOffIt(String spec) {
        Bench large = new Bench(spec);
        QuirkyPort own = large.quirkyPort();
        Subnet subnet = large.bringUp(own);

        for (Node sw : large.sim.topology().switches()) {
            own.alter(
                    NodeInfo.TYPE,
                    mad -> mad.get(Smp.HOP_COUNT) > 1,
                    node -> node.nodeGuid().equals(sw.guid()) ? node.with(NodeInfo.NODE_TYPE, 9) : node);
            subnet.requestSweep(SweepKind.REROUTE, "a test");
            large.sweep(subnet, SweepKind.HEAVY);
            assertThat(large.trunks())
                    .allMatch(link -> large.sim.portInfo(link.a()).state() == PortState.ACTIVE);
            own.alter(mad -> mad);
            large.sweep(subnet, SweepKind.HEAVY);
            large.settle();
            large.assertWorks(subnet);
        }
    }

    private static Mad withNodeType(Mad mad, int code) {
        return mad.edit()
                .put(Smp.DATA.start(), mad.attribute(NodeInfo.TYPE).with(NodeInfo.NODE_TYPE, code))
                .build();
    }

    private static Mad refused(Mad mad) {
        return mad.with(Mad.STATUS, MadStatus.UNSUPPORTED_ATTRIBUTE.code()).with(Smp.RETURNING, true);
    }

    private boolean isFrom(PortId hostOfB, Mad mad) {
        return mad.isDirected()
                && mad.get(Smp.HOP_COUNT) == 3
                && Values.initialPath(mad).port(3) == facing(hostOfB).number();
    }

    private Subnet start() {
        return start(info -> info);
    }

    private Subnet start(UnaryOperator<SwitchInfo> quirk) {
        PortId at = names.portId("manager", 1);
        port = new QuirkyPort(bench.sim.open(at, Role.MANAGER));
        port.alter(SwitchInfo.TYPE, mad -> true, quirk);
        return bench.awaitUp(bench.start(at, role -> port, SubnetSettings.DEFAULT, stores, Computation.DIRECT));
    }

    private Subnet withTenants(String file) {
        Subnet subnet = start();
        replacePolicy(subnet, file);
        return subnet;
    }

    private void replacePolicy(Subnet subnet, String file) {
        subnet.partitions().replaceAll(PartitionFile.parse("text", file).partitions(), APPLY);
        bench.settle();
    }

    /** The keys that the switch lets a host use. */
    private List<PKey> passed(PortId host) {
        assertThat(enforces(facing(host))).isTrue();
        return bench.sim.keys(facing(host)).stream().filter(PKey::isValid).toList();
    }

    private boolean enforces(PortId switchPort) {
        PortInfo info = bench.sim.portInfo(switchPort);
        return info.isSet(PortInfo.PARTITION_ENFORCEMENT_INBOUND)
                && info.isSet(PortInfo.PARTITION_ENFORCEMENT_OUTBOUND);
    }

    private boolean isActive(PortId id) {
        return bench.sim.portInfo(id).state() == PortState.ACTIVE;
    }

    private PortId facing(PortId host) {
        return bench.sim.topology().peerOf(host);
    }

    private Guid guid(PortId host) {
        return bench.sim.topology().port(host).orElseThrow().guid();
    }
}
