package dev.heddle.web.rpc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heddle.format.generate.TestFabric;
import dev.heddle.model.lid.LidMap;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.Topology;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NameListsTest {
    private static final String LINE = "MF0;core1:MCS8500/L02/U1";
    private static final String SPINE = "MF0;core1:MCS8500/S01/U1";

    private final TestFabric fabric = new TestFabric()
            .switches("leaf1", "leaf12", LINE, SPINE, "row 3, top")
            .link("leaf1", 1, LINE, 1)
            .link("leaf1", 2, LINE, 2)
            .link("leaf12", 1, "row 3, top", 1)
            .link(LINE, 9, SPINE, 1)
            .host("gpu01 mlx5_0", "leaf1")
            .host("gpu01 mlx5_1", "leaf12")
            .host("gpu02.site mlx5_0", "leaf1")
            .host("gpu02 mlx5_1", "leaf12")
            .host("gpu03.site mlx5_0", "leaf1")
            .host("gpu[01-02]", "leaf1")
            .host("gpu01,gpu03", "leaf1")
            .host("twin.a mlx5_0", "leaf1")
            .host("twin.b mlx5_0", "leaf1");
    private final Topology topology = fabric.build();
    private final Names names = new Names(topology, LidMap.EMPTY);

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            GPU01                  | gpu01 mlx5_0 + gpu01 mlx5_1
            gpu02                  | gpu02 mlx5_1 + gpu02.site mlx5_0
            gpu[03]                | gpu03.site mlx5_0
            gpu[01,03],leaf1       | gpu01 mlx5_0 + gpu01 mlx5_1 + gpu03.site mlx5_0 + leaf1
            leaf1, leaf12,,leaf1   | leaf1 + leaf12
            leaf1,row 3, top,gpu03 | leaf1 + row 3, top + gpu03.site mlx5_0
            leaf1[2]               | leaf1
            leaf[1,12]             | leaf1 + leaf12
            core1/L02[9]           | MF0;core1:MCS8500/L02/U1
            core1                  | MF0;core1:MCS8500/L02/U1 + MF0;core1:MCS8500/S01/U1
            """)
    void aFilterTakesWhatPeopleType(String typed, String descriptions) {
        assertThat(names.nodes("nodes", List.of(typed)))
                .extracting(Node::description)
                .containsExactly(descriptions.split(" \\+ "));
    }

    @Test
    void aHostCannotStandInForAListByDescribingItselfAsOne() {
        assertThat(names.endPorts("ports", "gpu[01-02]")).noneMatch(port -> isImpostor(port.node()));
        assertThat(names.endPorts("ports", "gpu01,gpu03")).hasSize(3).noneMatch(port -> isImpostor(port.node()));
    }

    private static boolean isImpostor(Node node) {
        return !node.description().contains("mlx5");
    }

    @Test
    void oneUnknownNameFailsTheList() {
        String quoted = topology.name(fabric.guid("leaf1"));

        assertThatThrownBy(() -> names.nodes("nodes", List.of("leaf1", "gpu[01-04]")))
                .hasMessageContainingAll("NOT_FOUND: nodes[1]", "'gpu04'");
        assertThatThrownBy(() -> names.nodes("node", quoted + ",typo," + quoted))
                .hasMessageContaining("'typo'");
        assertThatThrownBy(() -> names.nodes("node", "gpu[09-01]")).hasMessageContaining("rising range");
        assertThatThrownBy(() -> names.nodes("node", ",")).hasMessageStartingWith("NOT_FOUND");
    }

    @Test
    void hostsOfTwoDomainsAreAmbiguous() {
        assertThatThrownBy(() -> names.nodes("node", "twin")).hasMessageContaining("is ambiguous");
        assertThatThrownBy(() -> names.endPorts("ports", "twin")).hasMessageContaining("is ambiguous");
    }

    @Test
    void aMissingSwitchDoesNotMakeItsSuccessorsNameAmbiguous() {
        Topology replaced = topology.without(
                        Set.copyOf(
                                topology.node(fabric.guid(SPINE)).orElseThrow().links()),
                        Set.of())
                .renamed(Map.of(fabric.guid(SPINE), "leaf12"));
        Names known = new Names(replaced, LidMap.EMPTY);

        assertThat(known.port("q", "leaf12[1]").node()).isEqualTo(fabric.guid("leaf12"));
        assertThat(known.nodes("nodes", "leaf12")).hasSize(2);
    }

    @Test
    void listsAreBoundedTogether() {
        assertThatThrownBy(() -> names.nodes("nodes", Collections.nCopies(1_000, "x[1-40000]")))
                .hasMessageContaining("more than");
    }

    @Test
    void linksAreNamedByRangesOfPortsByHostsOrByBothEnds() {
        assertThat(names.links("links", List.of("leaf1[1-2]", "gpu01", "leaf1[1] ↔ core1/L02[1]")))
                .extracting(topology.labels()::of)
                .containsExactly(
                        "leaf1[1] - core1/L02[1]",
                        "leaf1[2] - core1/L02[2]",
                        "leaf1[3] - gpu01 mlx5_0[1]",
                        "leaf12[2] - gpu01 mlx5_1[1]");
        assertThatThrownBy(() -> names.link("link", "leaf1[1] - core1/L02[2]"))
                .hasMessageContaining("the link there is leaf1[1] - core1/L02[1]");
    }
}
