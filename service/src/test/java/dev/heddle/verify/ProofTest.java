package dev.heddle.verify;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.format.generate.TestFabric;
import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.model.Values;
import dev.heddle.model.forwarding.MulticastTree;
import dev.heddle.model.forwarding.PortSet;
import dev.heddle.model.forwarding.VlAssignment;
import dev.heddle.verify.Finding.BrokenTree;
import dev.heddle.verify.Finding.BrokenTree.Cause;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ProofTest {
    private static final Lid MLID = new Lid(0xC000);

    private final TestFabric ring = SampleRoutes.ring(new TestFabric(), 5);
    private final SampleRoutes routes = SampleRoutes.upDown(ring.build(), 0, new Random(1));
    private final Proof proof = Verifier.prove(routes.tables, VlAssignment.SINGLE, routes.floodTree, Scope.ALL_PORTS);

    /** @param entries for s0, s1 and so on, each port a digit */
    private MulticastTree tree(Lid mlid, String entries, String... receivers) {
        Map<Guid, PortSet> ports = new HashMap<>();
        String[] bySwitch = entries.split(",", -1);
        for (int sw = 0; sw < bySwitch.length; sw++) {
            ports.put(
                    ring.guid("s" + sw),
                    Values.portSet(
                            bySwitch[sw].chars().map(digit -> digit - '0').toArray()));
        }
        return new MulticastTree(
                mlid, 0, ports, Stream.of(receivers).map(ring::portGuid).collect(Collectors.toSet()), Set.of());
    }

    private List<Finding> findings(String entries, String... receivers) {
        return proof.withTrees(List.of(tree(MLID, entries, receivers)))
                .verdict()
                .findings();
    }

    @Test
    void acceptsATreeWithASwitchAsMember() {
        assertThat(findings("13,12,02", "s0-h0", "s2")).isEmpty();
    }

    @Test
    void findsAMemberThatGetsNoCopy() {
        assertThat(findings("13,2", "s0-h0", "s1-h0"))
                .containsExactly(new BrokenTree(MLID, Cause.MEMBER_MISSED, ring.portId("s1-h0", 1)));
    }

    @Test
    void findsATreeInTwoParts() {
        assertThat(findings("3,3", "s0-h0", "s1-h0"))
                .singleElement()
                .extracting("cause")
                .isEqualTo(Cause.MEMBER_MISSED);
    }

    @Test
    void findsASenderOutsideTheTree() {
        MulticastTree near = tree(MLID, "3", "s0-h0");
        MulticastTree withSender =
                new MulticastTree(MLID, 0, near.ports(), near.receivers(), Set.of(ring.portGuid("s1-h0")));

        assertThat(proof.withTrees(List.of(withSender)).verdict().findings())
                .containsExactly(new BrokenTree(MLID, Cause.MEMBER_MISSED, ring.portId("s1-h0", 1)));
    }

    @Test
    void findsACableThatIsUsedOneWay() {
        assertThat(findings("13,3", "s0-h0", "s1-h0"))
                .containsExactly(new BrokenTree(MLID, Cause.ONE_WAY, ring.portId("s0", 1)));
    }

    @Test
    void findsACopyForAPortThatIsNoMember() {
        assertThat(findings("13,23", "s0-h0"))
                .containsExactly(new BrokenTree(MLID, Cause.STRAY_PORT, ring.portId("s1", 3)));
    }

    @Test
    void findsACycle() {
        assertThat(findings("123,12,12,12,12", "s0-h0"))
                .filteredOn(BrokenTree.class::isInstance)
                .singleElement()
                .extracting("cause")
                .isEqualTo(Cause.CYCLE);
    }

    @Test
    void findsAnMlidThatASwitchCannotHold() {
        SampleRoutes small = SampleRoutes.upDown(
                SampleRoutes.withMulticastCapacity(ring.build(), Set.of(ring.guid("s1")), 1), 0, new Random(1));
        Proof limited = Verifier.prove(small.tables, VlAssignment.SINGLE, null, Scope.ALL_PORTS);

        assertThat(limited.withTrees(List.of(tree(MLID, ",3", "s1-h0")))
                        .verdict()
                        .findings())
                .isEmpty();
        assertThat(limited.withTrees(List.of(tree(MLID.plus(1), ",3", "s1-h0")))
                        .verdict()
                        .findings())
                .containsExactly(new BrokenTree(MLID.plus(1), Cause.BEYOND_CAPACITY, ring.portId("s1", 0)));
    }

    @Test
    void aTreeThatClosesACreditLoopCountsOnlyWhileItIsThere() {
        Proof withLoop = proof.withTrees(List.of(tree(MLID, ",,13,12,23", "s2-h0", "s4-h0")));

        assertThat(withLoop.verdict().totals().creditLoops()).isEqualTo(2);
        assertThat(withLoop.withTrees(List.of()).verdict()).isEqualTo(proof.verdict());
    }

    @Test
    void treesThatAreSafeAloneCanCloseALoopTogether() {
        // Each path is one hop, so only the trees turn; each of three turns at one switch of a triangle.
        TestFabric triangle = SampleRoutes.ring(new TestFabric(), 3);
        SampleRoutes direct = SampleRoutes.shortest(triangle.build(), 0, new Random(1));
        MulticastTree first = treeOn(triangle, MLID, 0);
        MulticastTree second = treeOn(triangle, MLID.plus(1), 1);
        MulticastTree third = treeOn(triangle, MLID.plus(2), 2);

        Proof two = Verifier.prove(direct.tables, VlAssignment.SINGLE, null, Scope.ALL_PORTS)
                .withTrees(List.of(first, second));

        assertThat(two.verdict().isSound()).isTrue();
        assertThat(two.withTrees(List.of(first, second, third)).verdict().isSound())
                .isFalse();
        assertThat(two.withTrees(List.of(second, third)).verdict().isSound()).isTrue();
    }

    private static MulticastTree treeOn(TestFabric triangle, Lid mlid, int middle) {
        String next = "s" + (middle + 1) % 3;
        String previous = "s" + (middle + 2) % 3;
        return new MulticastTree(
                mlid,
                0,
                Map.of(
                        triangle.guid("s" + middle), Values.portSet(1, 2),
                        triangle.guid(next), Values.portSet(0, 2),
                        triangle.guid(previous), Values.portSet(0, 1)),
                Set.of(triangle.portGuid(next), triangle.portGuid(previous)),
                Set.of());
    }
}
