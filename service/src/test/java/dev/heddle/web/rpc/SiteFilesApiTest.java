package dev.heddle.web.rpc;

import static dev.heddle.rig.LocalHeddle.DEFAULT;
import static dev.heddle.rig.LocalHeddle.SCRATCH;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.format.TopologyWriter;
import dev.heddle.format.generate.FabricSpec;
import dev.heddle.manager.subnet.Subnets;
import dev.heddle.model.topology.Link;
import dev.heddle.rig.LocalHeddle;
import dev.heddle.rig.Rest;
import dev.heddle.sim.Simulator;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;

/** Cabling and the exports, through the API. */
class SiteFilesApiTest {
    private static final String EXPECTED = SCRATCH + "/expectedTopology";

    private final LocalHeddle heddle = LocalHeddle.shared();
    private final Rest rest = heddle.rest();
    private final Rest files = rest.withHeader("Content-Type", "text/plain");

    private List<JsonNode> faults(String query) {
        return rest.list(SCRATCH + "/cablingFaults" + query, "cablingFaults");
    }

    @Test
    void aCableThatIsPulledAfterSavingIsMissing() {
        heddle.sweep(SCRATCH);
        assertThat(rest.post(EXPECTED + ":save", "{}").json().get("linkCount").asInt())
                .isEqualTo(64);
        assertThat(faults("")).isEmpty();
        Simulator simulator =
                heddle.server().bean(Subnets.class).simulator("scratch").orElseThrow();
        Link link = simulator.topology().links().get(4);

        simulator.controls().cut(link.a());
        try {
            heddle.sweep(SCRATCH);
            assertThat(faults(""))
                    .singleElement()
                    .returns(
                            "no link from 'leaf0' port 5 to 'spine0' port 1",
                            fault -> fault.get("detail").asString())
                    .returns(
                            "spine0",
                            fault -> fault.at("/expected/b/description").asString());
        } finally {
            simulator.controls().restore(link.a());
            for (int sweeps = 0; sweeps < 1000 && !faults("").isEmpty(); sweeps++) {
                heddle.sweep(SCRATCH);
            }
        }

        assertThat(faults("")).isEmpty();
        rest.delete(EXPECTED).json();
        rest.get(SCRATCH + "/cablingFaults").problem(404);
    }

    @Test
    void anUploadIsComparedAndABadOneChangesNothing() {
        String plan = TopologyWriter.text(
                        FabricSpec.parse("fattree2:8,fail=0.125").generate())
                .replace("4xEDR", "4xHDR");
        files.post(EXPECTED + ":upload", plan).json();

        assertThat(files.post(EXPECTED + ":upload", plan.substring(0, 2000))
                        .problem(400)
                        .toString())
                .contains("line ");
        assertThat(files.post(EXPECTED + ":upload", "include other.topo\n").blamedField(400))
                .isEqualTo("file");
        assertThat(rest.get(SCRATCH + "/exports/expected-topology").text()).isEqualTo(plan);
        assertThat(faults("?kind=EXTRA")).hasSize(4);
        assertThat(faults("?kind=SLOW")).hasSize(60);
    }

    @Test
    void slurmGetsTheTreeForTheAdaptersAskedFor() {
        assertThat(rest.get(DEFAULT + "/exports/slurm?adapter=mlx5_*").text())
                .contains("SwitchName=leaf1 Nodes=node[00004-00007]\n")
                .endsWith("SwitchName=spine0 Switches=leaf[0-7]\n");
        assertThat(rest.get(DEFAULT + "/exports/slurm-yaml").text()).contains("children: \"leaf[0-7]\"");
        assertThat(rest.get(DEFAULT + "/exports/slurm?adapter=mlx5_1").blamedField(404))
                .isEqualTo("adapter");
    }

    @Test
    void drawingsAndTablesHaveEveryLinkAndPort() {
        assertThat(rest.get(DEFAULT + "/exports/graphviz").text().lines())
                .filteredOn(line -> line.contains(" -- "))
                .hasSize(64);
        assertThat(rest.get(DEFAULT + "/exports/links-csv").text().lines().skip(1))
                .hasSize(64)
                .allMatch(row -> row.endsWith(",ACTIVE,4x,EDR,100") && row.split(",", -1).length == 12);
        assertThat(rest.get(DEFAULT + "/exports/ports-csv").text().lines())
                .hasSize(1 + 12 * 9 + 32)
                .allMatch(row -> row.split(",", -1).length == 14);
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.MATCH_NONE, names = "SLURM.*")
    void aFormatRefusesAFilterThatItWouldIgnore(ExportFormat format) {
        assertThat(rest.get(DEFAULT + "/exports/" + format.id() + "?adapter=mlx5_0")
                        .blamedField(400))
                .isEqualTo("adapter");
    }

    @Test
    void anUploadThatWouldLosePartitionsIsRefused() {
        String upload = SCRATCH + "/partitions:import?validateOnly=true";
        String conf = "A=1 : ALL ; # the first\nB=2 : ALL ;\n";

        assertThat(files.post(upload, conf).json().get("partitions")).hasSize(3);
        assertThat(files.post(upload, conf.replace("\n", "")).problem(400).toString())
                .contains("--data-binary");
        assertThat(files.post(upload, "\uFEFF" + conf).json().at("/warnings/0").asString())
                .contains("line 1: OpenSM can misread or reject");
        assertThat(rest.withHeader("Content-Type", "multipart/form-data; boundary=x")
                        .post(upload, "--x\r\n\r\n" + conf + "\r\n--x--\r\n")
                        .problem(400)
                        .toString())
                .contains("not part of a form");
    }
}
