package dev.heddle.app.client.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.heddle.ib.Guid;
import dev.heddle.manager.subnet.Subnets;
import dev.heddle.rig.Daemon;
import dev.heddle.rig.ScratchTwin;
import dev.heddle.sim.VendorRouting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChangeCommandsTest extends Lab {
    @Test
    void aSwitchIsDrainedAndUndrained() {
        assertThat(run("drain spine1 --dry-run").ok()).startsWith("Would drain spine1\n");
        assertThat(drained()).isEmpty();

        assertThat(run("drain spine1 --reason firmware").ok()).startsWith("spine1 is DRAINED");
        assertThat(run("drains").expect(0).rows().get(1))
                .startsWith("spine1", "DRAINED")
                .endsWith("firmware");
        assertThat(run("status").ok()).contains("spine1 is DRAINED");
        assertThat(run("undrain spine1[1]").error(4)).contains("is not drained");
        assertThat(run("undrain spine1 --dry-run").ok()).isEqualTo("Would end the drain of spine1\n");
        assertThat(run("undrain spine1").ok()).isEqualTo("Ended the drain of spine1\n");
        assertThat(drained()).isEmpty();
    }

    @Test
    void twoTenantsNeedAttentionUntilTheDefaultPartitionIsLimited() {
        run("partition create blue gpu1 --exclusive").ok();
        assertThat(run("partition create BLUE gpu2").error(4)).contains("already");
        run("status").ok();
        run("partition create red gpu3 --exclusive").ok();
        assertThat(run("partition set red --name blue").error(4)).contains("already");

        assertThat(run("status").expect(1).out())
                .contains("TENANTS_NOT_ISOLATED", "partition add 0x7fff ALL --limited");
        run("partition add 0x7fff ALL --limited").ok();

        run("status").ok();
        run("reach gpu1 gpu3").expect(1);
    }

    @Test
    void aFileReplacesThePartitions(@TempDir Path folder) throws IOException {
        String file = Files.writeString(folder.resolve("partitions.conf"), "green=0x30 : ALL_CAS=full ;")
                .toString();

        assertThat(cli.run("partition", "import", file, "--dry-run").ok())
                .startsWith("Would import 2 partitions")
                .contains("there is no rule for the default partition");
        assertThat(run("partition list").ok()).doesNotContain("green");
        cli.run("partition", "import", file).ok();

        assertThat(run("partition list").ok()).contains("green");
        assertThat(run("partition import nowhere").error(2)).contains("no such file");
        assertThat(run("confirm").ok()).startsWith("Nothing awaits");
    }

    @Test
    void bracketsHoldPortsOrMakeAListAsTheFabricHasIt() {
        run("drain spine1[1-2]").ok();
        assertThat(twin.get("/drains").get("drains")).hasSize(2).allMatch(drain -> drain.has("link"));
        assertThat(run("undrain spine1").error(4)).contains("is not drained");
        run("undrain leaf1[7],leaf2[7]").ok();

        run("drain spine[2]").ok();
        assertThat(drained()).containsExactly("spine2");
    }

    @Test
    void aDrainIsEndedByTheNameThatIsPrinted() {
        run("drain leaf1[7]").ok();

        cli.run("undrain", drained().get(0)).ok();

        assertThat(drained()).isEmpty();
    }

    @Test
    void aDrainIsEndedWhileItsSwitchIsDown() {
        run("drain spine1[2]").ok();
        run("drain spine1").ok();
        controls().powerOff(guid("spine1"));
        sweep();

        assertThat(run("drains").ok()).contains("ABSENT");
        run("undrain spine[1-1] spine1[2]").ok();
        assertThat(drained()).isEmpty();
    }

    @Test
    void drainsThatTogetherCutOffHostsLeaveNothingDrained() {
        assertThat(run("drain spine[1-2]").error(4)).contains("cut off");
        run("drain spine1 spine9").error(4);

        assertThat(drained()).isEmpty();
    }

    @Test
    void aHostStandsForItsLinksAndNeedsForce() {
        assertThat(run("drain gpu3").error(4)).contains("--force");

        assertThat(run("drain gpu3 --force").out()).contains("Cuts off", "gpu3 mlx5_1");
        assertThat(drained()).hasSize(2);
        run("undrain gpu3").ok();
        assertThat(drained()).isEmpty();
    }

    @Test
    void aDrainThatASwitchMayIgnoreIsTrouble() {
        try (ScratchTwin tree = ScratchTwin.generate("adaptive", "fattree2:4")) {
            Guid leaf = Guid.parse(tree.get("/nodes:lookup?q=leaf1").get("guid").asString());
            heddle.server()
                    .bean(Subnets.class)
                    .simulator(tree.id())
                    .orElseThrow()
                    .controls()
                    .setVendorRouting(leaf, VendorRouting.ADAPTIVE);
            heddle.sweep(tree.path());

            assertThat(run("drain spine0 --subnet adaptive").expect(1).out()).startsWith("spine0 is DRAINING");
        }
    }

    @Test
    void aDrainThatIsNeededAgainIsTrouble() {
        run("drain leaf1[7]").ok();
        twin.cut("leaf1[8]");

        assertThat(run("drains").expect(1).out()).contains("NEEDED");
    }

    @Test
    void aForecastIsTroubleIfItCutsOffAHost() {
        run("job create train gpu[1-4]").ok();

        assertThat(run("what-if spine1 leaf2[7]").ok())
                .containsPattern("Cuts off +nobody")
                .contains("train");
        assertThat(run("what-if leaf2[1-2]").expect(1).out()).contains("2 host ports: gpu3");
        assertThat(run("what-if gpu4 --json")
                        .expect(1)
                        .json()
                        .at("/cutOff/hostCount")
                        .asInt())
                .isEqualTo(2);
        assertThat(run("what-if --engine updn").ok()).containsPattern("Engine +\\w+ +updn");
        assertThat(run("what-if --max-vls 99").error(4)).contains("from 1 to 15");
    }

    @Test
    void hostsEnterMoveBetweenAndLeavePartitions() {
        assertThat(run("partition create blue gpu[1-2] --exclusive --pkey 0x10").ok())
                .isEqualTo("Created blue (0x0010): 4 members\n");
        run("partition create team/red --ipoib").ok();
        run("partition set team/red --name red --exclusive").ok();
        assertThat(run("partition add red gpu2").error(4)).contains("gpu2", "blue");
        run("partition add red store --limited").ok();

        run("partition move blue red gpu2 --dry-run").ok();
        assertThat(run("partition of gpu2").ok()).contains("blue").doesNotContain("red");
        run("partition move blue red gpu2").ok();
        assertThat(run("partition of gpu2").ok()).contains("red").doesNotContain("blue");
        assertThat(run("partition show red").ok())
                .contains("exclusive, IPoIB")
                .containsPattern("store mlx5_0\\[1] +limited +APPLIED");
        assertThat(run("partition show red --json").json().get("members")).hasSize(3);

        assertThat(run("partition remove red gpu2").ok()).endsWith("1 member\n");
        run("partition set red --no-exclusive").ok();
        assertThat(run("partitions").rows())
                .map(row -> row.get(4))
                .filteredOn(traits -> traits.contains("exclusive"))
                .hasSize(1);
        run("partition delete red --dry-run").ok();
        run("partition delete red").ok();
        assertThat(run("partition show red").error(4)).contains("red");
    }

    @Test
    void aReplacedAdapterIsMended() {
        Guid old = guid("store");
        Guid spare = guid("gpu4");
        run("partition create blue store").ok();
        controls().powerOff(old);
        controls().powerOff(spare);
        sweep();
        controls().duplicateGuids(old, spare);
        controls().powerOn(old);
        await().atMost(Daemon.PATIENCE)
                .until(() -> run("partition show blue").ok().contains("REPLACED by"));

        assertThat(run("status").expect(1).out()).contains("'heddle partition mend'");
        assertThat(run("partition mend store").ok())
                .startsWith("Replaced 1 port")
                .contains("leaf2[5]");
        await().atMost(Daemon.PATIENCE)
                .until(() -> run("partition show blue").ok().contains("APPLIED"));
    }

    @Test
    void aJobIsCreatedRenewedOptimisedAndDeleted() {
        assertThat(run("job create train gpu[1-3] gpu4 --ttl 2h --dry-run").ok())
                .startsWith("Would create job train");
        assertThat(run("job").ok()).isEmpty();

        assertThat(run("job create train gpu[1-3] gpu4 --ttl 2h").ok()).contains("ROUTED", "ring on 2 rails");
        run("job create etl --flow gpu1,store,0.5 --flow gpu2,store").ok();
        run("job create train head store").error(4);
        assertThat(run("job create other gpu1 gpu9").error(4)).contains("--ignore-unknown-hosts");
        assertThat(run("jobs").rows()).map(row -> row.get(0)).containsExactly("JOB", "etl", "train");
        assertThat(run("job renew train --ttl 3d").ok()).containsPattern("\\(in (3d|2d23h)\\)");
        assertThat(run("job show train").ok()).contains("gpu1, gpu2, gpu3, gpu4", "of line rate");
        assertThat(run("job optimize --dry-run").ok())
                .startsWith("Would change")
                .contains("etl", "(mean)");

        run("job delete train").ok();
        run("job show train").error(4);
    }

    private List<String> drained() {
        return run("drains").rows().stream().skip(1).map(row -> row.get(0)).toList();
    }
}
