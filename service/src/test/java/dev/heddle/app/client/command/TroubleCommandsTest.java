package dev.heddle.app.client.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.heddle.ib.LinkSpeed;
import dev.heddle.ib.LinkWidth;
import dev.heddle.rig.Cli;
import dev.heddle.rig.Daemon;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The commands that say what is wrong, and those by which an operator answers. */
class TroubleCommandsTest extends Lab {
    @Test
    void aHealthyFabricGivesStatus0Everywhere() {
        assertThat(run("status").ok())
                .startsWith("Nothing needs attention.")
                .contains("MASTER on head mlx5_0[1]", "4 switches, 10 adapters, 14 of 14 links active", "SOUND");
        assertThat(run("why").ok()).contains("the whole fabric");
        assertThat(run("links --bad").ok()).isEmpty();
        assertThat(run("missing").ok()).isEmpty();
        assertThat(run("link leaf1[7]").ok()).contains("is ACTIVE", "Nothing has gone wrong");
        assertThat(run("links --traffic leaf1").rows()).hasSize(8);
    }

    @Test
    void simulatedCablesAreCutSlowedAndRestored() {
        assertThat(run("cable cut leaf1[7] --dry-run").ok()).startsWith("Would cut");
        assertThat(run("cable").ok()).isEmpty();

        run("cable slow leaf1[8]").ok();
        run("cable cut leaf1[7]").ok();
        assertThat(run("cable list").ok()).contains("leaf1[7]", "cut", "leaf1[8]", "slow");
        run("cable restore leaf1[7]").ok();
        run("cable restore leaf1[8]").ok();
        run("status").ok();
        assertThat(run("whoami").ok()).contains("anonymous", "operator");
    }

    @Test
    void theStatusLeadsWithALargeLoss() {
        run("cable cut leaf1[7]").ok();
        run("cable cut leaf1[8]").ok();

        assertThat(run("status").expect(1).out())
                .startsWith("Needs attention:\n  LOST_SWITCHES")
                .contains("3 of 4 switches lost");
    }

    @Test
    void aSlowLinkNeedsAttentionUntilItIsAcknowledged() {
        slowDown("leaf2", 8);

        assertThat(run("status").expect(1).out())
                .startsWith("Needs attention:\n  DEGRADED")
                .contains("leaf2[8]");
        assertThat(run("links --bad").expect(1).rows().get(1).get(0)).contains("leaf2[8]", "spine2[2]");
        run("links --bad --json").expect(1);
        run("links --bad leaf1").expect(0);

        assertThat(run("ack spine2[2] --reason T-17 --for 2d --dry-run").ok()).startsWith("Would acknowledge");
        run("status").expect(1);
        run("ack spine2[2] --reason T-17 --for 2d").ok();
        assertThat(run("status").ok()).contains("Also:", "(acknowledged)");
        assertThat(run("links --bad").ok()).contains("acknowledged");
        assertThat(run("acks").ok()).contains("T-17");

        run("unack leaf2[8]").ok();
        run("status").expect(1);
        assertThat(run("unack leaf2[8]").error(4)).contains("is not acknowledged");
    }

    @Test
    void switchesAndHostsAreAcknowledgedEvenWhileMissing() {
        controls().powerOff(guid("spine1"));
        controls().powerOff(guid("store"));
        sweep();

        for (String name : List.of("spine1", "store", "gpu[1-2]", "leaf1")) {
            cli.run("ack", name, "--reason", "known", "--until", "tomorrow 23:00")
                    .ok();
        }
        assertThat(run("missing").ok()).contains("ACKNOWLEDGED").doesNotContain("LOST");
        assertThat(run("ack nobody --reason known --for 1h").error(4)).contains("nobody");
        for (String name : List.of("spine1", "store", "gpu[1-2]", "leaf1")) {
            run("unack " + name).ok();
        }
        assertThat(run("acks").ok()).isEmpty();
    }

    @Test
    void whyNamesTheLinkItsStartTheJobAndWhatToDo() {
        run("job create train gpu[1-4] --pattern all-to-all").ok();
        slowDown("leaf2", 3);

        for (String scope : List.of("", " --job train", " gpu[1-4] --since 1h")) {
            Cli.Result why = run("why" + scope).expect(1);
            assertThat(why.out()).containsPattern("\n1\\. .*leaf2\\[3].*  SLOW");
            assertThat(why.out()).containsPattern("Began +\\d{4}-\\d\\d-\\d\\d \\d\\d:\\d\\d:\\d\\d \\(.* ago\\)");
            assertThat(why.out()).containsPattern("Jobs hit +train\n").containsPattern("To do +\\S");
        }
        assertThat(run("why --json").expect(1).json().at("/findings/0/kind").asString())
                .isEqualTo("SLOW");
        assertThat(run("link leaf2[3]").ok()).containsPattern("still +SLOW");
    }

    @Test
    void whyAnswersForTheHostsThatItKnowsAndNamesTheOthers() {
        assertThat(run("why gpu[1-4,77-78]").ok())
                .contains("for 4 hosts", "not all is known. Left out: 2 unknown hosts.")
                .containsPattern("(?s)Not known.*gpu\\[77-78]");
        assertThat(run("why gpu[77-78]").error(4)).contains("gpu77");
    }

    @Test
    void whyAndReachSayWhatTheyWereAskedAbout() {
        assertThat(run("why leaf1").ok())
                .contains("for the links of leaf1", "Looked at the links of leaf1,")
                .doesNotContain("whole fabric");
        assertThat(run("reach gpu1 gpu1").error(4)).contains("both ends name the same port");
    }

    @Test
    void whatIsMissingIsListedUntilItIsForgotten() {
        controls().powerOff(guid("store"));
        twin.cut("leaf1[7]");
        sweep();

        List<List<String>> missing = run("missing").expect(1).rows();
        assertThat(missing).hasSize(3);
        assertThat(missing.get(1)).startsWith("store mlx5_0", "host", "LOST").endsWith("leaf2[5]");
        assertThat(run("missing --all").rows()).hasSize(4);
        assertThat(run("status").expect(1).out()).contains("store", "leaf1[7]");
        assertThat(run("link leaf1[7]").ok()).contains("is down", "gone down 1 time.");
        assertThat(run("link leaf1[7] --json").json().at("/record/downCount").asInt())
                .isEqualTo(1);

        assertThat(run("forget --all --dry-run").ok()).startsWith("Would forget 1 node and 2 links");
        run("forget gpu1").error(4);
        assertThat(run("forget store leaf1[7]").ok()).startsWith("Forgot 1 node and 2 links");
        run("missing").expect(0);
        run("status").expect(0);
    }

    @Test
    void aLinkIsOneLink() {
        assertThat(run("link store").ok()).contains("leaf2[5]");
        assertThat(run("link gpu1").error(4)).contains("several links");
        assertThat(run("link leaf1").error(4)).contains("several links");
        run("link leaf1[6]").error(4);
    }

    @Test
    void aCablingFaultNeedsAttention() {
        twin.post("/expectedTopology:save", "{}").json();
        twin.cut("leaf1[7]");

        assertThat(run("status").expect(1).out()).contains("CABLING");
    }

    private void slowDown(String node, int number) {
        controls().degrade(port(node, number), LinkWidth.X1, LinkSpeed.SDR);
        await().atMost(Daemon.PATIENCE).until(() -> {
            sweep();
            return twin.get("").get("up").asBoolean()
                    && !twin.get("/unhealthyLinks").get("unhealthyLinks").isEmpty();
        });
    }
}
