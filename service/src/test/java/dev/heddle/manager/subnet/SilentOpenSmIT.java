package dev.heddle.manager.subnet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.rig.Daemon;
import dev.heddle.rig.Ibsim;
import dev.heddle.rig.Rig;
import dev.heddle.rig.Served;
import java.io.IOException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** SMInfo between Heddle and the real OpenSM under ibsim. SIGSTOP makes OpenSM as silent as routing does. */
class SilentOpenSmIT {
    private static final String OTHER_HOST = "H-0002c90300000200";
    private static final String WAIT = "manager 0x0002c90300000201 shows IsSM but does not answer";

    private final Rig rig = new Rig();
    private Ibsim ibsim;

    @BeforeEach
    void startIbsim() {
        ibsim = rig.ibsim(
                rig.write("fabric.topo", rig.heddle("generate", "fattree2:8").ok()));
    }

    @AfterEach
    void stopAll() throws IOException {
        rig.close();
    }

    @Test
    void aStandbyWaitsForAStoppedOpenSmAndReplacesOneThatStaysSo() {
        Daemon openSm = ibsim.at(OTHER_HOST).openSm("--priority", "9");
        openSm.awaitOutput("SUBNET UP");
        Served heddle = ibsim.serve();
        heddle.process().awaitOutput("now standby");
        assertWroteNothing(heddle);

        openSm.signal("STOP");
        heddle.process().awaitOutput(WAIT + "|now master");
        assertWroteNothing(heddle);
        openSm.signal("CONT");
        assertThat(ibsim.run("sminfo").ok()).contains("0x2c90300000201", "SMINFO_MASTER");
        assertWroteNothing(heddle);

        openSm.signal("STOP");
        heddle.awaitSubnetUp();
        assertThat(ibsim.run("sminfo").ok()).contains("0x2c90300000011", "SMINFO_MASTER");
        ibsim.crash(openSm);
    }

    @Test
    void aNewcomerWaitsForAStoppedOpenSmUntilThatDies() {
        Daemon openSm = ibsim.at(OTHER_HOST).openSm();
        openSm.awaitOutput("SUBNET UP");
        openSm.signal("STOP");

        Served heddle = ibsim.serve();
        heddle.process().awaitOutput(WAIT + "|now master");
        assertThat(heddle.process().output()).doesNotContain("now master");

        ibsim.crash(openSm);
        heddle.awaitSubnetUp();
    }

    @Test
    void openSmAndSminfoAcceptTheMarkedSmInfo() {
        Served heddle = ibsim.serve("--priority", "7").awaitSubnetUp();
        Daemon openSm = ibsim.at(OTHER_HOST).openSm("--priority", "1", "-D", "0x0F");

        openSm.awaitOutput("(?s)Entering STANDBY state(.*?Received SMInfo|.*?SMInfo dump){3}");

        assertThat(openSm.output()).doesNotContain("Entering MASTER state").doesNotContainPattern("ERR 2F\\p{XDigit}");
        assertThat(ibsim.run("sminfo").ok()).contains("0x2c90300000011", "priority 7", "SMINFO_MASTER");
        assertThat(heddle.process().output()).doesNotContain("now standby");
    }

    private static void assertWroteNothing(Served heddle) {
        assertThat(heddle.rest().get("/actuator/prometheus").text())
                .containsPattern("heddle_mads_sent_total\\{method=\"(?i:set)\".*} 0");
    }
}
