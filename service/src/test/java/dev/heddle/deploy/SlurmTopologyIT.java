package dev.heddle.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.format.TopologyReader;
import dev.heddle.format.export.SlurmNames;
import dev.heddle.format.export.SlurmTree;
import dev.heddle.format.generate.FabricSpec;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.Topology;
import dev.heddle.rig.Prerequisites;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A real slurmctld, which knows every host of a multi-rail fabric, loads the default export without a warning. */
class SlurmTopologyIT {
    private static final String COMPLAINT = "(?i).*(warning|topology:|error: .*(switch|topolog)).*";

    @Test
    void theDemoLoads() throws IOException {
        assertLoads(FabricSpec.parse("demo").topology());
    }

    @ParameterizedTest
    @ValueSource(strings = {"dgx-ndr.topo", "selene-compute.topo"})
    void aSitesFabricLoads(String file) throws IOException {
        assertLoads(
                TopologyReader.read(Prerequisites.siteFile("fabrics/" + file)).topology());
    }

    @Test
    void aHostUnderTwoLeavesWouldBeNoticed() throws IOException {
        String twice = "SwitchName=a Nodes=n1\nSwitchName=b Nodes=n1\nSwitchName=top Switches=a,b\n";

        assertThat(SlurmCluster.logOfLoading(twice, List.of("n1")).lines())
                .anyMatch(line -> line.matches(COMPLAINT) && line.contains("Multiple leaf switches"));
    }

    private static void assertLoads(Topology topology) throws IOException {
        StringBuilder conf = new StringBuilder();
        new SlurmTree(topology, any -> true).writeConf(conf);
        List<String> hosts = topology.nodes().stream()
                .filter(Node::isHostAdapter)
                .flatMap(adapter -> SlurmNames.host(adapter).stream())
                .distinct()
                .toList();

        String log = SlurmCluster.logOfLoading(conf.toString(), hosts);

        assertThat(conf).contains("Slurm takes one leaf for each host");
        assertThat(log).contains("Switch level:0");
        assertThat(log.lines()).noneMatch(line -> line.matches(COMPLAINT));
    }
}
