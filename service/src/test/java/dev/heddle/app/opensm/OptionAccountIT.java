package dev.heddle.app.opensm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.policy.qos.QosPolicyWriter;
import dev.heddle.rig.Rig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The manual accounts for every option that the installed OpenSM writes, and the import does as the manual says. */
class OptionAccountIT {
    private static final Pattern CODE = Pattern.compile("`([^`]+)`");

    /** What lets the other options take effect. */
    private static final String CONTEXT = "qos TRUE\nrouting_engine nue,torus-2QoS\n";

    private static final Map<String, String> FILES = Map.of(
            "partition_config_file", "Default=0x7fff,ipoib : ALL=full ;\n",
            "qos_policy_file", "qos-ulps\ndefault : 1\nend-qos-ulps\n",
            "torus_config", "torus 4 1 1\nxp_link 0x1 0x2\nxm_link 0x1 0x3\n",
            "lfts_file",
                    "Unicast lids [0-1] of switch Lid 1 guid 0x0000000000000007 ('a'):\n0x0001 000 # Switch portguid 0x0000000000000007: 'a'\n1 lids dumped\n",
            "node_name_map_name", "0x7 \"leaf\"\n",
            "port_prof_ignore_file", "0x7 1\n",
            "hop_weights_file", "0x7 1 5\n",
            "prefix_routes_file", "* *\n");

    private static final Map<String, String> SAMPLES = Map.of(
            "routing_engine", "updn",
            "nue_max_num_vls", "2",
            "fdr10", "2",
            "qos", "FALSE",
            "cc_cct", "0:0,0:1",
            "cc_sw_cong_setting_credit_starvation_return_delay", "1:2");

    /** A row of the manual, with its names spelt out. */
    private record Row(List<String> names, String text) {}

    @AutoClose
    private final Rig rig = new Rig();

    private final Map<String, String> defaults = new LinkedHashMap<>();

    @BeforeEach
    void askOpenSm() throws IOException {
        rig.run("opensm", "--config", "/dev/null", "--create-config", "stock.conf")
                .ok();
        Files.readAllLines(rig.folder().resolve("stock.conf")).stream()
                .filter(line -> !line.isBlank() && !line.startsWith("#"))
                .map(line -> line.split(" ", 2))
                .forEach(words -> defaults.put(words[0], words[1]));
    }

    private List<Row> table(String heading) throws IOException {
        return Files.readAllLines(Path.of("../docs/from-opensm.md")).stream()
                .dropWhile(line -> !line.equals("### " + heading))
                .skip(1)
                .takeWhile(line -> !line.startsWith("#"))
                .filter(line -> line.startsWith("| `"))
                .map(line -> line.split("\\|", -1))
                .map(cells -> new Row(names(cells[1]), cells[2].replace("`", "").strip()))
                .toList();
    }

    private List<String> names(String cell) {
        return CODE.matcher(cell)
                .results()
                .map(code -> code.group(1))
                .flatMap(name -> name.endsWith("*")
                        ? defaults.keySet().stream().filter(known -> known.startsWith(name.replace("*", "")))
                        : Stream.of(name))
                .toList();
    }

    private List<String> namesUnder(String... headings) throws IOException {
        List<String> names = new ArrayList<>();
        for (String heading : headings) {
            table(heading).forEach(row -> names.addAll(row.names));
        }
        return names;
    }

    private static List<Row> rowsOf(FixedOptions.Kind kind) {
        return FixedOptions.ALL.stream()
                .filter(group -> group.kind() == kind)
                .map(group -> new Row(group.names(), group.reason()))
                .toList();
    }

    private Installation read(String conf) {
        return Importer.read(rig.write("opensm.conf", conf), Importer.Flags.NONE);
    }

    /** Another value than OpenSM's default. */
    private String sample(String name) {
        String usual = defaults.get(name);
        if (SAMPLES.containsKey(name)) {
            return SAMPLES.get(name);
        } else if (FILES.containsKey(name) || name.endsWith("_file")) {
            return rig.write(name + ".txt", FILES.getOrDefault(name, "0x7\n")).toString();
        } else if (usual.equals("TRUE") || usual.equals("FALSE")) {
            return usual.equals("TRUE") ? "FALSE" : "TRUE";
        } else if (name.contains("vlarb")) {
            return "0:9";
        }
        return usual.equals("0 0") ? "1 1" : usual.matches("(0x)?0*1") ? "2" : "1";
    }

    private static List<Object> effectOf(Installation found) {
        return List.of(found.settings(), found.partitions(), QosPolicyWriter.write(found.qosPolicy()), found.port());
    }

    @Test
    void theManualHasEachOptionOnce() throws IOException {
        assertThat(namesUnder("Honoured", "Always so", "Not needed"))
                .containsExactlyInAnyOrderElementsOf(defaults.keySet());
        assertThat(table("Always so")).isEqualTo(rowsOf(FixedOptions.Kind.ALWAYS_SO));
        assertThat(table("Not needed")).isEqualTo(rowsOf(FixedOptions.Kind.NOT_NEEDED));
    }

    @Test
    void openSmsOwnDefaultsNeedNothing() {
        Installation found = Importer.read(rig.folder().resolve("stock.conf"), Importer.Flags.NONE);

        assertThat(found.settings()).isEmpty();
        assertThat(found.report().lines(true))
                .filteredOn(line -> !line.isEmpty() && !line.startsWith(" "))
                .containsExactly("No feature is known to be lost.", "Imported:");
    }

    @Test
    void eachHonouredOptionChangesWhatIsImported() throws IOException {
        rig.write("partitions.conf", "Default=0x7fff,ipoib : ALL=full ;\nBlue=0x10 : 0x5=both ;\n");
        rig.write("guid2mkey", "0x5 0x1234\n");
        Installation plain = read(CONTEXT);

        for (String name : namesUnder("Honoured")) {
            Installation found = read(CONTEXT + name + " " + sample(name));

            assertThat(effectOf(found)).as(name).isNotEqualTo(effectOf(plain));
            assertThat(found.report().warnings()).as(name).isEmpty();
        }
    }

    @Test
    void eachOtherOptionIsReportedWithItsReasonOrEffect() throws IOException {
        for (String name : namesUnder("Always so", "Not needed")) {
            Installation found = read(name + " " + sample(name));
            FixedOptions.Group group = FixedOptions.of(name).orElseThrow();

            assertThat(found.settings()).as(name).isEmpty();
            assertThat(found.report().lines(false))
                    .as(name)
                    .anyMatch(line -> line.contains(name)
                            && line.contains(Objects.requireNonNullElse(group.loss(), group.reason())));
        }
    }
}
