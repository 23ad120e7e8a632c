package dev.heddle.app.client.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.rig.Cli;
import dev.heddle.rig.ScratchTwin;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A range means the same in every command, and none does more than was named. */
class RangeCommandsTest extends Lab {
    @Test
    void aPartOfAnAcknowledgementEndsNothing() {
        ack("gpu[1-3]").ok();
        ack("leaf1[7-8]").ok();
        ack("spine[1-2]").ok();

        assertThat(run("unack gpu2").error(4)).contains("heddle unack 'gpu[1-3]'");
        assertThat(run("unack gpu[1-2]").error(4)).contains("heddle unack 'gpu[1-3]'");
        for (String part : List.of("leaf1[7]", "spine1[1]", "spine2", "gpu[1-3] spine1")) {
            assertThat(run("unack " + part).error(4)).contains("only part");
        }
        assertThat(run("acks").rows()).hasSize(4);

        run("unack gpu1 gpu[2-4]").ok();
        run("unack leaf1[7],spine2[1]").ok();
        cli.run("unack", run("acks").rows().get(1).get(0)).ok();
        assertThat(run("acks").ok()).isEmpty();
    }

    @Test
    void rangesAreAcknowledgedWhileTheyAreMissing() {
        controls().powerOff(guid("spine1"));
        controls().powerOff(guid("store"));
        sweep();

        for (String range : List.of("spine[1-2]", "spine1[1-2]", "store,gpu[1-2]")) {
            ack(range).ok();
            assertThat(run("missing").out()).contains("ACKNOWLEDGED");
            run("unack " + range).ok();
            assertThat(run("acks").ok()).isEmpty();
        }
    }

    @Test
    void aDirectorIsAllItsModules() {
        controls().describe(guid("spine1"), "MF0;core:MCS8500/S01/U1");
        controls().describe(guid("spine2"), "MF0;core:MCS8500/S02/U1");
        sweep();

        assertThat(ack("core").ok()).contains("core/S01", "core/S02");
        run("unack core/S01").error(4);
        run("unack core").ok();
    }

    @Test
    void aRefusedListAcknowledgesNothing() {
        assertThat(ack("spine[2]").ok()).startsWith("Acknowledged spine2 ");

        assertThat(ack("spine[1-2]").error(4)).contains("spine2 is already");
        assertThat(ack("leaf1,gpu1").error(4)).contains("of their own");
        assertThat(ack("leaf1[8-9]").error(4)).contains("no port 9");
        assertThat(run("acks").rows()).hasSize(2);
    }

    @Test
    void portsStandForTheirLinksAndNotForTheSwitch() {
        assertThat(run("links leaf1[1-3]").rows()).hasSize(4);
        assertThat(run("links --traffic leaf1[7] gpu3").rows()).hasSize(4);
        twin.cut("leaf2[3]");
        twin.cut("leaf2[4]");
        twin.cut("leaf2[7]");
        sweep();

        assertThat(run("missing leaf2[7]").expect(1).rows()).hasSize(2);
        assertThat(run("missing leaf2[8]").ok()).isEmpty();
        assertThat(run("forget leaf2[7-8]").error(4)).contains("'leaf2[8]' is not missing");
        run("forget gpu[4-5]").error(4);
        assertThat(run("forget leaf2[3-4]").ok()).startsWith("Forgot 0 nodes and 2 links");
    }

    @Test
    void portsOfAMissingSwitchDoNotStandForIt() {
        run("drain leaf1[7] leaf2[7]").ok();
        controls().powerOff(guid("spine1"));
        sweep();

        assertThat(run("undrain spine1[1-2]").ok()).hasLineCount(2);
        assertThat(run("forget spine1[1-2] --dry-run").ok()).startsWith("Would forget 0 nodes and 2 links");
        assertThat(run("forget spine[1]").ok()).startsWith("Forgot 1 node");
    }

    @Test
    void drainsOfSwitchesSayNothingOfWhatIsExpected() {
        try (ScratchTwin wide = ScratchTwin.generate("wide", "fattree2:6")) {
            Cli there = cli.with("HEDDLE_SUBNET", wide.id());

            assertThat(there.run("drain", "spine0", "--dry-run").ok()).isEqualTo("Would drain spine0\n");
            assertThat(there.run("drain", "spine[0-1]").ok().lines())
                    .containsExactly("spine0 is DRAINED: work can begin", "spine1 is DRAINED: work can begin");
        }
        assertThat(run("drain leaf2 --force").out())
                .contains("Cuts off", "gpu3")
                .doesNotContain("switch: leaf2");
    }

    @Test
    void anAtSignNamesNoFile(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("names"), "leaf1");

        assertThat(cli.run("nodes", "@" + file).error(4)).contains("'@");
    }

    private Cli.Result ack(String target) {
        return run("ack " + target + " --reason known --for 1h");
    }
}
