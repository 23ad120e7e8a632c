package dev.heddle.policy.cabling;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.format.TopologyReader;
import dev.heddle.format.generate.FabricSpec;
import dev.heddle.format.generate.TestFabric;
import dev.heddle.ib.LinkSpeed;
import dev.heddle.ib.LinkWidth;
import dev.heddle.ib.NodeType;
import dev.heddle.model.topology.Topology;
import java.util.List;
import org.junit.jupiter.api.Test;

class CablingCheckTest {
    private static TestFabric nodes() {
        return new TestFabric().switches("s", "t").adapter("a").adapter("b");
    }

    private static final Topology PLAN = nodes().link("s", 1, "a", 1)
            .link("s", 2, "b", 1)
            .link("s", 7, "t", 7)
            .link("s", 8, "t", 8)
            .build();

    private static List<String> faults(Topology expected, Topology actual) {
        return CablingCheck.compare(expected, actual).stream()
                .map(fault -> fault.kind() + ": " + fault.message())
                .toList();
    }

    @Test
    void twoSwappedHostsAreTwoMovedCables() {
        Topology actual = nodes().link("s", 2, "a", 1)
                .link("s", 1, "b", 1)
                .link("s", 7, "t", 7)
                .link("s", 8, "t", 8)
                .build();

        assertThat(faults(PLAN, actual))
                .containsExactly(
                        "MOVED: the cable from 's' port 2 to 'a' port 1 should go from 's' port 1 to 'a' port 1",
                        "MOVED: the cable from 's' port 1 to 'b' port 1 should go from 's' port 2 to 'b' port 1");
    }

    @Test
    void findsEachKindOfFault() {
        Topology actual = nodes().link("t", 1, "a", 1)
                .link("s", 5, "t", 6)
                .adapter("c")
                .link("t", 3, "c", 1)
                .aggregationNode("t")
                .rate(LinkWidth.X1, LinkSpeed.EDR)
                .link("s", 7, "t", 7)
                .build();

        assertThat(faults(PLAN, actual))
                .containsExactly(
                        "MISSING: no link from 's' port 2 to 'b' port 1",
                        "EXTRA: unplanned link from 't' port 3 to 'c' port 1",
                        "MOVED: the cable from 's' port 5 to 't' port 6 should go from 's' port 8 to 't' port 8",
                        "MOVED: the cable from 't' port 1 to 'a' port 1 should go from 's' port 1 to 'a' port 1",
                        "SLOW: the link from 's' port 7 to 't' port 7 runs at 25 Gb/s, not 100 Gb/s");
    }

    @Test
    void aPlanWithoutGuidsIsMatchedByName() {
        Topology plan = TopologyReader.parse("plan", """
                Switch 4 "leaf01"
                [3] "gpu01"[1]
                Hca 1 "gpu01"
                [1] "leaf01"[3]
                """).topology();
        Topology actual = new TestFabric()
                .node(NodeType.SWITCH, "sw", "MF0;leaf01:MQM8700/U1")
                .adapter("GPU01 mlx5_0")
                .link("sw", 3, "GPU01 mlx5_0", 1)
                .build();

        assertThat(faults(plan, actual)).isEmpty();
    }

    @Test
    void everyFailedLinkIsMissingAndNothingElse() {
        Topology whole = FabricSpec.parse("fattree3:8").topology();

        assertThat(faults(whole, whole)).isEmpty();
        assertThat(faults(whole, FabricSpec.parse("fattree3:8,fail=0.25").topology()))
                .hasSize(64)
                .allMatch(fault -> fault.startsWith("MISSING"));
    }
}
