package dev.heddle.format.export;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.format.generate.FabricSpec;
import dev.heddle.format.generate.TestFabric;
import dev.heddle.ib.NodeType;
import dev.heddle.model.topology.Topology;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.yaml.snakeyaml.Yaml;

class ExportsTest {
    private static List<String> slurm(Topology topology, Predicate<String> adapter) throws IOException {
        StringBuilder text = new StringBuilder();
        new SlurmTree(topology, adapter).writeConf(text);
        return text.toString().lines().skip(1).toList();
    }

    private static List<String> slurm(String spec) throws IOException {
        return slurm(FabricSpec.parse(spec).topology(), any -> true);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            n3 n1 n2 n7 n2          | n[1-3,7]
            n9 n10 n11              | n[9-11]
            n08 n09 n10 n011 n1     | n[1,08-10,011]
            n099 n100 login n       | login,n,n[099-100]
            r1-a r2-a r1n1 r1n2     | r1-a,r1n[1-2],r2-a
            n12345678901 n12345678902 | n12[345678901-345678902]
            """)
    void foldsNamesIntoRanges(String names, String list) {
        assertThat(HostList.of(List.of(names.split(" ")))).isEqualTo(list);
    }

    @Test
    void aFatTreeIsLeavesPodsAndOneTop() throws IOException {
        assertThat(slurm("fattree3:4:2"))
                .containsExactly(
                        "SwitchName=leaf0-0 Nodes=node[00000-00001]",
                        "SwitchName=leaf0-1 Nodes=node[00002-00003]",
                        "SwitchName=leaf1-0 Nodes=node[00004-00005]",
                        "SwitchName=leaf1-1 Nodes=node[00006-00007]",
                        "SwitchName=spine0-0 Switches=leaf0-[0-1]",
                        "SwitchName=spine1-0 Switches=leaf1-[0-1]",
                        "SwitchName=core0-0 Switches=spine0-0,spine1-0");
    }

    @Test
    void aFabricWithoutATopIsGivenOne() throws IOException {
        assertThat(slurm("torus:3:1")).hasSize(4).endsWith("SwitchName=ib_top0 Switches=sw[0-2]");
    }

    @Test
    void theFilterLeavesOneRailAndNoEmptyLeaf() throws IOException {
        assertThat(slurm(FabricSpec.parse("demo").topology(), "mlx5_0"::equals))
                .containsExactly(
                        "SwitchName=leaf01 Nodes=gpu[01-08]",
                        "SwitchName=leaf03 Nodes=cpu[01-12]",
                        "SwitchName=leaf04 Nodes=cpu[13-24]",
                        "SwitchName=leaf05 Nodes=head[01-02],login01,store[01-04]",
                        "SwitchName=spine01 Switches=leaf[01,03-05]");
    }

    @Test
    void aHostIsUnderOneLeafAndItsOtherAdaptersAreNamed() throws IOException {
        TestFabric fabric = new TestFabric()
                .switches("rail0", "rail1", "spine")
                .link("rail0", "spine")
                .link("rail1", "spine");
        List.of("wren01", "wren02")
                .forEach(host -> fabric.host(host + " mlx5_0", "rail0").host(host + " mlx5_1\\", "rail1"));

        assertThat(slurm(fabric.build(), any -> true))
                .containsExactly(
                        "# Adapters left out, since Slurm takes one leaf for each host:",
                        "#   mlx5_1? of wren[01-02]",
                        "SwitchName=rail0 Nodes=wren[01-02]");
    }

    @Test
    void hostsThatLackARailStayBelowOneSwitchThoughThePlanesAreApart() throws IOException {
        TestFabric fabric = new TestFabric().switches("a1", "a2", "topA", "b1", "b2", "topB");
        fabric.link("a1", "topA").link("a2", "topA").link("b1", "topB").link("b2", "topB");
        Map.of("a1", "n1 n2 n3", "b1", "n2 n3 n4", "a2", "n5", "b2", "n5 n6")
                .forEach((leaf, hosts) -> List.of(hosts.split(" "))
                        .forEach(host -> fabric.host(host + (leaf.startsWith("a") ? " mlx5_0" : " mlx5_1"), leaf)));

        assertThat(slurm(fabric.build(), any -> true))
                .contains(
                        "SwitchName=a1 Nodes=n[1-3]",
                        "SwitchName=b1 Nodes=n4",
                        "SwitchName=b2 Nodes=n[5-6]",
                        "SwitchName=topB Switches=a1,b[1-2]");
    }

    @Test
    void onlyPlainNamesReachSlurm() throws IOException {
        Topology topology = new TestFabric()
                .node(NodeType.SWITCH, "sw", "sw Nodes=all")
                .aggregationNode("sw")
                .host("good1.example.org mlx5_0", "sw")
                .host("n[1-9999] mlx5_0", "sw")
                .host("MT4123 ConnectX6   Mellanox Technologies", "sw")
                .build();
        StringBuilder yaml = new StringBuilder();
        new SlurmTree(topology, any -> true).writeYaml(yaml);

        assertThat(slurm(topology, any -> true))
                .containsExactly(
                        "# Adapter ports left out, since their description holds no host name: 2",
                        "#   0x0002c90300000030 at ib_0002c90200000010 port 3: n?1-9999? mlx5_0",
                        "#   0x0002c90300000040 at ib_0002c90200000010 port 4: MT4123 ConnectX6 Mellanox Technologies",
                        "SwitchName=ib_0002c90200000010 Nodes=good1");
        assertThat(new Yaml().<List<Map<String, Object>>>load(yaml.toString()).get(0))
                .containsEntry(
                        "tree", Map.of("switches", List.of(Map.of("switch", "ib_0002c90200000010", "nodes", "good1"))));
    }

    @Test
    void aDescriptionStaysTextInADrawingAndASpreadsheet() throws IOException {
        StringBuilder dot = new StringBuilder();
        GraphvizWriter.write(new TestFabric().switches("\\\", URL=\"x\n&lt;").build(), dot);

        assertThat(dot).contains("[label=\"\\\\&quot;, URL=&quot;x &amp;lt;\", shape=box];");
        assertThat(Csv.cell(" =1+1;@a,\"b\"\n")).isEqualTo("\"' =1+1;'@a,\"\"b\"\" \"");
        assertThat(Csv.cell("MF0;leaf-1")).isEqualTo("\"MF0;leaf-1\"");
    }
}
