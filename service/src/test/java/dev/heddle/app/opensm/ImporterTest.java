package dev.heddle.app.opensm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.heddle.format.FormatException;
import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.model.Values;
import dev.heddle.policy.partition.Access;
import dev.heddle.rig.Prerequisites;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ImporterTest {
    @TempDir
    Path folder;

    private Installation read(String conf) throws IOException {
        return Importer.read(write("opensm.conf", conf), Importer.Flags.NONE);
    }

    private Path write(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text);
    }

    private static String report(Installation found) {
        return String.join("\n", found.report().lines(false));
    }

    @Test
    void carriesOverWhatHasASettingAndListsTheRest() throws IOException {
        Installation found = read("""
                # the site's options
                sm_priority 3
                sm_priority\t0xe   # the later line counts
                routing_engine "FTREE,nue,pqft,no_fallback"
                m_key 4660
                packet_life_time 18
                subnet_timeout 024
                sweep_interval 10
                hop_weights_file (null)
                vs_key 0x5ec2e7
                qos FALSE
                qos_sl2vl 0,1
                cc_ca_cong_setting_ccti_timer 0 \t 0
                guid 0x2c90300001235
                """);

        assertThat(found.settings())
                .isEqualTo(Map.of(
                        "priority", "14",
                        "engine", "ftree,nue",
                        "max-vls", "1",
                        "m-key", "0x0000000000001234",
                        "subnet-timeout", "20"));
        assertThat(found.port()).contains("0x0002c90300001235");
        assertThat(found.report().warnings())
                .hasSize(2)
                .anyMatch(line -> line.endsWith("no engine 'pqft'."))
                .anyMatch(line -> line.contains("auto routes the fabric"));
        assertThat(report(found))
                .contains("line 10: vs_key\n", "qos_sl2vl: qos is FALSE; import with --qos")
                .doesNotContain("5ec2e7", "4660");
    }

    @Test
    void aVendorsFileBeginsWithWhatIsLostAndCountsTheRest() throws IOException {
        Installation found = read("""
                smp_threads 0
                routing_engine ar_ftree
                virt_enabled 2
                sharp_enabled 2
                tenants_policy_enabled TRUE
                router_policy_enabled FALSE
                topo_config_enabled FALSE
                hm_num_reboots 10
                max_topologies_per_sw 4
                enable_something_new TRUE
                """);

        List<String> lines = found.report().lines(false);
        assertThat(lines.subList(0, 6))
                .map(line -> line.split("[(:]", 2)[0].strip())
                .containsExactly(
                        "Lost in the move", "Adaptive routing", "SR-IOV virtual ports", "SHARP", "Tenant policy", "");
        assertThat(found.settings()).isEqualTo(Map.of("engine", "ftree"));
        assertThat(report(found))
                .contains("6 other options", "turn something on: enable_something_new.")
                .doesNotContain("minhop", "max_topologies_per_sw", "logs");
        assertThat(found.report().lines(true)).contains("  line 9: max_topologies_per_sw '4'");
    }

    @Test
    void theReportSaysThatTheKeysOfSelfMoveWithTheManager() throws IOException {
        write("partitions.conf", "Default=0x7fff, ipoib : ALL=full ;\n");
        assertThat(report(read("sm_priority 1"))).doesNotContain("SELF");

        write("partitions.conf", "Default=0x7fff, ipoib : ALL, SELF=full ;\n");
        assertThat(report(read("sm_priority 1"))).contains("SELF will be Heddle's port");
    }

    @Test
    void aVendorsFileWithoutAnEngineRoutesAdaptively() throws IOException {
        assertThat(read("virt_enabled 1").report().losses())
                .singleElement()
                .asString()
                .startsWith("Adaptive routing");
        assertThat(read("virt_enabled 0\nrouting_engine updn").report().losses())
                .isEmpty();
    }

    @Test
    void keysForEachPortGetANewSecretAndTheKeysThatPortsHold() throws IOException {
        String conf = "routing_engine updn\nm_key 0x77\nm_key_per_port TRUE\nallowed_sm_guids 0x5, 0x6\n";
        assertThat(read(conf).report().warnings()).singleElement().asString().contains("--guid2mkey");
        Path keys = write("guid2mkey", "0x5 0x77\n\n0x6 0x78\n");

        Installation found = read(conf);

        assertThat(found.report().warnings()).isEmpty();
        assertThat(found.settings())
                .containsEntry("m-key-per-port", "true")
                .containsEntry("guid2mkey-file", keys.toString())
                .containsEntry("allowed-managers", "0x0000000000000005,0x0000000000000006");
        assertThat(found.settings().get("m-key"))
                .isNotIn("0x0000000000000077", read(conf).settings().get("m-key"));
        assertThat(report(found)).doesNotContain(found.settings().get("m-key").substring(2));
    }

    @Test
    void aCacheThatHoldsOnlyTheCommonKeyIsNotNeeded() throws IOException {
        write("guid2mkey", "0x5 0x77\n\n0x6 0x0\n");

        assertThat(read("m_key 0x77").settings()).containsOnlyKeys("m-key");
        assertThat(read("m_key 0x78").settings()).containsOnlyKeys("m-key", "guid2mkey-file");
    }

    @Test
    void congestionControlHasALineForEachSl() throws IOException {
        Installation found = read("""
                congestion_control TRUE
                cc_ca_cong_setting_ccti_timer 2 0x10
                cc_ca_cong_setting_ccti_timer 0 150
                cc_ca_cong_setting_ccti_timer 16 1
                cc_ca_cong_setting_ccti_min 2 0
                cc_cct 0:0,0:1,
                """);

        assertThat(found.settings())
                .isEqualTo(Map.of(
                        "congestion-control.enabled", "true",
                        "congestion-control.ca-cong-setting-ccti-timer", "0 150,2 16",
                        "congestion-control.cct", "0:0,0:1"));
        assertThat(found.report().warnings()).singleElement().asString().startsWith("line 4: ");
    }

    /** Under OpenSM 3.3.23, such files make every port a full member. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "# No tenants yet.\n#birch=0x10, ipoib : ALL=full ;\n",
                "\uFEFF",
                "\uFEFF# none\n",
                "# none\r\n\r\n",
                " \t\n\n",
                ";",
                " ; ; # none\n"
            })
    void aPartitionFileWithoutRulesIsNoFile(String text) throws IOException {
        write("partitions.conf", text);

        Installation found = read("sm_priority 3");

        assertThat(found.partitions()).isEmpty();
        assertThat(report(found)).contains("partitions.conf has no rules").doesNotContain("limited");
    }

    @Test
    void aPartitionsSlCountsOnlyWithQos() throws IOException {
        Files.writeString(folder.resolve("partitions.conf"), "A=1, sl=3 : 0x5 ;");

        Installation without = read("sm_priority 3");

        assertThat(without.partitions().get(0).serviceLevel()).isZero();
        assertThat(without.report().warnings()).anyMatch(note -> note.contains("line 1: sl=3 is passed over"));
        assertThat(read("qos TRUE").partitions().get(0).serviceLevel()).isEqualTo(3);
    }

    @Test
    void findsItsFilesInACopyOfOpenSmsFolder() throws IOException {
        write("partitions.conf", "A=1 : 0x5=both ;");
        write("guid2lid", "0x5 0x0009 0x0009\n");
        write("roots", "0x7\n");

        Installation found = read("partition_config_file /etc/rdma/partitions.conf\nroot_guid_file /elsewhere/roots\n");

        assertThat(found.partitions().get(0).members()).containsExactly(Values.member(new Guid(5), Access.FULL));
        assertThat(found.lids()).isEqualTo(Map.of(new Guid(5), new Lid(9)));
        assertThat(found.settings())
                .isEqualTo(Map.of("root-guid-file", folder.resolve("roots").toString()));
        assertThat(read("allow_both_pkeys TRUE").partitions().get(0).members())
                .containsExactly(Values.member(new Guid(5), Access.BOTH));
    }

    @Test
    void aRootFileMayNameAPortGroupAndANameMayBeGivenTwice() throws IOException {
        write("groups", "port-group\nname: top_tier\nport-guid: 0x30, 0x40\nend-port-group\n");
        write("roots", "top_tier\n");
        write("names", "0x10 \"leaf, rack 1\"\n0x10 \"leaf, rack 7\"\n");

        Installation found =
                read("routing_engine ar_updn\nroot_guid_file roots\npgrp_policy_file groups\nnode_name_map_name names");

        assertThat(found.settings())
                .containsOnlyKeys("engine", "root-guid-file", "port-groups-file", "node-name-map")
                .containsEntry("engine", "ftree,updn");
        assertThat(found.report().warnings()).singleElement().asString().contains("names, line 2");
    }

    @Test
    void aQosPolicyCountsOnlyWithQos() throws IOException {
        write("qos-policy.conf", "qos-ulps\ndefault : 1\nend-qos-ulps\n");

        assertThat(read("qos TRUE").qosPolicy().isEmpty()).isFalse();
        assertThat(read("qos FALSE").qosPolicy().isEmpty()).isTrue();
        assertThat(read("qos FALSE").report().warnings())
                .singleElement()
                .asString()
                .contains("--qos");
    }

    @Test
    void aQosPolicyThatTakesTheRoutingsSlsIsRefused() throws IOException {
        write("qos-policy.conf", "qos-ulps\ndefault : 1\nend-qos-ulps\n");

        Installation found = read("qos TRUE\nrouting_engine dfsssp");

        assertThat(found.qosPolicy().isEmpty()).isTrue();
        assertThat(found.report().losses()).singleElement().asString().contains("SL 1", "dfsssp needs the SL");
    }

    /** OpenSM 3.3.23 starts with each of these. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            sm_priority 16                    | 15
            lmc 9                             | 7
            m_key 12ab                        | up to 16 hexadecimal digits
            babbling_port_policy maybe        | TRUE or FALSE
            qos_ca_sl2vl 15,0                 | must not discard SL 0
            qos_ca_sl2vl 0,16                 | up to 16 VLs
            qos_vlarb_low 0:300               | weight up to 255
            max_op_vls 9                      | 5
            partition_config_file /no/tenants | there is no /no/tenants
            root_guid_file /no/roots          | there is no /no/roots
            qos_policy_file /no/policy        | there is no /no/policy
            -R ftree                          | this is no option
            """)
    void aBadLineIsLeftOutWithAWarning(String line, String cause) throws IOException {
        Installation found = read("qos TRUE\r\n" + line);

        assertThat(found.settings()).isEqualTo(read("qos TRUE").settings());
        assertThat(found.report().warnings())
                .singleElement()
                .asString()
                .contains("line 2: ", cause)
                .doesNotContain("12ab");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"root_guid_file", "node_name_map_name", "qos_policy_file", "prefix_routes_file", "lfts_file"})
    void aFaultyFileIsLeftOutWithAWarning(String option) throws IOException {
        write("faulty", "what is this?\n");

        Installation found = read("qos TRUE\n" + option + " faulty");

        assertThat(found.settings()).isEqualTo(read("qos TRUE").settings());
        assertThat(found.report().warnings()).singleElement().asString().contains(option + " is left out", "faulty");
    }

    @Test
    void aLevelOfProtectionPastTheLastIsTwoAsInOpenSm() throws IOException {
        assertThat(read("m_key_protection_level 7").settings()).containsEntry("m-key-protection", "2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"BABBLING_PORT_POLICY TRUE", "babbling_port_policy=TRUE", "babbling_port_policy true"})
    void aSpellingThatOpenSmPassesOverIsImportedWithAWarning(String line) throws IOException {
        Installation found = read(line);

        assertThat(found.settings()).containsEntry("babbling-port-policy", "true");
        assertThat(found.report().warnings()).singleElement().asString().contains("OpenSM has run without it");
    }

    @Test
    void whatIsNoOpensmConfOrWasNamedByAFlagIsRefused() throws IOException {
        Path missing = folder.resolve("missing");
        Path conf = write("plain.conf", "lmc 0");

        assertThatExceptionOfType(FormatException.class)
                .isThrownBy(() -> read("\n{\"a\": 1}\n"))
                .withMessageContaining("line 2: this is no option of OpenSM");
        assertThatExceptionOfType(FormatException.class)
                .isThrownBy(() -> read("lmc 0\n".repeat(10_001)))
                .withMessageContaining("more than 10000");
        for (Importer.Flags flags : List.of(
                new Importer.Flags(missing, null, null, null, false),
                new Importer.Flags(null, missing, null, null, false),
                new Importer.Flags(null, null, missing, null, false),
                new Importer.Flags(null, null, null, missing, false))) {
            assertThatExceptionOfType(FormatException.class)
                    .isThrownBy(() -> Importer.read(conf, flags))
                    .withMessageContaining("missing: no such file");
        }
    }

    @Test
    void readsFilesFromRealSites() {
        Installation stock = Importer.read(Prerequisites.siteFile("config/omnia-opensm.conf"), Importer.Flags.NONE);
        Installation qos = Importer.read(Prerequisites.siteFile("config/qos-opensm.conf"), Importer.Flags.NONE);

        assertThat(stock.settings()).isEmpty();
        assertThat(report(stock)).doesNotContain("Warnings", "not needed", "other option");
        assertThat(report(qos)).contains("taken to run with -Q").doesNotContain("Warnings", "not needed");
        assertThat(qos.settings())
                .containsEntry("qos.all.high-limit", "255")
                .containsEntry("qos.all.vlarb-low", "1:128,1:128,1:128,1:128,1:128,1:128,2:64,2:64");
    }
}
