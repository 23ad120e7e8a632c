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
        return Importer.read(Files.writeString(folder.resolve("opensm.conf"), conf), Importer.Flags.NONE);
    }

    @Test
    void carriesOverWhatHasASettingAndListsTheRest() throws IOException {
        Installation found = read("""
                # the site's options
                sm_priority 3
                sm_priority\t0xe   # the later line counts
                routing_engine "ar_ftree,FTREE,nue,no_fallback"
                m_key=4660
                packet_life_time 18
                subnet_timeout 20
                sweep_interval 10
                hop_weights_file (null)
                vs_key 0x5ec2e7
                qos FALSE
                qos_sl2vl 0,1
                cc_ca_cong_setting_ccti_timer 0 \t 0
                """);

        assertThat(found.settings())
                .isEqualTo(
                        Map.of("priority", "14", "engine", "ftree,nue", "max-vls", "1", "m-key", "0x0000000000001234"));
        assertThat(found.unhonoured())
                .hasSize(5)
                .anyMatch(line -> line.endsWith("no engine 'ar_ftree'"))
                .anyMatch(line -> line.contains("auto routes the fabric"))
                .contains(
                        "line 7: subnet_timeout '20': Heddle has no such setting",
                        "line 10: vs_key: Heddle has no such setting")
                .anyMatch(line -> line.startsWith("line 12: qos_sl2vl") && line.contains("--qos"));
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
        Files.writeString(folder.resolve("partitions.conf"), text);

        Installation found = read("sm_priority 3");

        assertThat(found.partitions()).isEmpty();
        assertThat(found.notes())
                .anyMatch(note -> note.contains("partitions.conf has no rules"))
                .noneMatch(note -> note.contains("limited"));
    }

    @Test
    void aPartitionsSlCountsOnlyWithQos() throws IOException {
        Files.writeString(folder.resolve("partitions.conf"), "A=1, sl=3 : 0x5 ;");

        Installation without = read("sm_priority 3");

        assertThat(without.partitions().get(0).serviceLevel()).isZero();
        assertThat(without.notes()).anyMatch(note -> note.contains("line 1: sl=3 is passed over"));
        assertThat(read("qos TRUE").partitions().get(0).serviceLevel()).isEqualTo(3);
    }

    @Test
    void findsItsFilesInACopyOfOpenSmsFolder() throws IOException {
        Files.writeString(folder.resolve("partitions.conf"), "A=1 : 0x5=both ;");
        Files.writeString(folder.resolve("guid2lid"), "0x5 0x0009 0x0009\n");
        Files.writeString(folder.resolve("roots"), "0x7\n");

        Installation found = read("partition_config_file /etc/rdma/partitions.conf\nroot_guid_file /elsewhere/roots\n");

        assertThat(found.partitions().get(0).members()).containsExactly(Values.member(new Guid(5), Access.FULL));
        assertThat(found.lids()).isEqualTo(Map.of(new Guid(5), new Lid(9)));
        assertThat(found.settings())
                .isEqualTo(Map.of("root-guid-file", folder.resolve("roots").toString()));
        assertThat(read("allow_both_pkeys TRUE").partitions().get(0).members())
                .containsExactly(Values.member(new Guid(5), Access.BOTH));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            sm_priority 16                    | from 0 to 15
            m_key 12ab                        | up to 16 hexadecimal digits
            qos maybe                         | TRUE or FALSE
            qos_ca_sl2vl 15,0                 | must not discard SL 0
            qos_ca_sl2vl 0,16                 | up to 16 VLs
            qos_vlarb_low 0:300               | weight up to 255
            partition_config_file /no/tenants | there is no /no/tenants
            -R ftree                          | expected the name of an option
            """)
    void aFaultNamesItsLine(String line, String cause) {
        assertThatExceptionOfType(FormatException.class)
                .isThrownBy(() -> read("lmc 0\r\n" + line))
                .withMessageContaining("opensm.conf, line 2: ")
                .withMessageContaining(cause)
                .withMessageNotContaining("12ab");
    }

    @Test
    void readsFilesFromRealSites() {
        Installation stock = Importer.read(Prerequisites.siteFile("config/omnia-opensm.conf"), Importer.Flags.NONE);
        Installation qos = Importer.read(Prerequisites.siteFile("config/qos-opensm.conf"), Importer.Flags.NONE);

        assertThat(stock.settings()).isEmpty();
        assertThat(stock.unhonoured()).isEmpty();
        assertThat(qos.unhonoured()).isEmpty();
        assertThat(qos.notes()).anyMatch(note -> note.contains("taken to run with -Q"));
        assertThat(qos.settings())
                .containsEntry("qos.all.high-limit", "255")
                .containsEntry("qos.all.vlarb-low", "1:128,1:128,1:128,1:128,1:128,1:128,2:64,2:64");
    }
}
