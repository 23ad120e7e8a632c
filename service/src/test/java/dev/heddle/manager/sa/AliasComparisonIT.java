package dev.heddle.manager.sa;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.format.RootedTopology;
import dev.heddle.format.TopologyWriter;
import dev.heddle.format.generate.TestFabric;
import dev.heddle.rig.Daemon;
import dev.heddle.rig.Ibsim;
import dev.heddle.rig.Rig;
import dev.heddle.rig.Served;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** OpenSM and then Heddle answer one host in ibsim. No port there takes a Set of GUIDInfo, so only the SAs are compared. */
class AliasComparisonIT {
    /** The hosts between the routers give r2 the higher GUID with the lower last byte, which a wildcard prefers. */
    private static final TestFabric FABRIC = new TestFabric()
            .switches("s")
            .host("manager", "s")
            .host("a", "s")
            .host("b", "s")
            .router("r1")
            .link("r1", "s")
            .hosts("s", 11)
            .router("r2")
            .link("r2", "s");

    @Test
    void aliasesAndPrefixRoutesGetTheSameAnswers() throws IOException {
        try (Rig rig = new Rig()) {
            Ibsim ibsim = rig.ibsim(rig.write(
                    "fabric.topo",
                    TopologyWriter.text(new RootedTopology(FABRIC.build(), FABRIC.portId("manager", 1)))));
            Path routes = rig.write("routes", "fec0000000000001 " + FABRIC.portGuid("r1") + "\n0xfec0000000000002 *\n");
            Path options = rig.write("opensm.conf", "sm_assigned_guid 0x2a\nforce_log_flush TRUE\n");
            List<String> byOpenSm;
            try (Daemon openSm =
                    ibsim.openSm("--config", options.toString(), "--prefix_routes_file", routes.toString())) {
                openSm.awaitOutput("SUBNET UP");
                byOpenSm = answers(ibsim);
                openSm.stop();
            }
            Served heddle = ibsim.serve("--heddle.sm-assigned-guid=0x2a", "--heddle.prefix-routes-file=" + routes)
                    .awaitSubnetUp();

            assertThat(answers(ibsim)).containsExactlyElementsOf(byOpenSm).contains("chosen: 14052a");
            assertThat(byOpenSm)
                    .filteredOn(answer -> !answer.contains("status"))
                    .hasSizeGreaterThan(12);
            assertThat(heddle.rest()
                            .get("/v1/subnets/default/ports?aliasedOnly=true")
                            .json()
                            .at("/ports/0/aliases/0/pending")
                            .asBoolean())
                    .isTrue();
        }
    }

    private static List<String> answers(Ibsim ibsim) {
        return ibsim.at("H-" + FABRIC.guid("a").digits())
                .run(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        AliasProbe.class.getName(),
                        FABRIC.portGuid("b").toString())
                .ok()
                .lines()
                .filter(line -> line.startsWith(AliasProbe.MARK))
                .map(line -> line.substring(AliasProbe.MARK.length()))
                .toList();
    }
}
