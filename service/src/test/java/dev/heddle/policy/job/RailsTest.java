package dev.heddle.policy.job;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.heddle.format.generate.TestFabric;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.Topology;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RailsTest {
    private final TestFabric fabric = new TestFabric().switches("leaf");

    /** The adapters get rising GUIDs. */
    private Rails rails(String ranks, String... adapters) {
        List.of(adapters).forEach(adapter -> fabric.host(adapter, "leaf"));
        HostIndex index = HostIndex.of(fabric.build());
        return Rails.of(Stream.of(ranks.split(" ")).map(index::portsOf).toList());
    }

    private List<String> described(Rails rails) {
        Topology topology = fabric.build();
        return rails.rails().stream()
                .map(rail -> rail.stream()
                        .map(guid -> topology.endPort(guid).orElseThrow())
                        .map(RailsTest::describe)
                        .collect(joining(", ")))
                .toList();
    }

    private static String describe(EndPort port) {
        return port.node().description().strip()
                + (port.node().ports().size() > 1 ? "/" + port.port().number() : "");
    }

    @Test
    void namesWinOverGuidsAndAHostMayLackOne() {
        Rails rails = rails("c a b", "a y", "a x", "b y", "c x", "c y", "c z");
        assertThat(described(rails)).containsExactlyInAnyOrder("c x, a x", "c y, a y, b y", "c z");
        assertThat(rails.notes()).isEmpty();
    }

    @Test
    void hostsThatShareNoNameGoByTheNumbersInTheirNamesAndNotByGuid() {
        Rails rails = rails("a b", "a mlx5_10", "a mlx5_2", "b HCA-1", "b HCA-2");
        assertThat(described(rails)).containsExactly("a mlx5_2, b HCA-1", "a mlx5_10, b HCA-2");
        assertThat(rails.notes()).singleElement().asString().contains("'b'", "HCA-1 with mlx5_2, HCA-2 with mlx5_10");
    }

    @Test
    void namesThatDifferInPartFillTheRailsThatAreLeft() {
        Rails rails = rails("a b", "a m0", "a m4", "a m5", "b m0", "b m1", "b m2");
        assertThat(described(rails)).containsExactly("a m0, b m0", "a m4, b m1", "a m5, b m2");
    }

    @Test
    void aHostThatLacksAnAdapterFollowsThoseThatAreNamedLikeIt() {
        Rails rails = rails("c a b", "a x", "a y", "a z", "b p", "b q", "b r", "c p", "c r");
        assertThat(described(rails)).containsExactly("c p, a x, b p", "a y, b q", "c r, a z, b r");
    }

    @Test
    void aHostNeverHasTwoPortsOnOneRail() {
        Rails rails = rails("a b c", "a x", "a y", "b x", "b z", "c y", "c z");
        assertThat(described(rails)).containsExactly("a x, b x, c z", "a y, b z, c y");
    }

    @Test
    void onlyTheHostWhoseNamesDoNotTellGoesByGuid() {
        Rails rails = rails("a b c d", "a y", "a x", "b x", "b y", "c k", "c  k", "d");
        assertThat(described(rails)).containsExactly("a x, b x, c k, d", "a y, b y, c  k");
        assertThat(rails.notes()).singleElement().asString().contains("of 'c', 'd', so");
    }

    @Test
    void eachPortOfADualPortAdapterIsARail() {
        fabric.host("a x", "leaf", "leaf").host("b x", "leaf", "leaf");
        Rails rails = rails("b a");
        assertThat(described(rails)).containsExactly("b x/1, a x/1", "b x/2, a x/2");
        assertThat(rails.notes()).hasSize(1);
    }

    @Test
    void hostsWithOnePortEachAreOneRail() {
        Rails rails = rails("a b c d", "a x", "b y", "c x", "d y");
        assertThat(described(rails)).containsExactly("a x, b y, c x, d y");
        assertThat(rails.notes()).singleElement().asString().contains("'b', 'd'", "y with x");
    }

    @Test
    void racksThatNameTheirAdaptersDifferentlyShareTheirRails() {
        Rails rails = rails("a b c d", "a x", "a y", "b x", "b y", "c p", "c q", "d p", "d q");
        assertThat(described(rails)).containsExactly("a x, b x, c p, d p", "a y, b y, c q, d q");
        assertThat(rails.notes()).singleElement().asString().contains("'c', 'd'", "p with x, q with y");
    }

    @Test
    void aLoneHostNeedsNoNote() {
        Rails rails = rails("a unknown", "a x", "a y");
        assertThat(described(rails)).containsExactly("a x", "a y");
        assertThat(rails.notes()).isEmpty();
    }

    @Test
    void aHostCannotHaveTwoRanks() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> rails("a b A", "a x", "b x"))
                .withMessage("'a' is named twice");
    }
}
