package dev.heddle.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.format.OpenSmDumps;
import dev.heddle.format.TopologyWriter;
import dev.heddle.format.generate.FabricSpec;
import dev.heddle.rig.Ibsim;
import dev.heddle.rig.Rig;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** ibdmchk judges our tables, and we judge OpenSM's. */
class RouteIT {
    @AutoClose
    private final Rig rig = new Rig();

    private Path generate(String spec) {
        return rig.write(
                "fabric.topo", TopologyWriter.text(FabricSpec.parse(spec).generate()));
    }

    private static JsonNode json(Rig.Outcome outcome) {
        return JsonMapper.shared().readTree(outcome.output());
    }

    /** Its exit status says nothing, as it may crash after a pass. */
    private String ibdmchk(boolean withVls) {
        List<String> command = new ArrayList<>(List.of(
                "ibdmchk",
                "-a",
                "-M",
                "-s",
                OpenSmDumps.SUBNET,
                "-f",
                OpenSmDumps.FDBS,
                "-m",
                OpenSmDumps.MULTICAST_FDBS));
        if (withVls) {
            command.addAll(List.of("-c", OpenSmDumps.PATH_SLS, "-d", OpenSmDumps.SL2VL));
        }
        return rig.run(command.toArray(String[]::new)).output();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            auto       | random:24:4:2,shuffle
            auto       | dragonfly:3:1:2
            updn       | fattree3:6,fail=0.05,shuffle
            dnup       | fattree2:8
            ftree      | fattree3:6,fail=0.05,shuffle
            dor        | mesh:4x4:2,shuffle
            lash       | torus:5x5:1,shuffle
            dfsssp     | torus:5x5:1
            nue        | random:24:4:2
            torus-2QoS | torus:5x5:1,shuffle
            """)
    void ibdmchkFindsNoCreditLoop(String engine, String spec) {
        JsonNode report = json(rig.heddle("route", generate(spec).toString(), "--engine", engine, "--out", "."));

        assertThat(report.get("refusals")).isEmpty();
        assertThat(ibdmchk(Files.exists(rig.folder().resolve(OpenSmDumps.PATH_SLS))))
                .contains("no credit loops found")
                .containsPattern("MFT added [1-9]\\d* edges")
                .doesNotContain("-E-");
    }

    @Test
    void ibdmchkFindsTheLoopsThatVlsBreakWhenItIsNotToldOfThem() {
        rig.heddle("route", generate("torus:5x5:1").toString(), "--engine", "torus-2QoS", "--out", ".")
                .ok();

        assertThat(ibdmchk(false)).contains("credit loops in routing").doesNotContain("no credit loops found");
    }

    /** A ring of 8 switches with 7 hosts each has 64 LIDs, the last of which dump_fts leaves out. */
    @ParameterizedTest
    @CsvSource({"minhop, UNSOUND", "updn, SOUND"})
    void auditsOpenSmAsIbdmchkDoes(String engine, String verdict) {
        Ibsim ibsim = rig.ibsim(generate("torus:8:7"));
        rig.write("roots", "0x0002c90200000010\n");
        ibsim.openSmOnce("-R", engine, "-a", "roots", "-D", "0x43");
        rig.write("discovered", ibsim.run("ibnetdiscover").ok());
        rig.write("fts", ibsim.run("dump_fts").ok());

        JsonNode ofDump = json(rig.heddle("verify", "fabric.topo", OpenSmDumps.LFTS));
        JsonNode ofSwitches = json(rig.heddle("verify", "discovered", "fts"));

        assertThat(ibdmchk(false).contains("no credit loops found")).isEqualTo(verdict.equals("SOUND"));
        assertThat(ofDump.get("verdict").asString()).isEqualTo(verdict);
        assertThat(ofSwitches.get("verdict").asString()).isEqualTo(verdict);
        assertThat(ofSwitches.get("unreachablePathCount").asInt()).isZero();
        assertThat(ofSwitches.get("notes").toString()).contains("multiple of 64");
    }
}
