package dev.heddle.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.format.OpenSmDumps;
import dev.heddle.format.TableDump;
import dev.heddle.format.TopologyReader;
import dev.heddle.format.TopologyWriter;
import dev.heddle.format.generate.FabricSpec;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.Port;
import dev.heddle.model.topology.Topology;
import dev.heddle.rig.Dumps;
import dev.heddle.rig.Ibsim;
import dev.heddle.rig.Rig;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** What OpenSM and the diagnostic tools write on ibsim is read, and OpenSM's routing files do what they do there. */
class OpenSmFilesIT {
    @AutoClose
    private final Rig rig = new Rig();

    private Ibsim start(String spec) {
        return rig.ibsim(rig.write(
                "fabric.topo", TopologyWriter.text(FabricSpec.parse(spec).generate())));
    }

    private Path file(String name) {
        return rig.folder().resolve(name);
    }

    private static JsonNode run(Object command, Object... arguments) {
        StringWriter out = new StringWriter();
        new CommandLine(command)
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(out))
                .execute(Stream.of(arguments).map(Object::toString).toArray(String[]::new));
        assertThat(out.toString()).startsWith("{");
        return JsonMapper.shared().readTree(out.toString());
    }

    private static List<EndPort> adapters(Topology topology) {
        return topology.endPorts().stream()
                .filter(port -> !port.node().isSwitch())
                .toList();
    }

    /** OpenSM's own record of a group that all adapters have joined, since no host on ibsim joins one. */
    private String groupOfAll() {
        String group = "MC Group 0xc001 : mgid=0xff12601bffff0000:0x0000000000000001"
                + " port_gid=0x0000000000000000:0x0000000000000000 qkey=0x00000b1b mlid=0xc001 mtu=0x84 tclass=0x00"
                + " pkey=0xffff rate=0x83 pkt_life=0x92 sl_flow_hop=0x00000000 scope_state=0x20 proxy_join=0x0\n\n";
        String members = adapters(TopologyReader.read(file("fabric.topo")).topology()).stream()
                .map(port ->
                        "mcm_port: port_gid=0xfe80000000000000:" + port.guid() + " scope_state=0x21 proxy_join=0x0\n\n")
                .collect(Collectors.joining());
        return rig.write("sa.dump", group + members).toString();
    }

    private static List<String> cables(Topology topology) {
        return topology.nodes().stream()
                .flatMap(node -> node.ports().stream()
                        .map(port -> String.join(
                                " ",
                                node.type() + " " + node.description() + " " + node.portCount(),
                                port.guid() + " " + port.number() + " " + port.lid() + " " + port.rate(),
                                port.peer() == null
                                        ? ""
                                        : topology.port(port.peer())
                                                .orElseThrow()
                                                .guid()
                                                .toString())))
                .sorted()
                .toList();
    }

    /** It follows only base LIDs, since it gives up on OpenSM's files when it is told their LMC. */
    private String ibdmchk(String... options) {
        Stream<String> files = Stream.of(
                "ibdmchk", "-s", OpenSmDumps.SUBNET, "-f", OpenSmDumps.FDBS, "-m", OpenSmDumps.MULTICAST_FDBS);
        return rig.run(Stream.concat(files, Stream.of(options)).toArray(String[]::new))
                .output();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            fattree2:6,shuffle | minhop | 1 | SOUND   | true
            torus:6:2          | minhop | 0 | UNSOUND | false
            torus:3x3:1        | minhop | 0 | UNSOUND | true
            """)
    void everyFormOfAFabricGetsIbdmchksVerdict(
            String spec, String engine, int lmc, String verdict, boolean unicastIsSound) throws IOException {
        Ibsim ibsim = start(spec);
        ibsim.openSmOnce("-R", engine, "-l", Integer.toString(lmc), "-S", groupOfAll(), "-D", "0x43");
        Path discovered = rig.write("discovered", ibsim.run("ibnetdiscover").ok());
        Path linkInfo = rig.write("linkinfo", ibsim.run("iblinkinfo").ok());
        Path lines = rig.write(
                "lines", ibsim.run("iblinkinfo", "--line", "--additional").ok());
        Path columns = rig.write("columns", ibsim.run("dump_fts", "-M").ok());
        Topology topology = TopologyReader.read(discovered).topology();
        Path oneByOne = rig.write(
                "ibroute",
                topology.switches().stream()
                        .map(sw -> ibsim.run(
                                        "ibroute", "-M", "" + sw.ports().get(0).lid())
                                .ok())
                        .collect(Collectors.joining()));
        String judged = ibdmchk("-M");
        JsonNode expected = run(new VerifyCommand(), discovered, file(OpenSmDumps.LFTS), columns, "--adapters-only");

        assertThat(judged).containsPattern("MFT added [1-9]");
        assertThat(judged.contains("no credit loops found")).isEqualTo(verdict.equals("SOUND"));
        assertThat(expected.get("verdict").asString()).isEqualTo(verdict);
        assertThat(ibdmchk().contains("no credit loops found")).isEqualTo(unicastIsSound);
        assertThat(expected.get("notes").toString().contains("sound alone"))
                .isEqualTo(unicastIsSound && !verdict.equals("SOUND"));
        assertThat(expected.get("multicastTreeCount").asInt()).isOne();
        assertThat(expected.get("brokenTreeCount").asInt()).isZero();
        for (Path other : List.of(linkInfo, lines, file(OpenSmDumps.SUBNET))) {
            assertThat(cables(TopologyReader.read(other).topology())).isEqualTo(cables(topology));
            JsonNode report = run(
                    new VerifyCommand(),
                    other,
                    file(OpenSmDumps.FDBS),
                    file(OpenSmDumps.MULTICAST_FDBS),
                    "--adapters-only");
            for (String field : List.of("verdict", "pathCount", "creditLoopCount", "worstLinkLoad", "notes")) {
                assertThat(report.get(field)).as(other + " " + field).isEqualTo(expected.get(field));
            }
        }
        assertThat(TableDump.readMulticast(oneByOne))
                .isEqualTo(TableDump.readMulticast(columns))
                .returns(
                        TableDump.readMulticast(file(OpenSmDumps.MULTICAST_FDBS))
                                .tables(),
                        dump -> dump.tables().entrySet().stream()
                                .filter(table -> !table.getValue().entries().isEmpty())
                                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
    }

    @Test
    void theThreeRoutingFilesGiveTheEntriesThatOpenSmGives() throws IOException {
        Ibsim ibsim = start("fattree2:8,shuffle");
        Topology topology = TopologyReader.read(file("fabric.topo")).topology();
        List<EndPort> order = new ArrayList<>(adapters(topology));
        Collections.shuffle(order, new Random(1));
        List<Node> leaves = order.stream()
                .map(port -> topology.node(port.port().peer().node()).orElseThrow())
                .distinct()
                .toList();
        Path orderFile = rig.write(
                "order", order.stream().map(port -> port.guid() + "\n").collect(Collectors.joining()));
        Port ignored = uplinks(topology, leaves.get(0)).get(2);
        Path ignoreFile = rig.write("ignored", leaves.get(0).guid() + " " + ignored.number() + "\n");
        Port heavy = uplinks(topology, leaves.get(1)).get(0);
        Path weightFile = rig.write(
                "weights",
                leaves.get(1).guid() + " " + heavy.number() + " 2\n"
                        + heavy.peer().node() + " " + heavy.peer().number() + " 2\n");

        rig.write(
                "roots",
                topology.switches().stream()
                        .filter(sw -> !leaves.contains(sw))
                        .map(sw -> sw.guid() + "\n")
                        .collect(Collectors.joining()));

        for (String engine : List.of("minhop", "updn")) {
            ibsim.openSmOnce(
                    "-R", engine, "-a", "roots", "-X", "order", "-i", "ignored", "-w", "weights", "-D", "0x43");
            Map<String, int[]> theirs = Dumps.unicast(Files.readString(file(OpenSmDumps.LFTS)));
            JsonNode report = run(
                    new RouteCommand(),
                    file(OpenSmDumps.SUBNET),
                    "--engine=" + engine,
                    "--guid-routing-order-file=" + orderFile,
                    "--port-prof-ignore-file=" + ignoreFile,
                    "--hop-weights-file=" + weightFile,
                    "--out=" + file("ours"));
            Map<String, int[]> ours =
                    Dumps.unicast(Files.readString(file("ours").resolve(OpenSmDumps.LFTS)));
            List<EndPort> hosts =
                    adapters(TopologyReader.read(file(OpenSmDumps.SUBNET)).topology());

            assertThat(file("opensm.log")).content().contains(engine + " tables configured");
            assertThat(report.get("engine").asString()).isEqualTo(engine);
            for (Node leaf : leaves) {
                assertThat(entries(ours, leaf, hosts)).as(engine).isEqualTo(entries(theirs, leaf, hosts));
            }
            assertThat(entries(theirs, leaves.get(0), hosts))
                    .filteredOn(port -> port == ignored.number())
                    .hasSizeGreaterThan(hosts.size() / 2);
            // OpenSM's updn does not read the weights either.
            assertThat(entries(theirs, leaves.get(1), hosts).contains(heavy.number()))
                    .isEqualTo(engine.equals("updn"));
            assertThat(report.get("warnings")).hasSize(engine.equals("updn") ? 1 : 0);
        }
    }

    private static List<Port> uplinks(Topology topology, Node leaf) {
        return leaf.ports().stream()
                .filter(port -> port.peer() != null
                        && topology.node(port.peer().node()).orElseThrow().isSwitch())
                .toList();
    }

    private static List<Integer> entries(Map<String, int[]> tables, Node sw, List<EndPort> hosts) {
        int[] ports = tables.get(sw.guid().toString());
        return hosts.stream().map(host -> ports[host.port().lid().value()]).toList();
    }
}
