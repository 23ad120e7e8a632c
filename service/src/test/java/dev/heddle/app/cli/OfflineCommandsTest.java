package dev.heddle.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.format.OpenSmDumps;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class OfflineCommandsTest {
    @TempDir
    Path folder;

    private record Run(int status, String out, String err) {
        JsonNode json() {
            return JsonMapper.shared().readTree(out);
        }
    }

    private static Run run(Object command, Object... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int status = new CommandLine(command)
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err))
                .execute(Stream.of(arguments).map(Object::toString).toArray(String[]::new));
        return new Run(status, out.toString(), err.toString());
    }

    private Path generate(String spec) throws IOException {
        return Files.writeString(
                folder.resolve("fabric.topo"), run(new GenerateCommand(), spec).out());
    }

    @Test
    void verifyProvesTablesOnSeveralVlsFromTheirVlFiles() throws IOException {
        Path topology = generate("torus:6x5:1");
        for (String engine : List.of("torus-2QoS", "lash")) {
            run(new RouteCommand(), topology, "--engine", engine, "--out", folder);
            assertThat(verifyWithVls(topology).status()).isZero();
        }
        Path levels = folder.resolve("path-sl.dump");
        Path maps = folder.resolve("sl2vl.dump");
        String listed = Files.readString(levels);

        Files.writeString(
                levels, "$ cat path-sl.dump\r\n" + listed.replace(" ", "\t").replace("\n", " \r\n"));
        assertThat(verifyWithVls(topology).status()).isZero();
        Files.writeString(levels, listed.replace("0x", ""));
        assertThat(verifyWithVls(topology).status()).isZero();
        Files.writeString(levels, listed.replaceAll(" \\d+\n", " 0\n"));
        assertThat(verifyWithVls(topology).json().get("creditLoopCount").asInt())
                .isPositive();
        Files.writeString(levels, listed.lines().findFirst().orElseThrow());
        assertThat(verifyWithVls(topology).err()).contains("cut short");
        Files.writeString(levels, listed + listed.replaceAll(" \\d+\n", " 15\n"));
        assertThat(verifyWithVls(topology).err()).contains("only one SL for two switches");

        Files.writeString(levels, listed);
        Files.write(maps, Files.readAllLines(maps).subList(0, 100));
        assertThat(verifyWithVls(topology).err()).contains("has no table from port");
    }

    @Test
    void aSplitShowsAlthoughEachComponentIsSound() throws IOException {
        Path line = generate("mesh:5:1,fail=0.5");
        Run routed = run(new RouteCommand(), line, "--out", folder);
        Run verified = run(new VerifyCommand(), line, folder.resolve("opensm-lfts.dump"));

        for (Run each : List.of(routed, verified)) {
            assertThat(each.status()).isZero();
            assertThat(each.json().get("pieces").asInt()).isEqualTo(3);
        }
    }

    @Test
    void adaptersArePairedWithinTheirComponent() throws IOException {
        StringBuilder planes = new StringBuilder("Switch 8 \"lone\"\n[1] \"c\"[1]\nHca 1 \"c\"\n[1] \"lone\"[1]\n");
        for (int plane = 1; plane <= 2; plane++) {
            planes.append("""
                    Switch 8 "pN"
                    [1] "aN"[1]
                    [2] "bN"[1]
                    Hca 1 "aN"
                    [1] "pN"[1]
                    Hca 1 "bN"
                    [1] "pN"[2]
                    """.replace("N", Integer.toString(plane)));
        }

        JsonNode report = run(new RouteCommand(), Files.writeString(folder.resolve("planes.net"), planes))
                .json();

        assertThat(report.get("pieces").asInt()).isEqualTo(3);
        assertThat(report.get("effectiveBisectionBandwidth").asDouble()).isEqualTo(1);
        assertThat(report.get("rateBisectionBandwidth").asDouble()).isEqualTo(1);
    }

    @Test
    void routeNamesListedGuidsThatAreNotFoundAndFilesThatHaveNoEffect() throws IOException {
        Path roots = Files.writeString(folder.resolve("roots"), "0x0002c90200000010\n0x999\n0x99g\n");

        JsonNode report = run(
                        new RouteCommand(),
                        generate("fattree2:4"),
                        "--engine=ftree",
                        "--root-guid-file",
                        roots,
                        "--hop-weights-file",
                        Files.writeString(folder.resolve("weights"), "0x0002c90200000010 3 2\n"))
                .json();

        assertThat(report.get("notFound").toString()).isEqualTo("{\"root-guid-file\":[\"0x0000000000000999\"]}");
        assertThat(report.get("warnings").toString())
                .contains("roots, line 3", "names 0x0000000000000999", "hop-weights-file has no effect");
    }

    private Run verifyWithVls(Path topology) {
        return run(
                new VerifyCommand(),
                topology,
                folder.resolve("opensm-lfts.dump"),
                "--path-sl",
                folder.resolve("path-sl.dump"),
                "--sl2vl",
                folder.resolve("sl2vl.dump"));
    }

    @Test
    void verifyAgreesWithRouteOnItsTables() throws IOException {
        Path topology = generate("fattree2:8");

        Run route = run(new RouteCommand(), topology, "--engine=updn", "--lmc=1", "--repeat=2", "--out", folder);
        Run verify = run(new VerifyCommand(), topology, folder.resolve(OpenSmDumps.LFTS));

        assertThat(route.status()).as(route.err()).isZero();
        assertThat(verify.status()).as(verify.err()).isZero();
        assertThat(route.json().get("routeSeconds").asDouble()).isPositive();
        assertThat(folder.resolve(OpenSmDumps.PATH_SLS)).doesNotExist();
        for (String field :
                new String[] {"verdict", "pathCount", "worstLinkLoad", "stretch", "effectiveBisectionBandwidth"}) {
            assertThat(verify.json().get(field))
                    .isNotNull()
                    .isEqualTo(route.json().get(field));
        }
    }

    @Test
    void jobsGetRoutesAndVerifyScoresAnyTables() throws IOException {
        Path topology = generate("demo");
        Path jobs = Files.writeString(folder.resolve("jobs"), """
                wide ring cpu[01,13,05,17]
                narrow ring cpu09 cpu21
                local tree gpu[01-03]
                """);
        Path tables = folder.resolve(OpenSmDumps.LFTS);

        assertThat(run(new RouteCommand(), topology, "--out", folder).json().has("jobSpeed"))
                .isFalse();
        JsonNode plain =
                run(new VerifyCommand(), topology, tables, "--jobs", jobs).json();
        JsonNode routed = run(new RouteCommand(), topology, "--jobs", jobs, "--out", folder)
                .json();
        JsonNode audited =
                run(new VerifyCommand(), topology, tables, "--jobs", jobs).json();

        // Three flows of half a link's rate share one link, and the six ports of the third job cross none.
        assertThat(plain.get("slowestJob").asDouble()).isEqualTo(0.6667);
        assertThat(plain.get("jobSpeed").asDouble()).isEqualTo(0.8333);
        assertThat(plain.at("/jobs/0/bottleneck/load").asDouble()).isEqualTo(1.5);
        assertThat(plain.at("/jobs/0/bottleneck/sharedWith").toString()).isEqualTo("[\"narrow\"]");
        assertThat(plain.at("/jobs/2").has("bottleneck")).isFalse();
        assertThat(routed.at("/jobs/1/speedWithoutJobRoutes")).isEqualTo(plain.at("/jobs/1/speed"));
        for (String field : List.of("jobSpeed", "slowestJob", "worstLinkLoad", "effectiveBisectionBandwidth")) {
            assertThat(routed.at("/withoutJobRoutes/" + field)).isEqualTo(plain.get(field));
            assertThat(audited.get(field)).isEqualTo(routed.get(field));
        }
        assertThat(audited.get("verdict").asString()).isEqualTo("SOUND");
        assertThat(routed.get("slowestJob").asDouble()).isOne();
    }

    @Test
    void aCreditLoopIsRefusedWithItsWitnessUnlessAllowed() throws IOException {
        Path ring = generate("torus:7:1");

        JsonNode refusal = run(new RouteCommand(), ring, "--engine=sssp").json().at("/refusals/0");
        Run allowed = run(new RouteCommand(), ring, "--engine=sssp", "--allow-credit-loops", "--out", folder);
        Run audit = run(new VerifyCommand(), ring, folder.resolve(OpenSmDumps.LFTS));

        assertThat(refusal.at("/findings/0/kind").asString()).isEqualTo("CREDIT_LOOP");
        assertThat(refusal.at("/findings/0/witness").size()).isGreaterThanOrEqualTo(7);
        assertThat(allowed.status()).isZero();
        assertThat(allowed.json().get("engine").asString()).isEqualTo("sssp");
        assertThat(audit.status()).isOne();
        assertThat(audit.json().get("creditLoopCount").asInt()).isPositive();
    }

    @Test
    void routersAreNotCountedAsAdapters() throws IOException {
        Path topology = Files.writeString(folder.resolve("routed.topo"), """
                Switch 2 "s"
                [1] "host"[1]
                [2] "gateway"[1]

                Ca 1 "host"
                [1] "s"[1]

                Rt 1 "gateway"
                [1] "s"[2]
                """);

        JsonNode report = run(new RouteCommand(), topology).json();

        assertThat(report.get("adapters").asInt()).isOne();
        assertThat(report.get("routers").asInt()).isOne();
    }

    @Test
    void tablesThatStopBetweenTwoSwitchesAreBadInput() throws IOException {
        Path topology = generate("mesh:2:1");
        run(new RouteCommand(), topology, "--out", folder);
        String whole = Files.readString(folder.resolve(OpenSmDumps.LFTS));
        Path cut = Files.writeString(folder.resolve("cut"), whole.substring(0, whole.lastIndexOf("Unicast")));

        Run verify = run(new VerifyCommand(), topology, cut);

        assertThat(verify.status()).isEqualTo(2);
        assertThat(verify.err()).contains("has no table");
    }

    @ParameterizedTest
    @CsvSource({
        "--engine=best, no routing engine 'best'",
        "--max-vls=0, from 1 to 15",
        "--jobs=absent, absent: no such file",
        "--repeat=0, --repeat must be",
        "--root-guid-file=absent, absent: no such file"
    })
    void badInputIsOneLine(String flag, String cause) throws IOException {
        Run route = run(new RouteCommand(), generate("mesh:2:1"), flag);

        assertThat(route.status()).isEqualTo(2);
        assertThat(route.out()).isEmpty();
        assertThat(route.err()).hasLineCount(1).contains(cause);
    }

    @Test
    void progressShowsOnlyOnceARunIsLong() {
        StringWriter terminal = new StringWriter();
        AtomicLong nanos = new AtomicLong();
        try (TerminalProgress progress = new TerminalProgress(new PrintWriter(terminal), true, nanos::get)) {
            progress.report("layers", 1, 4);
            nanos.set(1_000_000_000);
            progress.report("layers", 2, 4);
            progress.report("layers", 3, 4);
        }

        assertThat(terminal.toString()).isEqualTo("\r\033[Klayers 50%\r\033[K");
    }
}
