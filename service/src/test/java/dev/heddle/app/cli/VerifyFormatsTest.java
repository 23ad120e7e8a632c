package dev.heddle.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.format.OpenSmDumps;
import dev.heddle.format.TopologyReader;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.Topology;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** {@code verify} on subnet lists, fdbs and multicast tables. */
class VerifyFormatsTest {
    /** A ring of a, b, c and d, each with a host on port 1, the next switch on port 2 and the last on port 3. */
    private static final List<String> RING = List.of("a", "b", "c", "d");

    /** The tree a-b-c, which joins their hosts. */
    private static final String COLUMNS = """
            Multicast mlids [0xc000-0xc3ff] of switch Lid 1 guid 0x00000000000000a0 (a):
                 Ports: 0 1 2 3
             MLid
            0xc000        x x
            1 valid mlids dumped
            Multicast mlids [0xc000-0xc3ff] of switch Lid 1 guid 0x00000000000000b0 (b):
            0xc000        x x x
            1 valid mlids dumped
            Multicast mlids [0xc000-0xc3ff] of switch Lid 1 guid 0x00000000000000c0 (c):
            0xc000        x   x
            0xc001
            2 mlids dumped
            Multicast mlids [0xc000-0xc3ff] of switch Lid 1 guid 0x00000000000000d0 (d):
            0 valid mlids dumped
            """;

    @TempDir
    Path folder;

    private record Run(int status, String out, String err) {
        JsonNode json() {
            assertThat(err).isEmpty();
            return JsonMapper.shared().readTree(out);
        }
    }

    /** An argument that is no option is a file in the folder. */
    private Run run(Object command, String... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int status = new CommandLine(command)
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err))
                .execute(Stream.of(arguments)
                        .map(word -> word.startsWith("-")
                                ? word
                                : folder.resolve(word).toString())
                        .toArray(String[]::new));
        return new Run(status, out.toString(), err.toString());
    }

    /** With d as the root, no unicast route turns at b. */
    private JsonNode routeRing(int lmc) throws IOException {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < RING.size(); i++) {
            text.append("""
                    switchguid=0x%1$s0
                    Switch 3 "%1$s"
                    [1] "h%1$s"[1]
                    [2] "%2$s"[3]
                    [3] "%3$s"[2]
                    Hca 1 "h%1$s"
                    [1] "%1$s"[1]
                    """.formatted(RING.get(i), RING.get((i + 1) % 4), RING.get((i + 3) % 4)));
        }
        Files.writeString(folder.resolve("ring"), text);
        Files.writeString(folder.resolve("roots"), "0xd0");
        return run(
                        new RouteCommand(),
                        "ring",
                        "--engine=updn",
                        "--root-guid-file",
                        "roots",
                        "--lmc=" + lmc,
                        "--out",
                        ".")
                .json();
    }

    private Run verify(String multicast, String... options) throws IOException {
        Files.writeString(folder.resolve("mfts"), multicast);
        return run(
                new VerifyCommand(),
                Stream.concat(Stream.of(OpenSmDumps.SUBNET, OpenSmDumps.FDBS, "mfts"), Stream.of(options))
                        .toArray(String[]::new));
    }

    private static String mcfdbs(String... portsBySwitch) {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < portsBySwitch.length; i++) {
            text.append("\nSwitch 0x00000000000000" + RING.get(i) + "0\nLID    : Out Port(s)\n0xC000 :")
                    .append(portsBySwitch[i].replaceAll("\\d", " 0x00$0 "));
        }
        return text.toString();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 2})
    void whatRouteWritesIsReadBackWithItsLmc(int lmc) throws IOException {
        JsonNode routed = routeRing(lmc);

        JsonNode verified = verify(Files.readString(folder.resolve(OpenSmDumps.MULTICAST_FDBS)))
                .json();

        for (String field : List.of("verdict", "pathCount", "worstLinkLoad", "links")) {
            assertThat(verified.get(field)).as(field).isEqualTo(routed.get(field));
        }
        assertThat(verified.get("multicastTreeCount").asInt()).isOne();
    }

    @ParameterizedTest
    @CsvSource({
        "123, 123, 123, 123, closes a cycle",
        "13,  1,   12,  123, does not join all other members",
        "13,  13,  12,  123, in only one direction",
        "137, '',  12,  123, neither a switch nor a receiver"
    })
    void aBrokenTreeIsFoundWhateverTheVls(String a, String b, String c, String d, String fault) throws IOException {
        routeRing(0);

        for (Run run : List.of(verify(mcfdbs(a, b, c, d)), verify(mcfdbs(a, b, c, d), "--several-lanes"))) {
            assertThat(run.status()).isOne();
            assertThat(run.json().get("verdict").asString()).isEqualTo("UNSOUND");
            assertThat(run.json().get("findings").toString()).contains("BROKEN_TREE", fault);
        }
    }

    /** A branch to a switch without a receiver carries the traffic of a member that only sends. */
    @ParameterizedTest
    @ValueSource(strings = {"12", "2"})
    void aTreeThatClosesACreditLoopWithUnicastIsFound(String portsOfA) throws IOException {
        routeRing(0);
        rewrite(OpenSmDumps.FDBS, text -> clockwiseButNotThroughB());

        JsonNode report = verify(mcfdbs(portsOfA, "23", "13")).json();

        assertThat(verify("").json().get("verdict").asString()).isEqualTo("SOUND");
        assertThat(verify("").json().get("notes").toString()).contains("have no entry");
        assertThat(report.get("creditLoopCount").asInt()).isPositive();
        assertThat(report.get("brokenTreeCount").asInt()).isZero();
        assertThat(report.get("notes").toString()).contains("sound alone");
    }

    /** Every route goes clockwise, unless it would pass through b. */
    private String clockwiseButNotThroughB() {
        Topology ring = TopologyReader.read(folder.resolve(OpenSmDumps.SUBNET)).topology();
        StringBuilder text = new StringBuilder();
        for (int from = 0; from < RING.size(); from++) {
            text.append("dump_ucast_routes: Switch 0x" + RING.get(from) + "0\n");
            for (EndPort end : ring.endPorts().stream()
                    .sorted(Comparator.comparing(port -> port.port().lid()))
                    .toList()) {
                int to = RING.indexOf(end.node().description().replace("h", ""));
                int toB = Math.floorMod(1 - from, 4);
                int onward = toB > 0 && toB < Math.floorMod(to - from, 4) ? 3 : 2;
                int port = to != from ? onward : end.node().isSwitch() ? 0 : 1;
                text.append(
                        "0x%04x : %03d : 00 : yes\n".formatted(end.port().lid().value(), port));
            }
        }
        return text.toString();
    }

    @Test
    void columnsSayWhatListsSayAndMayFollowTheUnicastTables() throws IOException {
        routeRing(0);
        rewrite(OpenSmDumps.LFTS, text -> text + COLUMNS);

        JsonNode listed = verify(mcfdbs("12", "123", "13")).json();

        for (Run run : List.of(verify(COLUMNS), run(new VerifyCommand(), "ring", OpenSmDumps.LFTS))) {
            for (String field : List.of("verdict", "findings", "multicastTreeCount")) {
                assertThat(run.json().get(field)).as(field).isEqualTo(listed.get(field));
            }
        }
    }

    @Test
    void damagedMulticastTablesAreBadInput() throws IOException {
        routeRing(0);

        assertThat(verify(COLUMNS.replaceAll(" +", " ")).err()).contains("line 4", "spaces unchanged");
        assertThat(verify(COLUMNS.replace("0xc001\n", "")).err()).contains("no table of '2' entries");
        assertThat(verify(COLUMNS.substring(0, COLUMNS.lastIndexOf("Multi"))).err())
                .contains("0x00000000000000d0 has no multicast table");
        assertThat(verify(COLUMNS.substring(0, COLUMNS.lastIndexOf("0 valid"))).err())
                .contains("cut short");
        assertThat(verify(mcfdbs("1") + "0x0").err()).contains("expected a port like 0x00A");
        assertThat(verify(mcfdbs("1").replace("a0", "e0")).err()).contains("another fabric");
        assertThat(verify(Files.readString(folder.resolve(OpenSmDumps.FDBS))).err())
                .contains("this is a dump of unicast tables", "give opensm.mcfdbs");
    }

    @Test
    void fdbsNeedLidsAndMustBeWhole() throws IOException {
        routeRing(0);

        assertThat(run(new VerifyCommand(), "ring", OpenSmDumps.FDBS).err()).contains("opensm-subnet.lst");
        assertThat(run(new VerifyCommand(), "ring", OpenSmDumps.SUBNET).err())
                .contains("this is a subnet list", "give opensm-lfts.dump");
        rewrite(
                OpenSmDumps.FDBS,
                text -> text.replace("dump_ucast", "osm_ucast_mgr_dump_ucast").replace("\nLID", "\nPLFT_NUM: 0\nLID"));
        assertThat(verify("").status()).isZero();
        rewrite(OpenSmDumps.FDBS, text -> text.substring(0, text.lastIndexOf("0x")));
        assertThat(verify("").err()).contains("cut short");
        rewrite(OpenSmDumps.FDBS, text -> text.replace("PLFT_NUM: 0", "PLFT_NUM: 1"));
        assertThat(verify("").err()).contains("several private LFTs");
    }

    private void rewrite(String file, UnaryOperator<String> change) throws IOException {
        Files.writeString(folder.resolve(file), change.apply(Files.readString(folder.resolve(file))));
    }
}
