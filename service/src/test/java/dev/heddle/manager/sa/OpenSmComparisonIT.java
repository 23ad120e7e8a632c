package dev.heddle.manager.sa;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.rig.Daemon;
import dev.heddle.rig.Ibsim;
import dev.heddle.rig.Rig;
import dev.heddle.rig.Served;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * OpenSM manages a fabric in ibsim, and then Heddle does, keeping its LIDs and routes. Each is asked the same by
 * saquery and osmtest. ibsim has no RMPP, so every query is for a single record.
 */
class OpenSmComparisonIT {
    private static final String CLIENT = "H-0002c90300000050";
    private static final Pattern FIELD = Pattern.compile("\\s*(.+?):?\\.{2,}(.*)");

    /** Each manager has its own capabilities and count, and LocalPort names the port by which its last SMP arrived. */
    private static final Map<String, Set<String>> DIFFERENT = Map.of(
            "-c",
            Set.of("Capability mask", "Capability mask 2"),
            "SMIR",
            Set.of("ActCount"),
            "PIR SWITCH/0",
            Set.of("LocalPort"),
            "PIR SWITCH/5",
            Set.of("LocalPort"));

    private static Rig rig;
    private static Ibsim client;
    private static Map<String, String> places;
    private static final Map<String, List<String>> BY_OPENSM = new HashMap<>();
    private static final Map<String, List<String>> BY_HEDDLE = new HashMap<>();
    private static final Map<String, List<String>> OSMTEST_BY_OPENSM = new HashMap<>();

    static List<String> queries() {
        return List.of(
                "-c",
                "NR HOST",
                "NR SWITCH",
                "PIR HOST",
                "PIR SWITCH/0",
                "PIR SWITCH/5",
                "SWIR SWITCH",
                "LR SWITCH/5",
                "LR HOST",
                "LFTR SWITCH/0",
                "MFTR SWITCH/0/0",
                "--smkey 1 PKTR SWITCH/0/0",
                "PKTR HOST",
                "GIR HOST/0",
                "GIR SWITCH/0",
                "SMIR",
                "MCMR",
                "SR",
                "IIR",
                "--src-to-dst MANAGER:HOST",
                "--src-to-dst HOST:SWITCH",
                "--src-to-dst HOST:HOST",
                "--src-to-dst HOST:999",
                "--sgid-to-dgid fe80::2:c903:0:11-fe80::2:c903:0:51",
                "--sgid-to-dgid fe80::2:c903:0:11-fe80::2:c903:0:99",
                "-p --slid MANAGER --dlid HOST --sl 3",
                "-p --slid MANAGER --dlid HOST --pkey 5");
    }

    @BeforeAll
    static void askOpenSmAndThenTakeOver() {
        rig = new Rig();
        Ibsim ibsim = rig.ibsim(
                rig.write("fabric.topo", rig.heddle("generate", "fattree2:8").ok()));
        client = ibsim.at(CLIENT);
        try (Daemon openSm = ibsim.start("opensm", "-R", "ftree", "-f", "stdout", "-d2")) {
            openSm.awaitOutput("SUBNET UP");
            places = Map.of("MANAGER", lid(ibsim, "0"), "SWITCH", lid(ibsim, "0,1"), "HOST", lid(client, "0"));
            queries().forEach(query -> BY_OPENSM.put(query, saquery(query)));
            Stream.of("s", "m").forEach(flow -> OSMTEST_BY_OPENSM.put(flow, stepsOf(flow)));
            openSm.stop();
        }
        Served heddle = ibsim.serve().awaitSubnetUp();
        heddle.rest();
        // Before osmtest, which leaves groups and services behind.
        queries().forEach(query -> BY_HEDDLE.put(query, saquery(query)));
    }

    @AfterAll
    static void stop() throws IOException {
        rig.close();
    }

    private static String lid(Ibsim from, String path) {
        return Pattern.compile("(?m)^Lid:\\.+(\\d+)")
                .matcher(from.run("smpquery", "-D", "portinfo", path).ok())
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
    }

    private static List<String> saquery(String query) {
        String arguments =
                Pattern.compile("MANAGER|SWITCH|HOST").matcher(query).replaceAll(place -> places.get(place.group()));
        Set<String> different = DIFFERENT.getOrDefault(query, Set.of());
        return client.run(("saquery " + arguments).split(" ", -1))
                .output()
                .lines()
                .filter(line -> !line.startsWith("ibwarn"))
                .filter(line -> !different.contains(FIELD.matcher(line).replaceFirst("$1")))
                .toList();
    }

    /** The steps that a flow announces in its log, less the numbers that vary from run to run. */
    private static List<String> stepsOf(String flow) {
        return client.run("osmtest", "-f", flow, "-l", "stdout")
                .output()
                .lines()
                .filter(line -> line.matches(".* -> osmt_\\w+: (Checking|Validating|Registering) .*"))
                .map(line -> line.replaceFirst(".* -> ", "").replaceAll("(0x)?\\p{XDigit}*\\d\\p{XDigit}*", "N"))
                .toList();
    }

    @ParameterizedTest
    @MethodSource("queries")
    void saqueryShowsTheSameFields(String query) {
        assertThat(BY_HEDDLE.get(query)).isEqualTo(BY_OPENSM.get(query));
    }

    @Test
    void mostAnswersHoldARecord() {
        assertThat(queries().stream().filter(query -> BY_OPENSM.get(query).size() < 3))
                .hasSizeLessThan(queries().size() / 3);
    }

    @Test
    void qosRecordsShowWhatThePortsHold() {
        String sw = places.get("SWITCH");
        assertThat(digits(saquery("SL2VL SWITCH/1/2"), "VL:"))
                .isEqualTo(digits(
                        client.run("smpquery", "sl2vl", sw, "2").ok().lines().toList(), "ports: in  1, out  2:"))
                .isNotEmpty();
        assertThat(saquery("VLAR SWITCH/2/1")).anyMatch(line -> line.matches("\\s*Weight:.*[1-9].*"));
    }

    private static List<String> digits(List<String> lines, String label) {
        return lines.stream()
                .filter(line -> line.contains(label))
                .map(line -> line.substring(line.indexOf(label) + label.length())
                        .replaceAll("\\s", "")
                        .replaceFirst("^\\|", ""))
                .toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"-f c", "-f e", "-f q", "-f f -s4"})
    void osmtestPasses(String flow) {
        client.run("osmtest", "-f", "c").ok();
        assertThat(client.run(("osmtest " + flow).split(" ", -1)).ok()).contains("PASS");
    }

    @ParameterizedTest
    @ValueSource(strings = {"s", "m"})
    void osmtestGetsAsFarAsWithOpenSm(String flow) {
        assertThat(OSMTEST_BY_OPENSM.get(flow)).hasSizeGreaterThan(4);
        assertThat(stepsOf(flow)).containsSubsequence(OSMTEST_BY_OPENSM.get(flow));
    }
}
