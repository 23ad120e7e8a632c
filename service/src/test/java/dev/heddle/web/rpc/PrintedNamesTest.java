package dev.heddle.web.rpc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.format.TopologyReader;
import dev.heddle.format.generate.FabricSpec;
import dev.heddle.ib.Lid;
import dev.heddle.model.lid.LidMap;
import dev.heddle.model.lid.LidRange;
import dev.heddle.model.topology.Labels;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.Topology;
import dev.heddle.rig.Prerequisites;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever Heddle prints for a node, a port or a link, it reads back as the same one. */
class PrintedNamesTest {
    private static final int SAMPLE = 150;

    /** Descriptions made of a few of these collide with each other and with every other way to write a name. */
    private static final List<String> FRAGMENTS = List.of(
            "a",
            "A",
            "a1",
            "1",
            "2",
            " ",
            ",",
            "[1]",
            "[1-2]",
            "[",
            "'",
            ".b",
            " - ",
            " port 1",
            "-1",
            "0x",
            "\n",
            "é",
            "MF0;a:X/U1",
            "MF0;a:X/L1/U1",
            "a/L1",
            "GUID",
            "GUID",
            "' GUID");

    @Test
    void withHostileDescriptions() {
        Topology fabric = FabricSpec.parse("fattree2:4").generate().topology();
        for (long seed = 0; seed < 150; seed++) {
            Random random = new Random(seed);
            Topology described = Topology.of(fabric.nodes().stream()
                    .map(node -> node.withDescription(description(fabric, random)))
                    .toList());
            readBack(described, random);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"dgx-ndr.topo", "directors-putty.topo", "irregular-qdr.topo", "selene-compute.topo"})
    void onTheFabricsOfRealSites(String file) {
        Topology topology =
                TopologyReader.read(Prerequisites.siteFile("fabrics/" + file)).topology();

        readBack(topology, new Random(1));
        Names names = new Names(topology, LidMap.EMPTY);
        for (Node node : sample(topology.nodes(), new Random(2))) {
            for (String printed : List.of(
                    topology.name(node.guid()),
                    "ib_" + node.guid().digits(),
                    "subnets/default/nodes/" + node.guid(),
                    node.guid() + " (" + node.description().replaceAll("[()]", "") + ")")) {
                assertThat(names.node("q", printed)).as(printed).isSameAs(node);
            }
        }
    }

    @Test
    void aClearNameIsPrintedWithoutItsGuid() {
        Topology fabric = FabricSpec.parse("fattree2:4").generate().topology();
        List<Node> switches = fabric.switches();
        Labels labels = fabric.renamed(Map.of(
                        switches.get(0).guid(), "MF0;core1:MCS8500/L02/U1",
                        switches.get(1).guid(), "MF0;leaf01:MQM8700/U1",
                        switches.get(2).guid(), "Quantum",
                        switches.get(3).guid(), "Quantum"))
                .labels();

        assertThat(labels.of(switches.get(0).guid())).isEqualTo("core1/L02");
        assertThat(labels.of(new PortId(switches.get(1).guid(), 33))).isEqualTo("leaf01[33]");
        assertThat(labels.of(switches.get(2).guid()))
                .isEqualTo("'Quantum' " + switches.get(2).guid());
    }

    private static void readBack(Topology topology, Random random) {
        Names names =
                new Names(topology, new LidMap(Map.of(topology.endPorts().get(0).guid(), new LidRange(new Lid(1), 0))));
        Labels labels = topology.labels();
        List<Node> nodes = sample(topology.nodes(), random);
        for (Node node : nodes) {
            String label = labels.of(node.guid());
            assertThat(names.node("q", label)).as(label).isSameAs(node);
            assertThat(label).doesNotContainPattern("\\p{Cc}");
        }
        String list = nodes.stream().map(node -> labels.of(node.guid())).collect(Collectors.joining(","));
        assertThat(names.nodes("nodes", list)).as(list).isEqualTo(nodes);
        for (Link link : sample(topology.links(), random)) {
            PortId port = link.b();
            for (String printed : List.of(
                    labels.of(port),
                    port.toString(),
                    ResourceName.idOf(port),
                    "subnets/default/links/" + ResourceName.idOf(port),
                    "'x' " + port.node() + " port " + port.number())) {
                assertThat(names.port("q", printed)).as(printed).isEqualTo(port);
                assertThat(names.links("links", List.of(printed))).as(printed).containsExactly(link);
            }
            for (String printed : List.of(labels.of(link), link.toString())) {
                assertThat(names.links("links", List.of(printed))).as(printed).containsExactly(link);
            }
        }
    }

    private static String description(Topology fabric, Random random) {
        return IntStream.range(0, random.nextInt(4))
                .mapToObj(i -> FRAGMENTS.get(random.nextInt(FRAGMENTS.size())))
                .collect(Collectors.joining())
                .replace("GUID", sample(fabric.nodes(), random).get(0).guid().toString());
    }

    private static <T> List<T> sample(List<T> all, Random random) {
        List<T> shuffled = new ArrayList<>(all);
        Collections.shuffle(shuffled, random);
        return shuffled.subList(0, Math.min(SAMPLE, all.size()));
    }
}
