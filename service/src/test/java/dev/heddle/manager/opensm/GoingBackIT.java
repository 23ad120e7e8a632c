package dev.heddle.manager.opensm;

import static dev.heddle.rig.LocalHeddle.DEFAULT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.format.TopologyReader;
import dev.heddle.format.TopologyWriter;
import dev.heddle.format.generate.FabricSpec;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.Topology;
import dev.heddle.rig.Cli;
import dev.heddle.rig.Daemon;
import dev.heddle.rig.Dumps;
import dev.heddle.rig.Ibsim;
import dev.heddle.rig.LocalHeddle;
import dev.heddle.rig.Rig;
import dev.heddle.rig.Served;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** The real OpenSM takes a fabric over by the steps of the export, with the diagnostic tools as witnesses. */
class GoingBackIT {
    private static final String SITE_OPTIONS = "force_log_flush TRUE\nrouting_engine ftree\nlmc 1\n";

    @AutoClose
    private final Rig rig = new Rig();

    /** @param paths the switches and out ports from each adapter to each LID of another */
    private record State(Map<String, Integer> lids, Map<String, List<String>> paths) {
        long pathsUnlike(State other) {
            return paths.keySet().stream()
                    .filter(pair -> !paths.get(pair).equals(other.paths.get(pair)))
                    .count();
        }
    }

    private Path generate(String spec) {
        return rig.write(
                "fabric.topo", TopologyWriter.text(FabricSpec.parse(spec).generate()));
    }

    private static Topology discover(Ibsim ibsim) {
        return TopologyReader.parse("found", ibsim.run("ibnetdiscover").ok()).topology();
    }

    private static State state(Ibsim ibsim) {
        Topology topology = discover(ibsim);
        Map<String, int[]> tables = Dumps.unicast(ibsim.run("dump_fts").ok());
        State state = new State(new TreeMap<>(), new TreeMap<>());
        List<EndPort> adapters = new ArrayList<>();
        for (EndPort port : topology.endPorts()) {
            state.lids.put(port.guid().toString(), port.port().lid().value());
            if (!port.node().isSwitch()) {
                adapters.add(port);
            }
        }
        for (EndPort from : adapters) {
            for (EndPort to : adapters) {
                for (int offset = 0; !from.equals(to) && offset < 1 << to.port().lmc(); offset++) {
                    List<String> path = new ArrayList<>();
                    var at = from.port().peer();
                    while (!at.equals(to.id())) {
                        int out =
                                tables.get(at.node().toString())[to.port().lid().value() + offset];
                        path.add(at.node() + "[" + out + "]");
                        assertThat(path).doesNotHaveDuplicates();
                        at = topology.node(at.node())
                                .flatMap(sw -> sw.port(out))
                                .orElseThrow()
                                .peer();
                    }
                    state.paths.put(from.guid() + ">" + to.guid() + "+" + offset, path);
                }
            }
        }
        return state;
    }

    /** Steps 2 and 3 of the README, where the rig's folder is OpenSM's cache. */
    private Daemon startOpenSm(Ibsim ibsim, Path export) throws IOException {
        rig.write("opensm.conf", SITE_OPTIONS + Files.readString(export.resolve("opensm.conf")));
        Files.copy(export.resolve("guid2lid"), rig.folder().resolve("guid2lid"), StandardCopyOption.REPLACE_EXISTING);
        Daemon openSm = ibsim.openSmWith(rig.folder().resolve("opensm.conf"));
        openSm.awaitOutput("SUBNET UP");
        assertThat(openSm.output()).contains("file tables configured").doesNotContain("ERR", "nrecognized");
        return openSm;
    }

    @Test
    void noLidAndNoPathMovesOnTheWayToHeddleAndBack() throws IOException {
        Ibsim ibsim = rig.ibsim(generate("fattree3:4,shuffle"));
        ibsim.openSmOnce("--config", rig.write("opensm.conf", SITE_OPTIONS).toString());
        State first = state(ibsim);

        Served heddle = ibsim.serve("--lmc=1", "--heddle.subnet-timeout=17").awaitSubnetUp();
        Cli cli = Cli.at(heddle.rest().base());
        assertThat(state(ibsim)).isEqualTo(first);
        cli.run("partition", "create", "blue", "node00000", "--pkey=0x12").ok();
        Path rules = rig.write("rules", "qos-ulps\ndefault : 0\nany, service-id 0x77 : 3\nend-qos-ulps\n");
        cli.run("qos", "import", rules.toString()).ok();
        Path adopted = rig.folder().resolve("adopted");
        cli.run("export-opensm", adopted.toString()).ok();
        cli.run("sweep", "reroute").ok();
        State rerouted = state(ibsim);
        Path own = rig.folder().resolve("own");
        assertThat(cli.run("export-opensm", own.toString()).ok()).contains("rm " + own + "/lfts.dump");
        ibsim.crash(heddle.process());

        Daemon openSm = startOpenSm(ibsim, own);
        assertThat(rerouted.pathsUnlike(first)).isGreaterThan(first.paths.size() / 2);
        assertThat(state(ibsim)).isEqualTo(rerouted);
        assertThat(openSm.output()).contains("subnet_timeout = 17");
        EndPort member = discover(ibsim).endPorts().stream()
                .filter(port -> port.node().hostName().equals("node00000"))
                .findFirst()
                .orElseThrow();
        assertThat(ibsim.run("smpquery", "pkeys", member.port().lid().toString())
                        .ok())
                .contains("0x8012");
        assertThat(ibsim.run(
                                "saquery",
                                "PR",
                                "--slid",
                                "" + member.port().lid(),
                                "--service_id",
                                "0x77",
                                "--dlid",
                                "" + member.port().lid())
                        .ok())
                .containsPattern("\\ssl\\.+0x3");

        Files.delete(own.resolve("lfts.dump"));
        openSm.signal("HUP");
        openSm.awaitOutput("(?s)ERR 6302.*updn tables configured.*SUBNET UP");
        assertThat(state(ibsim)).isEqualTo(rerouted);
        ibsim.crash(openSm);

        startOpenSm(ibsim, adopted);
        assertThat(state(ibsim)).isEqualTo(first);
    }

    @Test
    void pathsKeepTheirSlsAndVlsOnAFabricThatNeedsThem() throws IOException {
        Path topology = generate("torus:5x5:1");
        Path export = rig.folder().resolve("export");
        try (LocalHeddle heddle =
                new LocalHeddle(Map.of("heddle.topology", topology.toString(), "heddle.engine", "lash"))) {
            heddle.sweep(DEFAULT);
            Cli.of(heddle).run("export-opensm", export.toString()).ok();
            Ibsim ibsim = rig.ibsim(topology);
            Daemon openSm = startOpenSm(ibsim, export);

            Set<Integer> levels = new HashSet<>();
            List<EndPort> ports = discover(ibsim).endPorts();
            for (int i = 0; i < 40; i++) {
                EndPort from = ports.get(i);
                EndPort to = ports.get((11 * i + 7) % ports.size());
                JsonNode path = heddle.rest()
                        .get(DEFAULT + "/paths?from=" + from.guid() + "&to=" + to.guid())
                        .json();
                Matcher told = Pattern.compile("\\ssl\\.+0x(\\w+)")
                        .matcher(ibsim.run(
                                        "saquery",
                                        "PR",
                                        "--slid",
                                        "" + from.port().lid(),
                                        "--dlid",
                                        "" + to.port().lid())
                                .ok());
                assertThat(told.find()).isTrue();
                assertThat(Integer.parseInt(told.group(1), 16))
                        .isEqualTo(path.path("serviceLevel").asInt());
                assertThat(to.port().lid().value())
                        .isEqualTo(path.at("/destination/lid").asInt());
                levels.add(path.path("serviceLevel").asInt());
            }
            int vls = heddle.rest()
                    .get(DEFAULT + "/routing")
                    .json()
                    .get("virtualLanes")
                    .asInt();
            assertThat(levels).hasSize(vls).hasSizeGreaterThan(1);
            assertThat(ibsim.run("smpquery", "-D", "sl2vl", "0,1", "2").ok().replace(" ", ""))
                    .contains("|0|1|" + 2 % vls + "|" + 3 % vls + "|" + 4 % vls + "|");
            assertThat(Dumps.unicast(ibsim.run("dump_fts").ok()))
                    .usingRecursiveComparison()
                    .isEqualTo(Dumps.unicast(
                            heddle.rest().get(DEFAULT + "/exports/lfts").text()));

            Files.delete(export.resolve("lfts.dump"));
            openSm.signal("HUP");
            openSm.awaitOutput("(?s)nue tables configured.*SUBNET UP");
        }
    }
}
