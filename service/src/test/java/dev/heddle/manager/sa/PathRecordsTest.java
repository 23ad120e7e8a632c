package dev.heddle.manager.sa;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.heddle.format.PrefixRoutes;
import dev.heddle.format.generate.FabricSpec;
import dev.heddle.format.generate.TestFabric;
import dev.heddle.ib.Gid;
import dev.heddle.ib.LinkSpeed;
import dev.heddle.ib.LinkWidth;
import dev.heddle.ib.Mtu;
import dev.heddle.ib.PKey;
import dev.heddle.ib.Rate;
import dev.heddle.ib.mad.Editor;
import dev.heddle.ib.mad.Field;
import dev.heddle.ib.mad.GidField;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.MadStatus;
import dev.heddle.ib.mad.Method;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.ib.sa.MultiPathRecord;
import dev.heddle.ib.sa.PathRecord;
import dev.heddle.ib.sa.Sa;
import dev.heddle.ib.sa.Selector;
import dev.heddle.model.fabric.Aliases;
import dev.heddle.model.forwarding.LinearTable;
import dev.heddle.plan.Planners;
import dev.heddle.plan.RoutingPolicy;
import dev.heddle.policy.groups.Membership;
import dev.heddle.policy.partition.Partition;
import dev.heddle.policy.partition.PathLimits;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PathRecordsTest {
    private static final Ask<PathRecord> PATHS = Ask.of(PathRecord.TYPE, PathRecord.COMPONENTS);

    private Desk desk = new Desk(Lab.UP);

    private Ask<PathRecord> between(String from, String to) {
        return PATHS.with(PathRecord.SGID, desk.gid(from)).with(PathRecord.DGID, desk.gid(to));
    }

    private List<Integer> values(Ask<PathRecord> query, Field<PathRecord> field) {
        return desk.table("a", query).stream().map(path -> path.get(field)).toList();
    }

    @Test
    void mtuAndRateAreTheLeastAlongTheRoute() {
        assertThat(values(between("a", "b"), PathRecord.RATE)).containsExactly(Rate.GBPS_400.code());
        assertThat(values(between("a", "b"), PathRecord.MTU)).containsExactly(Mtu.BYTES_4096.code());
        assertThat(values(between("a", "c"), PathRecord.RATE)).containsExactly(Rate.GBPS_40.code());
        assertThat(values(between("a", "c"), PathRecord.MTU)).containsExactly(Mtu.BYTES_2048.code());
        assertThat(values(between("a", "a"), PathRecord.PACKET_LIFE)).containsExactly(0);
        assertThat(values(between("a", "s2"), PathRecord.DLID)).containsExactly(desk.lid("s2"));
    }

    @Test
    void aPortIsToldOnlyRatesThatItsGenerationKnows() {
        desk.changePort("b", port -> port.withInfo(port.info().with(PortInfo.CAPABILITY_MASK_2, 0)));
        assertThat(values(between("a", "b"), PathRecord.RATE)).containsExactly(Rate.GBPS_300.code());
    }

    @Test
    void xdrHasItsRate() {
        desk = new Desk(Desk.bringUp(
                new TestFabric()
                        .rate(LinkWidth.X4, LinkSpeed.XDR)
                        .switches("s")
                        .host("a", "s")
                        .host("b", "s")
                        .build(),
                RoutingPolicy.DEFAULT));
        assertThat(values(between("a", "b"), PathRecord.RATE)).containsExactly(23);
    }

    @ParameterizedTest
    @CsvSource({
        "GREATER_THAN, 3, 4",
        "GREATER_THAN, 4,",
        "LESS_THAN, 4, 3",
        "LESS_THAN, 5, 4",
        "LESS_THAN, 1,",
        "EXACTLY, 2, 2",
        "EXACTLY, 5,",
        "BEST, 0, 4"
    })
    void anMtuSelectorLowersTheAnswerOrRulesItOut(Selector selector, int asked, Integer answer) {
        assertThat(values(
                        between("a", "c")
                                .with(PathRecord.MTU_SELECTOR, selector.code())
                                .with(PathRecord.MTU, asked),
                        PathRecord.MTU))
                .isEqualTo(Stream.ofNullable(answer).toList());
    }

    @ParameterizedTest
    @CsvSource({
        "GREATER_THAN, GBPS_25, GBPS_40",
        "GREATER_THAN, GBPS_40,",
        "LESS_THAN, GBPS_40, GBPS_30",
        "LESS_THAN, GBPS_10, GBPS_5",
        "EXACTLY, GBPS_56,"
    })
    void ratesCompareBySpeedAndNotByCode(Selector selector, Rate asked, Rate answer) {
        assertThat(values(
                        between("a", "c")
                                .with(PathRecord.RATE_SELECTOR, selector.code())
                                .with(PathRecord.RATE, asked.code()),
                        PathRecord.RATE))
                .isEqualTo(Stream.ofNullable(answer).map(Rate::code).toList());
    }

    @Test
    void aValueWithoutItsSelectorIsIgnoredAndAnUnknownCodeIsRefused() {
        assertThat(values(between("a", "c").with(PathRecord.MTU, 1), PathRecord.MTU))
                .containsExactly(4);
        assertThat(desk.ask(
                                "a",
                                between("a", "c")
                                        .with(PathRecord.RATE_SELECTOR, 2)
                                        .with(PathRecord.RATE, 63)
                                        .by(Method.GET))
                        .status())
                .isEqualTo(Sa.INVALID_REQUEST);
    }

    @Test
    void aPathNeedsAPartitionWithOneFullMemberAndHasItsSl() {
        desk.setKeys("a", 0x7FFF, 0x0001);
        desk.setKeys("b", 0x7FFF, 0x8001);
        desk.setKeys("c", 0x7FFF, 0x0001);
        desk.partitions = desk.partitions.with(Partition.of(new PKey(1), "").withQos(Mtu.BYTES_2048, Rate.GBPS_10, 3));
        assertThat(desk.table("a", between("a", "b")))
                .extracting(path -> path.get(PathRecord.P_KEY), path -> path.get(PathRecord.SL))
                .containsExactly(tuple(1, 3));
        assertThat(values(between("a", "b").with(PathRecord.P_KEY, 0x8001), PathRecord.P_KEY))
                .containsExactly(0x8001);
        assertThat(values(between("a", "b").with(PathRecord.P_KEY, 0xFFFF), PathRecord.P_KEY))
                .isEmpty();
        assertThat(desk.ask("manager", between("a", "c").by(Method.GET)).status())
                .isEqualTo(Sa.NO_RECORDS);
        assertThat(desk.table("a", between("b", "c"))).as("c is hidden from a").isEmpty();
    }

    @Test
    void aPartitionsLimitsCapItsPaths() {
        desk.partitions = desk.partitions.with(
                Partition.of(PKey.DEFAULT, "").withLimits(new PathLimits(Mtu.BYTES_512, Rate.GBPS_5)));

        assertThat(values(between("a", "b"), PathRecord.MTU)).containsExactly(Mtu.BYTES_512.code());
        assertThat(values(between("a", "b"), PathRecord.RATE)).containsExactly(Rate.GBPS_5.code());
    }

    @Test
    void aRouteThatWorksOneWayIsNotReversible() {
        desk.changeNode("s2", node -> {
            byte[] table = node.asSwitch().lft().copyUpTo(63);
            table[desk.lid("a")] = (byte) 0xFF;
            return node.withForwarding(node.asSwitch().withLft(new LinearTable(table)));
        });
        assertThat(values(between("a", "c"), PathRecord.REVERSIBLE)).containsExactly(0);
        assertThat(desk.table("a", between("a", "c").with(PathRecord.REVERSIBLE, 1)))
                .isEmpty();
        assertThat(desk.table("a", between("c", "a"))).isEmpty();
    }

    @Test
    void withSeveralLidsEachPairIsAPathAndThoseThatShareNoneComeFirst() {
        desk = new Desk(Desk.bringUp(Lab.TOPOLOGY, RoutingPolicy.DEFAULT.withLmc(1)));
        int a = desk.lid("a");
        int c = desk.lid("c");
        assertThat(desk.table("a", between("a", "c")))
                .extracting(path -> path.get(PathRecord.SLID) - a, path -> path.get(PathRecord.DLID) - c)
                .containsExactly(tuple(0, 0), tuple(1, 1), tuple(0, 1), tuple(1, 0));
        assertThat(desk.table("a", between("a", "c").with(PathRecord.NUMB_PATH, 3)))
                .hasSize(3);
        assertThat(values(between("a", "c").with(PathRecord.DLID, c + 1), PathRecord.SLID))
                .containsExactly(a, a + 1);
        assertThat(desk.ask("a", between("a", "c").by(Method.GET)).status()).isEqualTo(MadStatus.OK);
    }

    @Test
    void aRoutingWithVlsDecidesTheSl() {
        desk = new Desk(Desk.bringUp(
                FabricSpec.parse("torus:6x6:1").topology(),
                Planners.policy("lash").withMaxVls(8)));
        String name = desk.snapshot
                .topology()
                .node(desk.snapshot.fabric().local().node())
                .orElseThrow()
                .hostName();
        List<PathRecord> all = desk.table(name, PATHS);
        assertThat(all)
                .anyMatch(path -> path.isSet(PathRecord.SL))
                .allMatch(path -> path.get(PathRecord.SL)
                        == desk.snapshot
                                .tracer()
                                .summarize(path.get(PathRecord.SLID), path.get(PathRecord.DLID))
                                .serviceLevel());
        assertThat(desk.table(name, PATHS.with(PathRecord.SL, 0)))
                .isEqualTo(
                        all.stream().filter(path -> !path.isSet(PathRecord.SL)).toList());
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void provenTablesGiveTheSameAnswersWithoutBeingFollowed(int lmc) {
        desk = new Desk(Desk.bringUp(Lab.TOPOLOGY, RoutingPolicy.DEFAULT.withLmc(lmc)));
        assertThat(new Endpoints(desk.snapshot, Map.of(), guid -> null, () -> Aliases.NONE, () -> PrefixRoutes.NONE)
                        .allPathsArrive())
                .isTrue();
        List<PathRecord> proven = desk.table("a", PATHS);
        desk.changeNode("a", node -> node);
        assertThat(new Endpoints(desk.snapshot, Map.of(), guid -> null, () -> Aliases.NONE, () -> PrefixRoutes.NONE)
                        .allPathsArrive())
                .isFalse();
        assertThat(desk.table("a", PATHS)).isEqualTo(proven);
    }

    @Test
    void aQueryThatWouldTryTooManyPairsOfLidsIsRefusedEvenIfNoneFits() {
        desk = new Desk(Desk.bringUp(Lab.TOPOLOGY, RoutingPolicy.DEFAULT.withLmc(7)));
        Ask<PathRecord> unmet = PATHS.with(PathRecord.MTU_SELECTOR, Selector.GREATER_THAN.code())
                .with(PathRecord.MTU, 5);
        assertThat(desk.ask("a", unmet.by(Method.GET_TABLE)).status()).isEqualTo(Sa.NO_RESOURCES);
    }

    @Test
    void aGroupIsADestination() {
        assertThat(desk.table("a", PATHS.with(PathRecord.DGID, Membership.BROADCAST)))
                .extracting(path -> path.get(PathRecord.DLID), path -> path.get(PathRecord.RATE))
                .containsExactly(tuple(0xC000, 3));
    }

    @Test
    void aGetThatFitsSeveralPathsIsRefused() {
        assertThat(desk.ask("a", PATHS.with(PathRecord.SLID, desk.lid("a")).by(Method.GET))
                        .status())
                .isEqualTo(Sa.TOO_MANY_RECORDS);
    }

    @Test
    void pathsBetweenSetsUseEveryPortBeforeAnyTwice() {
        Editor<Mad> request = Ask.of(MultiPathRecord.TYPE, MultiPathRecord.COMPONENTS)
                .with(MultiPathRecord.SGID_COUNT, 2)
                .with(MultiPathRecord.DGID_COUNT, 2)
                .with(MultiPathRecord.NUMB_PATH, 2)
                .with(MultiPathRecord.MTU_SELECTOR, 2)
                .with(MultiPathRecord.MTU, 3)
                .by(Method.GET_MULTI)
                .edit();
        List<String> ports = List.of("a", "b", "c", "slow");
        IntStream.range(0, 4).forEach(i -> request.set(new GidField<>(80 + 16 * i), desk.gid(ports.get(i))));
        Mad reply = desk.ask("a", request.build());
        assertThat(reply.method()).isEqualTo(Method.GET_MULTI_RESPONSE);
        assertThat(Sa.records(reply, PathRecord.TYPE))
                .extracting(
                        path -> path.get(PathRecord.SLID),
                        path -> path.get(PathRecord.DLID),
                        path -> path.get(PathRecord.MTU))
                .containsExactly(tuple(desk.lid("a"), desk.lid("c"), 3), tuple(desk.lid("b"), desk.lid("slow"), 3));
    }

    @ParameterizedTest
    @CsvSource({"0", "1", "2"})
    void aSetWithAnUnknownGidIsRefusedAndAHiddenPortIsUnknown(int position) {
        Editor<Mad> request = Ask.of(MultiPathRecord.TYPE, MultiPathRecord.COMPONENTS)
                .with(MultiPathRecord.SGID_COUNT, 1)
                .with(MultiPathRecord.DGID_COUNT, 2)
                .by(Method.GET_MULTI)
                .edit();
        List<String> ports = List.of("a", "b", "c");
        IntStream.range(0, 3).forEach(i -> request.set(new GidField<>(80 + 16 * i), desk.gid(ports.get(i))));
        Mad known = request.build();
        GidField<Mad> gid = new GidField<>(80 + 16 * position);

        assertThat(desk.ask("a", known).status()).isEqualTo(MadStatus.OK);
        assertThat(desk.ask("a", known.with(gid, Gid.parse("fe80::dead"))).status())
                .isEqualTo(Sa.INVALID_GID);
        desk.setKeys("slow", 0x8010);
        assertThat(desk.ask("a", known.with(gid, desk.gid("slow"))).status()).isEqualTo(Sa.INVALID_GID);
    }

    @ParameterizedTest
    @CsvSource({
        "X2, FDR, 0x4000, 0, 25",
        "X2, FDR, 0, 0, 20",
        "X2, FDR, 0xC000, 0x10, 28",
        "X1, FDR, 0, 0, 10",
        "X1, HDR, 0x4000, 0, 40",
        "X1, HDR, 0xC000, 0x20, 50",
        "X12, HDR, 0xC000, 0x10, 300",
        "X8, NDR, 0xC000, 0x20, 600",
        "X12, NDR, 0x4000, 0, 300",
        "X12, NDR, 0xC000, 0x420, 1200"
    })
    void aRateIsLoweredToTheFastestThatTheCapabilitiesName(
            LinkWidth width, LinkSpeed speed, int mask, int mask2, double gbps) {
        desk = new Desk(Desk.bringUp(
                new TestFabric()
                        .rate(LinkWidth.X12, LinkSpeed.NDR)
                        .switches("s")
                        .host("a", "s")
                        .rate(width, speed)
                        .host("b", "s")
                        .build(),
                RoutingPolicy.DEFAULT));
        desk.changePort(
                "a",
                port -> port.withInfo(
                        port.info().with(PortInfo.CAPABILITY_MASK, mask).with(PortInfo.CAPABILITY_MASK_2, mask2)));

        assertThat(values(between("a", "b"), PathRecord.RATE))
                .containsExactly(Rate.ofGbps(gbps).orElseThrow().code());
    }

    @ParameterizedTest
    @CsvSource({"LESS_THAN, 15, 14", "EXACTLY, 12, 12", "GREATER_THAN, 17, 18", "GREATER_THAN, 18,", "BEST, 3, 18"})
    void aLifeTimeSelectorLowersTheAnswerOrRulesItOut(Selector selector, int asked, Integer answer) {
        assertThat(values(
                        between("a", "c")
                                .with(PathRecord.PACKET_LIFE_SELECTOR, selector.code())
                                .with(PathRecord.PACKET_LIFE, asked),
                        PathRecord.PACKET_LIFE))
                .isEqualTo(Stream.ofNullable(answer).toList());
    }

    @Test
    void aSelectorWithoutItsValueIsIgnoredAndReversibleZeroMeansEither() {
        assertThat(desk.table(
                        "a", between("a", "c").with(PathRecord.MTU_SELECTOR, 1).with(PathRecord.REVERSIBLE, 0)))
                .hasSize(1)
                .isEqualTo(desk.table("a", between("a", "c")));
    }

    @Test
    void aGetFromAnyLidOfAPortYieldsOnePathWhateverNumbPathSays() {
        desk = new Desk(Desk.bringUp(Lab.TOPOLOGY, RoutingPolicy.DEFAULT.withLmc(1)));

        desk.deliver(
                desk.lid("a") + 1,
                between("a", "c").with(PathRecord.NUMB_PATH, 4).by(Method.GET));

        assertThat(desk.run()).map(reply -> reply.mad().status()).containsExactly(MadStatus.OK);
    }

    @Test
    void twoHostsBackToBackHaveAPath() {
        desk = new Desk(Desk.bringUp(
                new TestFabric().adapter("a").adapter("b").link("a", 1, "b", 1).build(), RoutingPolicy.DEFAULT));

        assertThat(desk.table("b", between("b", "a")))
                .extracting(
                        path -> path.get(PathRecord.DLID),
                        path -> path.get(PathRecord.RATE),
                        path -> path.get(PathRecord.REVERSIBLE))
                .containsExactly(tuple(desk.lid("a"), Rate.GBPS_100.code(), 1));
    }
}
