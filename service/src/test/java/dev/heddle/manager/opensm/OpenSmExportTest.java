package dev.heddle.manager.opensm;

import static dev.heddle.policy.audit.ChangeOptions.APPLY;
import static dev.heddle.rig.LocalHeddle.DEFAULT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Splitter;
import dev.heddle.format.export.LidCache;
import dev.heddle.ib.Gid;
import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.ib.Mtu;
import dev.heddle.ib.PKey;
import dev.heddle.manager.mkey.ManagementKey;
import dev.heddle.manager.state.SubnetStores;
import dev.heddle.manager.subnet.Bench;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.manager.subnet.SubnetSettings;
import dev.heddle.model.lid.LidMap;
import dev.heddle.model.lid.LidRange;
import dev.heddle.plan.Planners;
import dev.heddle.policy.groups.GroupParameters;
import dev.heddle.policy.partition.PartitionFile;
import dev.heddle.policy.partition.PathLimits;
import dev.heddle.rig.Cli;
import dev.heddle.rig.LocalHeddle;
import dev.heddle.util.change.RefusedException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

public class OpenSmExportTest {
    /** The files of a subnet's export, by name. */
    public static Map<String, String> export(Subnet subnet, Map<String, String> given) throws IOException {
        ByteArrayOutputStream zip = new ByteArrayOutputStream();
        OpenSmExport.of(subnet, subnet.snapshot(), "/x/", given).writeZip(zip);
        return unzip(zip.toByteArray());
    }

    private static Map<String, String> unzip(byte[] bytes) throws IOException {
        Map<String, String> files = new LinkedHashMap<>();
        try (ZipInputStream zip = new ZipInputStream(new ByteArrayInputStream(bytes))) {
            for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                files.put(entry.getName(), new String(zip.readAllBytes(), UTF_8));
            }
        }
        return files;
    }

    @Test
    void settingsBecomeOptionsAndKeysStayOut() throws IOException {
        SubnetSettings qos = Bench.withQos(2);
        Subnet subnet = new Bench("fattree2:4")
                .bringUp(qos.withSweeps(qos.sweeps().withManagementKey(new ManagementKey(0x5ec2e7, 1, 0))));

        Map<String, String> files = export(
                subnet, Map.of("babbling-port-policy", "true", "sm-sl", "1", "congestion-control.enabled", "true"));

        assertThat(files.get("opensm.conf").lines())
                .contains(
                        "routing_engine file,updn",
                        "lfts_file /x/lfts.dump",
                        "qos TRUE",
                        "qos_ca_sl2vl 0,1,0,1,0,1,0,1,0,1,0,1,0,1,0,1",
                        "qos_swe_vlarb_low 0:64,1:64",
                        "qos_swe_vlarb_high 0:0",
                        "babbling_port_policy TRUE",
                        "sm_sl 1")
                .noneMatch(line -> line.startsWith("qos_rtr_") || line.startsWith("allow_both_pkeys"));
        assertThat(files.get("roots.conf").lines()).hasSize(2);
        assertThat(files.get("README")).contains("heddle keys --save", "congestion-control.enabled");
        assertThat(files.values()).noneMatch(text -> text.contains("5ec2e7"));
    }

    @Test
    void aPartitionsSlTurnsQosOnWithoutWhichOpenSmPassesOverIt() throws IOException {
        Subnet subnet = new Bench("fattree2:4").bringUp();
        assertThat(export(subnet, Map.of()).get("opensm.conf")).doesNotContain("qos");

        subnet.partitions()
                .replaceAll(
                        PartitionFile.parse("text", "Blue=0x10, ipoib, sl=3 : ALL=full ;")
                                .partitions(),
                        APPLY);
        Map<String, String> files = export(subnet, Map.of());

        assertThat(files.get("opensm.conf").lines()).contains("qos TRUE");
        assertThat(files.get("README")).contains("writes SL2VL and arbitration tables");
    }

    @Test
    void theReadmeNamesWhatOpenSmHasNoPlaceFor() throws IOException {
        Subnet subnet = new Bench("fattree2:4").bringUp();
        assertThat(export(subnet, Map.of()).get("README")).doesNotContain("limits", "allowed-managers", "API");

        subnet.partitions()
                .create(
                        Optional.of(new PKey(0x10)),
                        empty -> empty.withLimits(new PathLimits(Mtu.BYTES_2048, null)),
                        Set.of(),
                        APPLY);
        subnet.membership().create(Gid.parse("ff12::77"), GroupParameters.DEFAULT, List.of(), APPLY);

        assertThat(export(subnet, Map.of("allowed-managers", "0")).get("README"))
                .contains("MTU and rate limits of 1 partition", "allowed-managers", "made through the API");
    }

    @Test
    void routesThatOpenSmCannotLoadSoundlyAreLeftOutAndTheReadmeSaysSo() throws IOException {
        Subnet subnet =
                new Bench("torus:5x5:1").bringUp(Bench.routed(SubnetSettings.DEFAULT, Planners.policy("torus-2QoS")));

        Map<String, String> files = export(subnet, Map.of());

        assertThat(files).containsKey("guid2lid").doesNotContainKey("lfts.dump");
        assertThat(files.get("opensm.conf"))
                .contains("routing_engine torus-2QoS,nue")
                .doesNotContain("sl2vl");
        assertThat(files.get("README")).contains("ROUTES WILL MOVE").doesNotContain("rm ");
    }

    @Test
    void aStandbyDoesNotKnowThePathsSlsAndRefuses() {
        Bench bench = new Bench("fattree2:4");
        bench.bringUp();
        Subnet standby = bench.start(bench.hosts().get(3), SubnetSettings.DEFAULT, SubnetStores.none());
        bench.settle();

        assertThatThrownBy(() -> export(standby, Map.of()))
                .isInstanceOf(RefusedException.class)
                .hasMessageContaining("the master is");
    }

    @Test
    void absentPortsKeepTheirLidsUnlessOthersHaveThem() throws IOException {
        LidMap present = new LidMap(Map.of(new Guid(1), new LidRange(new Lid(4), 1)));
        Map<Guid, Lid> remembered = Map.of(
                new Guid(1), new Lid(20),
                new Guid(2), new Lid(5),
                new Guid(3), new Lid(6),
                new Guid(4), new Lid(8),
                new Guid(5), new Lid(9));
        StringBuilder text = new StringBuilder();

        LidCache.write(present, remembered, 1, text);

        assertThat(Splitter.on("\n\n").omitEmptyStrings().split(text))
                .containsExactly(
                        "0x0000000000000001 0x0004 0x0005",
                        "0x0000000000000003 0x0006 0x0007",
                        "0x0000000000000004 0x0008 0x0008",
                        "0x0000000000000005 0x0009 0x0009");
    }

    @Test
    void theApiGivesAZipForAPlainPath() throws IOException {
        var rest = LocalHeddle.shared().rest();

        assertThat(unzip(rest.bytes(DEFAULT + "/exports/opensm").body()).get("opensm.conf"))
                .contains("lfts_file /etc/opensm/heddle/lfts.dump");
        for (String query :
                new String[] {"opensm?installPath=/a%0Alog_file", "opensm?installPath=a", "lfts?installPath=/a"}) {
            assertThat(rest.get(DEFAULT + "/exports/" + query).blamedField(400)).isEqualTo("installPath");
        }
    }

    @Test
    void theClientMakesAWholeFolderAndReplacesNothing(@TempDir Path folder) throws IOException {
        Cli cli = Cli.of(LocalHeddle.shared());
        Path own = Files.writeString(folder.resolve("opensm.conf"), "the site's");
        Path target = folder.resolve("heddle");

        assertThat(cli.run("export-opensm", folder.toString()).error(2)).contains("not an empty folder");
        assertThat(cli.run("export-opensm", folder.resolve("a b").toString()).error(2))
                .contains("--install-path");
        cli.run("export-opensm", target.toString(), "--subnet=absent").expect(4);
        assertThat(folder.toFile().list()).containsExactly("opensm.conf");
        assertThat(cli.run("export-opensm", target.toString(), "--install-path=/srv/osm")
                        .ok())
                .contains("cat /srv/osm/opensm.conf >> /etc/opensm/opensm.conf");

        assertThat(own).hasContent("the site's");
        assertThat(target.toFile().list())
                .containsExactlyInAnyOrder(
                        "README", "opensm.conf", "guid2lid", "lfts.dump", "roots.conf", "partitions.conf");
    }
}
