package dev.heddle.verify;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.format.generate.TestFabric;
import dev.heddle.model.forwarding.SlToVlMap;
import dev.heddle.model.forwarding.SpanningTree;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.forwarding.VlAssignment;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.verify.Finding.DeadEnd;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.function.IntBinaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VerifierTest {
    private final TestFabric ring = SampleRoutes.ring(new TestFabric(), 5);
    private final SampleRoutes sound = SampleRoutes.upDown(ring.build(), 0, new Random(1));
    private final SampleRoutes circular = SampleRoutes.shortest(ring.build(), 0, new Random(1));
    private final int hostOnS2 = sound.destinations.indexOf(ring.portGuid("s2-h0"));

    private static Verdict verify(SampleRoutes routes) {
        return Verifier.verify(routes.tables, VlAssignment.SINGLE, routes.floodTree);
    }

    @Test
    void soundTablesHaveNoFinding() {
        Verdict verdict = verify(sound);

        assertThat(verdict.isSound()).isTrue();
        assertThat(verdict.totals()).isEqualTo(new Verdict.Totals(90, 0, 0, 0, 0, 0, 1));
    }

    @Test
    void aFabricWithoutSwitchesIsSound() {
        TestFabric pair = new TestFabric().adapter("a").adapter("b").link("a", "b");

        assertThat(verify(SampleRoutes.upDown(pair.build(), 0, new Random(1))).isSound())
                .isTrue();
    }

    @ParameterizedTest
    @CsvSource({"255, NO_ENTRY", "9, NO_CABLE", "3, WRONG_PORT", "0, WRONG_PORT"})
    void aPathThatEndsEarlyIsShown(int port, DeadEnd.Cause cause) {
        sound.rows[1][hostOnS2] = (byte) port;

        Verdict verdict = verify(sound);

        assertThat(verdict.permits(true)).isFalse();
        assertThat(verdict.findings())
                .containsExactly(new DeadEnd(
                        ring.portGuid("s0"),
                        ring.portGuid("s2-h0"),
                        0,
                        List.of(ring.portId("s0", 1), ring.portId("s1", port)),
                        cause));
    }

    @Test
    void aForwardingLoopIsShown() {
        sound.rows[2][hostOnS2] = 2;

        Verdict verdict = verify(sound);

        assertThat(verdict.totals().unreachablePairs()).isEqualTo(9);
        assertThat(verdict.findings())
                .contains(new Finding.ForwardingLoop(
                        ring.portGuid("s0"),
                        ring.portGuid("s2-h0"),
                        0,
                        List.of(ring.portId("s0", 1)),
                        List.of(ring.portId("s1", 1), ring.portId("s2", 2))));
    }

    @Test
    void shortestPathsOnARingHaveACreditLoopEachWay() {
        Verdict verdict = verify(circular);

        assertThat(verdict.totals().creditLoops()).isEqualTo(2);
        assertThat(((Finding.CreditLoop) verdict.findings().get(0)).cycle()).hasSize(5);
        assertThat(verdict.permits(false)).isFalse();
        assertThat(verdict.permits(true)).isTrue();
        assertThat(verdict.summary()).startsWith("unsound: 2 credit loops, such as: credit loop through 0x");
    }

    @Test
    void theAdapterScopeIgnoresSwitchLids() {
        sound.rows[0][sound.destinations.ofSwitch(2)] = (byte) UnicastTables.NO_ROUTE;

        assertThat(Verifier.verify(sound.tables, VlAssignment.SINGLE, Scope.ADAPTERS)
                        .isSound())
                .isTrue();
        assertThat(Verifier.verify(sound.tables, VlAssignment.SINGLE, Scope.ALL_PORTS)
                        .isSound())
                .isFalse();
    }

    @Test
    void unknownVlsLeaveOnlyReachability() {
        assertThat(Verifier.verifyWithUnknownVls(circular.tables, Scope.ALL_PORTS)
                        .outcome())
                .isEqualTo(Verdict.Outcome.UNKNOWN);

        circular.rows[1][hostOnS2] = 0;

        assertThat(Verifier.verifyWithUnknownVls(circular.tables, Scope.ALL_PORTS)
                        .outcome())
                .isEqualTo(Verdict.Outcome.UNSOUND);
    }

    private static VlAssignment twoVls(IntBinaryOperator serviceLevel) {
        byte[][] levels = new byte[5][5];
        for (int pair = 0; pair < 25; pair++) {
            levels[pair / 5][pair % 5] = (byte) serviceLevel.applyAsInt(pair / 5, pair % 5);
        }
        return new VlAssignment(2, levels, new SlToVlMap.ByServiceLevel(2));
    }

    private static int crossesDateline(int from, int to) {
        return Math.abs(from - to) > 2 ? 1 : 0;
    }

    @Test
    void aDatelineBreaksTheLoops() {
        assertThat(Verifier.verify(circular.tables, twoVls(VerifierTest::crossesDateline), Scope.ALL_PORTS)
                        .totals())
                .isEqualTo(new Verdict.Totals(90, 0, 0, 0, 0, 0, 2));
    }

    @Test
    void aPathAlsoCountsOnTheServiceLevelOfItsReverse() {
        // Each VL is free of cycles until answers come back on the SL of the question.
        VlAssignment vls = twoVls((from, to) -> (from == 0 && to == 2) || (from == 3 && to == 1) ? 1 : 0);

        assertThat(Verifier.verify(circular.tables, vls, Scope.ALL_PORTS)
                        .totals()
                        .creditLoops())
                .isEqualTo(2);
    }

    @Test
    void aVlThatALinkCannotRunIsShown() {
        TestFabric narrow = SampleRoutes.ring(new TestFabric().virtualLanes(1), 5);
        SampleRoutes routes = SampleRoutes.shortest(narrow.build(), 0, new Random(1));

        Verdict verdict = Verifier.verify(routes.tables, twoVls(VerifierTest::crossesDateline), Scope.ALL_PORTS);

        assertThat(verdict.permits(true)).isFalse();
        assertThat(verdict.findings())
                .contains(new Finding.MissingVl(
                        new Finding.Channel(narrow.portId("s4", 1), narrow.portId("s0", 2), 1), 1, 1));
    }

    @Test
    void theFloodTreeCountsInBothDirections() {
        // The routes avoid turning at s3; a tree that turns there closes the ring both ways.
        SwitchGraph graph = sound.graph;
        int[] chain = sound.switches()
                .map(sw -> sw == 0 ? SwitchGraph.NONE : graph.channel(sw, 2))
                .toArray();

        Verdict verdict = Verifier.verify(sound.tables, VlAssignment.SINGLE, new SpanningTree(graph, chain));

        assertThat(verdict.totals().creditLoops()).isEqualTo(2);
    }

    @Test
    void theFloodTreeMustSpan() {
        sound.floodTree.towardsRoot()[2] = SwitchGraph.NONE;

        assertThat(verify(sound).findings())
                .containsExactly(
                        new Finding.BrokenTree(null, Finding.BrokenTree.Cause.MEMBER_MISSED, ring.portId("s2", 0)));
    }

    @Test
    void findingsAreBoundedButTotalsAreNot() {
        SampleRoutes routes = SampleRoutes.upDown(
                ring.switches("wide").link("wide", "s0").hosts("wide", 69).build(), 0, new Random(1));
        routes.rows[3] = UnicastTables.localRow(routes.destinations, 3);

        Verdict verdict = verify(routes);

        assertThat(verdict.findings()).hasSize(Verdict.FINDINGS_PER_KIND);
        assertThat(verdict.totals().unreachablePairs()).isGreaterThanOrEqualTo(2 * 78);
    }

    @Test
    void agreesWithANaiveWalkerOnRandomTables() {
        List<Verdict> verdicts = new ArrayList<>();
        for (int seed = 0; seed < 600; seed++) {
            Random random = new Random(seed);
            SampleRoutes routes = SampleRoutes.shortest(SampleRoutes.randomFabric(random), random.nextInt(2), random);
            for (int faults = random.nextInt(5) - 2; faults > 0; faults--) {
                byte[] row = routes.rows[random.nextInt(routes.rows.length)];
                row[random.nextInt(row.length)] = (byte) (random.nextInt(7) - 1);
            }
            VlAssignment vls = random.nextBoolean() ? VlAssignment.SINGLE : randomVls(routes.rows.length, random);
            Scope scope = random.nextBoolean() ? Scope.ALL_PORTS : Scope.ADAPTERS;

            Verdict verdict = Verifier.verify(routes.tables, vls, scope);

            assertAgrees(verdict, new NaiveJudge(routes, vls, scope), "seed " + seed);
            verdicts.add(verdict);
        }
        assertThat(verdicts).filteredOn(Verdict::isSound).hasSizeGreaterThan(100);
        assertThat(verdicts).filteredOn(v -> v.totals().forwardingLoops() > 0).hasSizeGreaterThan(10);
        assertThat(verdicts).filteredOn(v -> !v.isSound() && v.permits(true)).hasSizeGreaterThan(10);
    }

    private static void assertAgrees(Verdict verdict, NaiveJudge judge, String seed) {
        assertThat(verdict.totals().pairs()).as(seed).isEqualTo(judge.pairs);
        assertThat(verdict.totals().unreachablePairs()).as(seed).isEqualTo(judge.unreachable);
        assertThat(verdict.totals().forwardingLoops()).as(seed).isEqualTo(judge.looping.size());
        assertThat(verdict.totals().creditLoops() > 0).as(seed).isEqualTo(judge.hasCreditLoop());
        for (Finding finding : verdict.findings()) {
            List<Finding.Channel> cycle = finding instanceof Finding.CreditLoop loop ? loop.cycle() : List.of();
            for (int i = 0; i < cycle.size(); i++) {
                assertThat(judge.waitsFor(cycle.get(i), cycle.get((i + 1) % cycle.size())))
                        .as(seed)
                        .isTrue();
            }
        }
    }

    /** SLs that differ by direction, and VLs that depend on the ports. */
    private static VlAssignment randomVls(int switches, Random random) {
        byte[][] levels = new byte[switches][switches];
        for (byte[] row : levels) {
            for (int to = 0; to < switches; to++) {
                row[to] = (byte) (random.nextInt(4) * 5);
            }
        }
        SlToVlMap byPorts = (sw, in, out, level) -> new Random(Objects.hash(sw, in, out, level)).nextInt(3);
        return new VlAssignment(3, levels, random.nextBoolean() ? byPorts : new SlToVlMap.ByServiceLevel(3));
    }
}
