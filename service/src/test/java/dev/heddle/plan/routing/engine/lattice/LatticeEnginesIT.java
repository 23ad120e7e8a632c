package dev.heddle.plan.routing.engine.lattice;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.format.OpenSmDumps;
import dev.heddle.format.RootedTopology;
import dev.heddle.format.TopologyWriter;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.Topology;
import dev.heddle.rig.Prerequisites;
import dev.heddle.rig.Rig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Has ibdmchk judge the engines on a shuffled torus that has lost a link, and perhaps a switch. With -a it takes the SL
 * of a switch's own packet for its first VL, whatever SL2VL says, so -a cannot judge torus-2QoS's early turns.
 */
class LatticeEnginesIT {
    @ParameterizedTest
    @CsvSource({"dor, true, -a -M", "lash, true, -a -M", "torus-2QoS, false, -a -M", "torus-2QoS, true, -M"})
    void ibdmchkFindsNoCreditLoop(String engine, boolean switchFailed, String checks) throws IOException {
        Prerequisites.program("ibdmchk");
        try (Rig rig = new Rig()) {
            Path out = rig.folder().resolve("out");
            String report = rig.heddle(
                            "route",
                            writeTorus(rig, switchFailed).toString(),
                            "--engine",
                            engine,
                            "--out",
                            out.toString())
                    .ok();
            assertThat(report).containsPattern("\"engine\" ?: ?\"" + engine + "\"");
            List<String> command = new ArrayList<>(List.of(("ibdmchk " + checks).split(" ")));
            addFile(command, "-s", out.resolve(OpenSmDumps.SUBNET));
            addFile(command, "-f", out.resolve(OpenSmDumps.FDBS));
            addFile(command, "-m", out.resolve(OpenSmDumps.MULTICAST_FDBS));
            addFile(command, "-c", out.resolve(OpenSmDumps.PATH_SLS));
            addFile(command, "-d", out.resolve(OpenSmDumps.SL2VL));
            // ibdmchk may crash after it has given its verdict, so only its output counts.
            assertThat(rig.run(command.toArray(String[]::new)).output())
                    .contains("no credit loops found")
                    .containsPattern("MFT added [1-9]");
        }
    }

    private static Path writeTorus(Rig rig, boolean switchFailed) throws IOException {
        Grid grid = Grid.shuffled("6T 5T 3T", 1).cut("4,0,0", "4,1,0");
        if (switchFailed) {
            grid.remove("2,3,1", "2,3,1-h0");
        }
        Topology topology = grid.task(1).graph().topology();
        StringBuilder text = new StringBuilder();
        TopologyWriter.write(new RootedTopology(topology, new PortId(grid.guid("0,0,0-h0"), 1)), text);
        return rig.write("torus.topo", text.toString());
    }

    private static void addFile(List<String> command, String flag, Path file) {
        if (Files.exists(file)) {
            command.addAll(List.of(flag, file.toString()));
        }
    }
}
