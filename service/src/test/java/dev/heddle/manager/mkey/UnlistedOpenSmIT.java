package dev.heddle.manager.mkey;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.format.TopologyWriter;
import dev.heddle.format.generate.FabricSpec;
import dev.heddle.rig.Daemon;
import dev.heddle.rig.Ibsim;
import dev.heddle.rig.Rig;
import dev.heddle.rig.Served;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** The real OpenSM under ibsim, at priority 15 and with the default SM_Key, which Heddle has too. */
class UnlistedOpenSmIT {
    private static final String HEDDLE = "0x0002c90300000011";
    private static final String OPENSM = "0x0002c90300000081";
    private static final String SUBNET = "/v1/subnets/default";

    @Test
    void itIsReportedAndGetsTheFabricOnlyOnceItIsListed() throws IOException {
        try (Rig rig = new Rig()) {
            Ibsim ibsim = rig.ibsim(rig.write(
                    "fabric.topo",
                    TopologyWriter.text(FabricSpec.parse("fattree2:4").generate())));
            Path config = rig.write("heddle.yaml", "heddle.allowed-managers: [" + HEDDLE + "]\n");
            Served heddle = ibsim.serve("--config", config.toString()).awaitSubnetUp();

            // ibsim neither answers nor times out the traps by which OpenSM claims the fabric, so they would fill its
            // window.
            Daemon openSm = ibsim.at("H-0002c90300000080").openSm("--priority", "15", "--maxsmps", "0");
            openSm.awaitOutput("Entering STANDBY state");
            heddle.rest()
                    .post(SUBNET + "/sweeps", "{\"kind\": \"HEAVY\", \"wait\": true}")
                    .json();

            assertThat(heddle.process().output())
                    .contains(OPENSM, "not in allowed-managers")
                    .doesNotContain("now standby");
            assertThat(heddle.rest().get(SUBNET).json().at("/problems/0/kind").asString())
                    .isEqualTo("UNLISTED_MANAGER");
            assertThat(heddle.rest().get("/actuator/prometheus").text())
                    .containsPattern("heddle_key_problems\\{kind=\"unlisted_manager\".*} 1");
            assertThat(ibsim.run("sminfo").ok()).contains("0x2c90300000011", "SMINFO_MASTER");
            assertThat(openSm.output()).doesNotContain("Entering MASTER state");

            rig.write("heddle.yaml", "heddle.allowed-managers: [" + HEDDLE + ", " + OPENSM + "]\n");
            heddle.rest().post("/v1/settings:reload", "{}").json();
            openSm.awaitOutput("Entering MASTER state");
        }
    }
}
