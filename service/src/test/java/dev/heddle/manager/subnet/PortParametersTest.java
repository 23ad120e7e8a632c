package dev.heddle.manager.subnet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.heddle.format.generate.FabricSpec;
import dev.heddle.format.generate.TestFabric;
import dev.heddle.ib.Gid;
import dev.heddle.ib.LinkSpeed;
import dev.heddle.ib.LinkWidth;
import dev.heddle.ib.Mtu;
import dev.heddle.ib.mad.DirectedPath;
import dev.heddle.ib.mad.Field;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.Method;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.ib.mad.PortState;
import dev.heddle.ib.mad.Smp;
import dev.heddle.ib.mad.SwitchInfo;
import dev.heddle.manager.state.SubnetStores;
import dev.heddle.model.Values;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.SwitchTraits;
import dev.heddle.model.topology.Topology;
import dev.heddle.sim.SimSettings;
import dev.heddle.verify.SampleRoutes;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What ports and switches hold after a sweep, on hardware that differs from end to end. */
class PortParametersTest {
    private final TestFabric names =
            new TestFabric().switches("a", "b").host("sm", "a").link("a", "b").host("far", "b");
    private final PortId far = names.portId("far", 1);
    private final PortId beforeFar = names.portId("b", 2);

    @Test
    void bothEndsOfALinkGetTheLowerMtuAndTheFewerVls() {
        Bench bench = new Bench(
                FabricSpec.parse("fattree2:4").topology(),
                SimSettings.simulated(2).withMixedHardware());
        bench.bringUp();

        assertThat(bench.sim.topology().links())
                .map(link -> List.of(bench.sim.portInfo(link.a()), bench.sim.portInfo(link.b())))
                .anyMatch(ends -> ends.get(0).mtuCap() != ends.get(1).mtuCap())
                .anyMatch(ends -> ends.get(0).vlCap() != ends.get(1).vlCap())
                .allSatisfy(ends -> assertThat(ends)
                        .extracting(PortInfo::neighborMtu, PortInfo::operationalVls)
                        .containsOnly(tuple(
                                ends.get(0).mtuCap().min(ends.get(1).mtuCap()),
                                Math.min(ends.get(0).vlCap(), ends.get(1).vlCap()))));
    }

    @Test
    void anActiveLinkKeepsTheMtuAndVlsThatAnEarlierManagerGaveIt() {
        Bench bench = new Bench(names.build());
        QuirkyPort modest = bench.quirkyPort();
        modest.alter(
                PortInfo.TYPE,
                mad -> true,
                info -> info.with(PortInfo.MTU_CAP, 4).with(PortInfo.VL_CAP, 1));
        bench.kill(bench.bringUp(modest));

        bench.assertWorks(bench.bringUp());

        assertThat(bench.sim.portInfo(far))
                .returns(Mtu.BYTES_2048, PortInfo::neighborMtu)
                .returns(1, PortInfo::operationalVls);
        assertThat(bench.sim.refusals()).isEmpty();
    }

    @Test
    void everyKindOfEndPortGetsItsAddressesAndNoKey() {
        Bench bench = new Bench(names.router("gateway").link("gateway", "b").build());
        Subnet subnet = bench.bringUp();
        int manager = bench.sim.portInfo(bench.sim.defaultPort()).lid().value();

        assertThat(bench.sim.topology().endPorts()).hasSize(5).allSatisfy(port -> {
            PortInfo info = bench.sim.portInfo(port.id());
            assertThat(info.lid()).isEqualTo(subnet.snapshot().lids().lidOf(port.guid()));
            assertThat(Stream.of(PortInfo.M_KEY, PortInfo.GID_PREFIX).map(info::get))
                    .containsExactly(0L, 0xFE80L << 48);
            assertThat(Stream.of(PortInfo.MASTER_SM_LID, PortInfo.SUBNET_TIMEOUT)
                            .map(info::get))
                    .containsExactly(manager, 18);
            assertThat(List.of(
                            PortInfo.M_KEY_LEASE_PERIOD,
                            PortInfo.M_KEY_PROTECT_BITS,
                            PortInfo.LMC,
                            PortInfo.MASTER_SM_SL))
                    .noneMatch(info::isSet);
        });
    }

    @Test
    void anEnhancedPortZeroGetsItsOwnMtuAndBecomesActive() {
        Bench bench = new Bench(names.build());
        bench.bringUp();

        assertThat(bench.sim.portInfo(names.portId("b", 0)))
                .returns(Mtu.BYTES_4096, PortInfo::neighborMtu)
                .returns(PortState.ACTIVE, PortInfo::state);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 15})
    void aBasePortZeroGetsNoLinkParametersWhateverStateItShows(int state) {
        Bench bench = new Bench(withSwitchB(SwitchTraits.typical(false)));
        QuirkyPort port = bench.quirkyPort();
        Predicate<Mad> ofPortZero = mad -> mad.get(Smp.HOP_COUNT) == 2 && PortInfo.portOf(mad.modifier()) == 0;
        port.alter(PortInfo.TYPE, ofPortZero, info -> info.with(PortInfo.PORT_STATE, state));

        bench.assertWorks(bench.bringUp(port));

        assertThat(port.smps(Method.SET, PortInfo.TYPE))
                .filteredOn(ofPortZero)
                .map(set -> set.attribute(PortInfo.TYPE))
                .singleElement()
                .returns(Mtu.BYTES_256, PortInfo::neighborMtu)
                .returns(0, info -> info.get(PortInfo.PORT_STATE));
    }

    @Test
    void aManagerOnABasePortZeroBringsTheFabricUp() {
        Bench bench = new Bench(withSwitchB(SwitchTraits.typical(false)));

        bench.assertWorks(
                bench.awaitUp(bench.start(names.portId("b", 0), SubnetSettings.DEFAULT, SubnetStores.none())));
    }

    @Test
    void extendedSpeedsAreClaimedOnceAPortHasShownThatItKnowsThem() {
        Bench bench = new Bench(
                names.rate(LinkWidth.X4, LinkSpeed.QDR).host("old", "b").build());
        QuirkyPort port = bench.quirkyPort();
        bench.bringUp(port);
        Function<DirectedPath, Stream<Integer>> modifiers = path -> port.sent.stream()
                .map(QuirkyPort.Sent::mad)
                .filter(mad -> mad.isDirected()
                        && mad.carries(PortInfo.TYPE)
                        && Values.initialPath(mad).equals(path))
                .map(Mad::modifier);

        assertThat(modifiers.apply(DirectedPath.of(1, 2, 2)))
                .startsWith(1, 0x8000_0001)
                .containsOnlyOnce(1);
        assertThat(modifiers.apply(DirectedPath.of(1, 2, 3))).containsOnly(1);
        assertThat(modifiers.apply(DirectedPath.of(1, 2))).startsWith(0, 0x8000_0001, 0x8000_0002, 0x8000_0003);
    }

    @Test
    void fdr10IsToldFromQdr() {
        Bench bench = new Bench(names.rate(LinkWidth.X4, LinkSpeed.FDR10)
                .host("fdr10", "b")
                .rate(LinkWidth.X4, LinkSpeed.QDR)
                .host("qdr", "b")
                .build());
        Topology found = bench.bringUp().snapshot().topology();

        assertThat(Stream.of("fdr10", "qdr")
                        .map(host ->
                                found.port(names.portId(host, 1)).orElseThrow().speed()))
                .containsExactly(LinkSpeed.FDR10, LinkSpeed.QDR);
    }

    @Test
    void violationsThatAPortHasCountedAreNotCleared() {
        Bench bench = new Bench(names.build());
        QuirkyPort port = bench.quirkyPort();
        List<Field<PortInfo>> counters =
                List.of(PortInfo.M_KEY_VIOLATIONS, PortInfo.P_KEY_VIOLATIONS, PortInfo.Q_KEY_VIOLATIONS);
        port.alter(
                PortInfo.TYPE,
                mad -> true,
                info -> info.with(counters.get(0), 1).with(counters.get(1), 2).with(counters.get(2), 3));
        bench.bringUp(port);

        assertThat(port.smps(Method.SET, PortInfo.TYPE))
                .isNotEmpty()
                .allMatch(set -> counters.stream().allMatch(set.attribute(PortInfo.TYPE)::isSet));
    }

    @Test
    void onlyTheSwitchPortBeforeAnEndPortEnforcesPartitions() {
        Bench bench = new Bench(names.build());
        bench.bringUp();

        assertThat(Stream.of(beforeFar, names.portId("b", 1), far)
                        .map(port -> bench.sim.portInfo(port).toBytes()[43] & 0x0F))
                .containsExactly(0x0C, 0, 0);
    }

    @Test
    void theSmallestMulticastTableLimitsTheGroupsAndTheTopEndsWithTheirLastBlock() {
        Bench bench = new Bench(withSwitchB(new SwitchTraits(true, 1024, 64)));
        QuirkyPort port = bench.quirkyPort();
        Subnet subnet = bench.bringUp(port);
        assertThat(multicastTops(port)).endsWith(0xC01F, 0xC01F);

        bench.sim.hosts().start();
        IntStream.range(0, 70).forEach(number -> bench.sim.hosts().join(far, new Gid(0xFF12L << 48, number), false));
        bench.sim.runFor(Duration.ofSeconds(5));

        assertThat(subnet.membership().groups().all()).hasSize(64);
        assertThat(multicastTops(port)).endsWith(0xC03F, 0xC03F);
        assertThat(bench.sim.refusals()).isEmpty();
    }

    private static Stream<Integer> multicastTops(QuirkyPort port) {
        return port.smps(Method.SET, SwitchInfo.TYPE).stream()
                .map(set -> set.attribute(SwitchInfo.TYPE).get(SwitchInfo.MULTICAST_FDB_TOP));
    }

    private Topology withSwitchB(SwitchTraits traits) {
        return SampleRoutes.withTraits(names.build(), Set.of(names.guid("b")), traits);
    }
}
