package dev.heddle.policy.portgroup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.heddle.format.FormatException;
import dev.heddle.format.RootedTopology;
import dev.heddle.format.TopologyWriter;
import dev.heddle.format.generate.TestFabric;
import dev.heddle.ib.Guid;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.Topology;
import dev.heddle.policy.qos.QosSamples;
import dev.heddle.rig.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PortGroupsTest {
    private static final Topology FABRIC = new TestFabric()
            .switches("leaf1", "leaf2", "spine1", "spine2")
            .host("gpu1", "leaf1")
            .host("gpu10", "leaf2")
            .link("leaf1", "spine1")
            .link("leaf1", "spine2")
            .link("leaf2", "spine1")
            .link("leaf2", "spine2")
            .build();

    private final List<String> warnings = new ArrayList<>();

    @TempDir
    private Path folder;

    private static String group(String name, String rules) {
        return "port-group\nname: " + name + "\n" + rules.replace('&', '\n') + "\nend-port-group\n";
    }

    private static Guid guid(String name) {
        return FABRIC.nodes().stream()
                .filter(node -> node.hostName().equals(name))
                .map(Node::guid)
                .findFirst()
                .orElseThrow();
    }

    private Path write(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text);
    }

    private PortGroups read(String text) throws IOException {
        return PortGroups.read(write("groups", text), warnings::add);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            port-regexp: ^spine                           | spine1 spine2
            port-regexp: f[[:digit:]]$:3                  | leaf1 leaf2
            port-name: hostname=gpu1                      | gpu1
            port-name: hostname=gpu1; port=2, hostname=gpu10 port=1 | gpu10
            subtract-rule: ALL_SWITCHES, leaves           | spine1 spine2
            union-rule: Leaves, all_cas                   | leaf1 leaf2 gpu1 gpu10
            node-type: CA & port-name: spine2/P1          | gpu1 gpu10 spine2
            port-guid-range: 0x0-0xffffffffffffffff       | leaf1 leaf2 spine1 spine2 gpu1 gpu10
            """)
    void aGroupHasThePortsThatItsRulesName(String rules, String members) throws IOException {
        PortGroups groups = read(group("top", rules) + group("leaves", "port-regexp: leaf"));

        assertThat(groups.membersOf(List.of("top"), FABRIC))
                .map(port -> FABRIC.endPort(port).orElseThrow().node().hostName())
                .containsExactlyInAnyOrder(members.split(" ", -1));
        assertThat(warnings).isEmpty();
    }

    @Test
    void aListMixesGuidsWithGroupsAndOneOfPlainGuidsNeedsNoFabric() throws IOException {
        PortGroups groups = read(group("top_tier", "port-guid: 0x30, 0x40") + group("named", "port-regexp: x"));

        assertThat(groups.readList(write("roots", "0x10\nTop_Tier # spines\nnamed\nmisspelt\n"), warnings::add))
                .isEqualTo(new PortGroups.Listing(
                        List.of(new Guid(0x10), new Guid(0x30), new Guid(0x40)), List.of("named")));
        assertThat(warnings).singleElement().asString().contains("line 4", "misspelt");
    }

    @Test
    void theGroupsOfAQosPolicyServeToo() throws IOException {
        assertThat(read(QosSamples.FULL).membersOf(List.of("virtual servers"), FABRIC))
                .hasSize(2);
        assertThat(warnings).hasSize(3).allMatch(warning -> warning.contains("adds no port here"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            top | union-rule: top, ALL    | made from itself
            top | union-rule: other, ALL  | not defined
            ALL | port-guid: 0x1          | already
            top | port-regexp: (          | no regular expression
            top | subtract-rule: ALL      | two groups
            top | port-name: host=a       | expected hostname=
            top | port-guid: 0x1@300      | from 0 to 254
            """)
    void aFaultIsNamed(String name, String rules, String words) {
        assertThatExceptionOfType(FormatException.class)
                .isThrownBy(() -> read(group(name, rules)))
                .withMessageContainingAll(", line ", words);
    }

    @ParameterizedTest
    @CsvSource({"port-regexp: spine2", "port-guid: SPINE"})
    void theRootFileOfARoutingMayNameAGroup(String rule) throws IOException {
        Path topology = write("fabric", TopologyWriter.text(new RootedTopology(FABRIC, new PortId(guid("gpu1"), 1))));
        Path groups = write(
                "groups", group("top", rule.replace("SPINE", guid("spine2").toString())));

        String report = Cli.at("http://127.0.0.1:1")
                .run(
                        "route",
                        topology.toString(),
                        "--engine=updn",
                        "--root-guid-file=" + write("roots", "top\n"),
                        "--port-groups-file=" + groups)
                .ok();

        assertThat(report).containsPattern("\"rootCount\" ?: 1,");
    }
}
