package dev.heddle.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.heddle.format.generate.FabricSpec;
import dev.heddle.format.generate.TestFabric;
import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.ib.LinkSpeed;
import dev.heddle.ib.LinkWidth;
import dev.heddle.ib.NodeType;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.Port;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.Topology;
import dev.heddle.rig.Prerequisites;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class TopologyReaderTest {
    private static final Guid SWITCH = new Guid(0xA0);
    private static final Guid HOST = new Guid(0xB0);
    private static final String PLAIN = """
            # Initiated from node 00000000000000b0 port 00000000000000b2

            vendid=0x2c9
            switchguid=0xa0(a1)
            Switch\t8 "S-00000000000000a0"\t\t# "rack #1" enhanced port 0 lid 7 lmc 0
            [3]\t"H-00000000000000b0"[1](b1) \t\t# "lid 5 lmc 1 1xSDR" lid 8 4xEDR
            [4]\t"H-00000000000000b0"[2](b2) \t\t# "lid 5 lmc 1 1xSDR" lid 12 2xNDR

            caguid=0xb0
            Ca\t2 "H-00000000000000b0"\t\t# "lid 5 lmc 1 1xSDR"
            [1](b1) \t"S-00000000000000a0"[3]\t\t# lid 8 lmc 2 "rack #1" lid 7 4xEDR
            [2](b2) \t"S-00000000000000a0"[4]\t\t# lid 12 lmc 2 "rack #1" lid 7 2xNDR
            """;

    private static RootedTopology parse(String text) {
        return TopologyReader.parse("text", text);
    }

    @Test
    void readsWhatIbnetdiscoverSays() {
        RootedTopology fabric = parse(PLAIN);
        Node sw = fabric.topology().node(SWITCH).orElseThrow();
        Port port = fabric.topology().port(new PortId(HOST, 2)).orElseThrow();

        assertThat(fabric.origin()).isEqualTo(new PortId(HOST, 2));
        assertThat(sw.description()).isEqualTo("rack #1");
        assertThat(sw.portCount()).isEqualTo(8);
        assertThat(sw.hardware().vendorId()).isEqualTo(0x2C9);
        assertThat(sw.ports().get(0)).returns(new Guid(0xA1), Port::guid).returns(new Lid(7), Port::lid);
        assertThat(port)
                .returns(new Guid(0xB2), Port::guid)
                .returns(new Lid(12), Port::lid)
                .returns(2, Port::lmc)
                .returns(LinkWidth.X2, Port::width)
                .returns(LinkSpeed.NDR, Port::speed)
                .returns(new PortId(SWITCH, 4), Port::peer);
    }

    static Stream<UnaryOperator<String>> spellings() {
        return Stream.of(
                text -> "\uFEFF" + text.replace("\n", "\r\r\n"),
                text -> text.replace("\n", "\r"),
                text -> text.replace("\t", ""),
                text -> text.replace("\n", " \n\n  "),
                text -> "[root@head ~]# ibnetdiscover\nibwarn: [12] mad_rpc failed\n" + text + "[root@head ~]# ",
                text -> text.replace("[3]\t", "[3](1/3/1)\t").replace("[1](b1)", "[1](1)(b1)"),
                text -> text.replace("[4]", "[4][ext 2]").replace("(a1)", "(a1)\t# Spine 1 Chip 1"),
                text -> text.replace("4xEDR", "4xEDR s=4 w=2 v=4"),
                text -> text.replace("00b0\"[", "00B0\"[").replace("Switch", "SWITCH"),
                text -> text.replace("Switch", "\033[1;31mSwitch\033[0m"),
                text -> text.replace("\n", " # the \"new\" one, was 1xSDR\n"),
                String::strip);
    }

    @ParameterizedTest
    @MethodSource("spellings")
    void otherSpellingsGiveTheSameFabric(UnaryOperator<String> change) {
        assertThat(parse(change.apply(PLAIN))).isEqualTo(parse(PLAIN));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a0"[4]          | a0"[5]          | 7  | which line 12 cables to port 5
            [4]\t"H         | [3]\t"H         | 7  | already listed on line 6
            [4]\t"H         | [9]\t"H         | 7  | has 8 ports
            [2](b2) \t"S    | [2](b9) \t"S    | 12 | on line 7
            (b2)            | (b1)            | 12 | already has the GUID
            caguid=0xb0     | caguid=0xb7     | 10 | another GUID
            lid 12 lmc 2    | lid 70000 lmc 2 | 12 | a LID must be
            2xNDR           | 2xQQQ           | 7  | not one of the speeds
            2xNDR           | 3xNDR           | 7  | not one of the widths
            node 00000000000000b0 | node 99   | 1  | not described
            caguid=0xb0     | caguid=0xb0 c1  | 9  | expected a setting
            0 lid 7 lmc 0   | 0 l             | 5  | is the line wrapped
            2 "rack #1" lid 7 2xNDR | 2 "ra              | 12 | no closing quote
            vendid=0x2c9    | { SW Ports:24   | 3  | expected two ports
            vendid=0x2c9    | include other   | 3  | only a file on disk
            vendid=0x2c9    | do Unlink "a"   | 3  | are not run
            """)
    void aContradictionNamesItsLine(String right, String wrong, int line, String cause) {
        assertThatExceptionOfType(FormatException.class)
                .isThrownBy(() -> parse(PLAIN.replace(right, wrong).replace("\n", "\r\r\n")))
                .withMessageStartingWith("text, line " + line + ": ")
                .withMessageContaining(cause);
    }

    @Test
    void aFileCutAnywhereIsRefusedOrHasEveryCable() {
        Topology whole = parse(PLAIN).topology();
        int refused = 0;
        for (int length = 0; length < PLAIN.length(); length++) {
            try {
                assertThat(parse(PLAIN.substring(0, length)).topology())
                        .as("cut at %d", length)
                        .isEqualTo(whole);
            } catch (FormatException e) {
                refused++;
            }
        }
        assertThat(refused).isEqualTo(PLAIN.length() - 1);
    }

    @Test
    void readsIbsimFilesWithNamesAndIncludes(@TempDir Path folder) throws IOException {
        Files.writeString(folder.resolve("hosts"), "Hca 2 \"a\"\n[2] \"sw\"[1]\n\nRt 1 \"b\"\n[1] \"sw\"[2]\n");
        Path file = Files.writeString(
                folder.resolve("net"),
                "Switch 4 \"sw\"\n[1] \"a\"[2] w=1 s=2\n[2] \"b\"[1]\ninclude hosts\ndo Start\n");

        RootedTopology fabric = TopologyReader.read(file);

        assertThat(fabric.origin()).isEqualTo(new PortId(new Guid(0x200000), 0));
        assertThat(fabric.topology().nodes()).extracting(Node::description).containsExactly("a", "b", "sw");
        assertThat(fabric.topology().endPort(new Guid(0x100002)).orElseThrow().port())
                .returns(LinkWidth.X1, Port::width)
                .returns(LinkSpeed.DDR, Port::speed);
    }

    @Test
    void aRemarkInAnIbsimFileSetsNothing() {
        String plain = "Switch 4 \"sw\"\n[1] \"sw\"[2]\n[3] \"sw\"[4] w=1\n[4] \"sw\"[3] w=1\n[2] \"sw\"[1]";

        assertThat(parse(plain.replace("\n", " # the \"old\" rack, rows=2\n"))).isEqualTo(parse(plain));
    }

    @Test
    void aDescriptionMayHoldQuotesAndWhatLooksLikeDetails() {
        String description = "19\" lid 1 1xSDR # \"base port";

        Topology topology = parse(PLAIN.replace("rack #1", description)).topology();

        assertThat(topology.node(SWITCH).orElseThrow().description()).isEqualTo(description);
        assertThat(topology.node(HOST)).isEqualTo(parse(PLAIN).topology().node(HOST));
    }

    @Test
    void aFileThatIncludesItselfIsRefused(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("net"), "include net\n");

        assertThatExceptionOfType(FormatException.class)
                .isThrownBy(() -> TopologyReader.read(file))
                .withMessageContaining("include itself");
    }

    @Test
    void aPortListWithALineMissingIsRefused() {
        assertThatExceptionOfType(FormatException.class)
                .isThrownBy(() ->
                        parse("SW 2 1 0x00000000000000a0 4x QDR - CA 1 1 0x00000000000000b1 ( 'leaf' - 'host' ) # new"))
                .withMessageContaining("line 1")
                .withMessageContaining("cut short");
    }

    @ParameterizedTest
    @CsvSource({"demo", "torus:3x3:1", "'fattree3:4,shuffle,fail=0.2'"})
    void readsBackWhatItWrites(String spec) throws IOException {
        RootedTopology fabric = FabricSpec.parse(spec).generate();
        StringBuilder text = new StringBuilder();

        TopologyWriter.write(fabric, text);

        assertThat(parse(text.toString())).isEqualTo(fabric);
        assertThat(parse(text.toString().toUpperCase(Locale.ROOT)).topology().links())
                .isEqualTo(fabric.topology().links());
    }

    @Test
    void aDescriptionCannotAddToTheFile() throws IOException {
        TestFabric builder = new TestFabric()
                .switches("sw")
                .node(NodeType.ADAPTER, "host", "x\"\nSwitch 8 \"evil\" w=1\u001b")
                .link("host", "sw");
        StringBuilder text = new StringBuilder();

        TopologyWriter.write(new RootedTopology(builder.build(), builder.portId("host", 1)), text);

        assertThat(parse(text.toString()).topology().nodes())
                .extracting(Node::description)
                .containsExactly("sw", "x__Switch 8 _evil_ w_1_");
    }

    @ParameterizedTest
    @CsvSource({
        "selene-compute.topo, 666, 4341, 12852",
        "directors-putty.topo, 400, 2328, 8723",
        "dgx-ndr.topo, 40, 582, 1114",
        "irregular-qdr.topo, 8, 144, 192",
        "lab.topo, 2, 13, 16",
        "plafrim.ports, 9, 125, 201"
    })
    void readsFilesFromRealSites(String name, int switches, int adapters, int cables) {
        Topology topology =
                TopologyReader.read(Prerequisites.siteFile("fabrics/" + name)).topology();

        assertThat(topology.switches()).hasSize(switches);
        assertThat(topology.nodes()).hasSize(switches + adapters);
        assertThat(topology.links()).hasSize(cables);
    }
}
