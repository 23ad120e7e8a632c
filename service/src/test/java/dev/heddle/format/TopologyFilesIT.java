package dev.heddle.format;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.format.generate.TestFabric;
import dev.heddle.ib.LinkSpeed;
import dev.heddle.ib.LinkWidth;
import dev.heddle.ib.NodeType;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.Topology;
import dev.heddle.rig.Ibsim;
import dev.heddle.rig.Rig;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Our files go into ibsim, and come back out of ibnetdiscover. */
class TopologyFilesIT {
    @Test
    void everySpellingOfIbnetdiscoverGivesBackWhatWeWrote() throws IOException {
        TestFabric builder = new TestFabric()
                .switches("left", "right")
                .link("left", 7, "right", 9)
                .link("right", "right")
                .hosts("left", 2)
                .host("dual", "left", "right")
                .rate(LinkWidth.X1, LinkSpeed.DDR)
                .node(NodeType.ADAPTER, "hostile", "\"\n[5] w=9 lid 3 # {x} ' - '")
                .link("hostile", "right");
        StringBuilder text = new StringBuilder();
        TopologyWriter.write(new RootedTopology(builder.build(), builder.portId("left-h1", 1)), text);
        RootedTopology written = TopologyReader.parse("written", text.toString());

        try (Rig rig = new Rig()) {
            Ibsim ibsim = rig.ibsim(rig.write("fabric.topo", text.toString()));
            for (String option : List.of("--show", "--grouping", "--full")) {
                assertThat(discover(ibsim, option)).as(option).isEqualTo(written);
            }
            assertThat(cablesByName(discover(ibsim, "--ports").topology()))
                    .containsExactlyInAnyOrderElementsOf(cablesByName(written.topology()));
        }
    }

    @Test
    void namedNodesGetTheGuidsThatIbsimGivesThem() throws IOException {
        try (Rig rig = new Rig()) {
            Path file = rig.write("net", """
                    Switch 4 "one"
                    [1] "a"[1]
                    [2] "two"[3]

                    Switch 4 "two"
                    [1] "b"[2]
                    [3] "one"[2]

                    Hca 3 "a"
                    [1] "one"[1]

                    Hca 2 "b"
                    [2] "two"[1]
                    """);
            Topology ours = TopologyReader.read(file).topology();
            Topology theirs = discover(rig.ibsim(file), "--full").topology();

            assertThat(ours.links()).isEqualTo(theirs.links());
            assertThat(ours.endPorts())
                    .allMatch(port -> theirs.endPort(port.guid()).isPresent());
        }
    }

    private static RootedTopology discover(Ibsim ibsim, String option) {
        return TopologyReader.parse(option, ibsim.run("ibnetdiscover", option).ok());
    }

    private static List<String> cablesByName(Topology topology) {
        return topology.nodes().stream()
                .flatMap(node -> node.ports().stream()
                        .filter(port -> port.peer() != null)
                        .map(port -> node.description() + " " + port.guid() + " " + port.number() + " " + port.rate()
                                + " " + topology.node(port.peer().node()).map(Node::description)))
                .toList();
    }
}
