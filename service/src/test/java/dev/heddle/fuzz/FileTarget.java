package dev.heddle.fuzz;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.heddle.app.opensm.Importer;
import dev.heddle.app.server.SettingsFiles;
import dev.heddle.format.FormatException;
import dev.heddle.format.GuidFiles;
import dev.heddle.format.KeyFiles;
import dev.heddle.format.LftDumps;
import dev.heddle.format.Lines;
import dev.heddle.format.PlainText;
import dev.heddle.format.PrefixRoutes;
import dev.heddle.format.RootedTopology;
import dev.heddle.format.SlFileReader;
import dev.heddle.format.TableDump;
import dev.heddle.format.TopologyReader;
import dev.heddle.format.TopologyWriter;
import dev.heddle.format.backup.BackupReader;
import dev.heddle.format.backup.Backups;
import dev.heddle.format.generate.FabricSpec;
import dev.heddle.model.forwarding.Addressing;
import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.model.topology.Topology;
import dev.heddle.plan.lid.LidAssigner;
import dev.heddle.plan.routing.engine.torus.TorusConfigs;
import dev.heddle.policy.job.JobFile;
import dev.heddle.policy.partition.Partition;
import dev.heddle.policy.partition.PartitionFile;
import dev.heddle.policy.partition.PartitionFileWriter;
import dev.heddle.policy.partition.StoredDefinition;
import dev.heddle.policy.portgroup.PortGroups;
import dev.heddle.policy.qos.QosPolicyFile;
import dev.heddle.policy.qos.QosPolicyWriter;
import dev.heddle.policy.qos.QosRules;
import dev.heddle.policy.qos.QosSamples;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The first byte chooses a parser for the rest, which may raise {@link FormatException} and nothing else. */
public final class FileTarget {
    private record Format(Consumer<byte[]> parser, String sample) {}

    private static final Path EMPTY = Path.of("empty.txt");
    private static final RootedTopology FABRIC = FabricSpec.parse("mesh:2x1:1").generate();
    private static final Topology DEMO = FabricSpec.parse("demo").generate().topology();
    private static final Destinations DESTINATIONS = Destinations.of(SwitchGraph.of(FABRIC.topology()), 0);
    private static final SlFileReader VLS = new SlFileReader(
            DESTINATIONS, new Addressing(DESTINATIONS, LidAssigner.assign(FABRIC.topology(), 0, Map.of())));
    private static final List<Format> FORMATS = List.of(
            text(FileTarget::topology, TopologyWriter.text(FABRIC)),
            text(FileTarget::topology, """
                    Switch 4 "sw" # "leaf" base port 0 lid 1 lmc 0
                    [1][ext 2] "a"[2] w=1 s=2 e=1 v=4
                    [2](1/2/1) "b"[1]
                    Hca 2 "a"
                    [2] "sw"[1]
                    rtguid=0x30
                    Rt 1 "b"
                    [1](31) "sw"[2]
                    do Start
                    """),
            text(FileTarget::topology, """
                    SW 2 1 0x0000000000000010 4x EDR - CA 1 1 0x0000000000000021 ( 'leaf' - 'host mlx5_0' )
                    CA 1 1 0x0000000000000021 4x EDR - SW 2 1 0x0000000000000010 ( 'host mlx5_0' - 'leaf' )
                    """),
            text(FileTarget::topology, """
                    Switch: 0x0000000000000010 leaf:
                      2 1[  ] ==( 4X 25.78125 Gbps Active/  LinkUp)==>  1 1[  ] "host" ( )
                      2 2[  ] ==(   Down/ Polling)==>   [  ] "" ( )
                    CA: host:
                      0x0000000000000021 1 1[  ] ==( 4X 25.78125 Gbps Active/  LinkUp)==>  2 1[  ] "leaf" ( )
                    """),
            text(FileTarget::topology, """
                    0x0000000000000011 " a" 2 1[  ] ==( 1X 2.5 Gbps Active/ LinkUp)==> 0x0000000000000021 1 1[  ] "b" ( )
                    0x0000000000000021 " b" 1 1[  ] ==( 1X 2.5 Gbps Active/ LinkUp)==> 0x0000000000000011 2 1[  ] "a" ( )
                    """),
            text(FileTarget::topology, """
                    { SW Ports:08 SystemGUID:10 NodeGUID:10 PortGUID:10 VenID:2C9 DevID:0 Rev:0 {leaf} LID:2 PN:01 } \
                    { CA-SM Ports:01 SystemGUID:20 NodeGUID:20 PortGUID:21 VenID:2C9 DevID:0 Rev:0 {h} LID:1 PN:01 } \
                    PHY=4x LOG=ACT SPD=25
                    """),
            file(TableDump::read, """
                    dump_ucast_routes: Switch 0x0000000000000010
                    0x0001 : 001  : 01   : yes
                    0x0002 : UNREACHABLE
                    Switch 0x0000000000000010
                    0xC000 : 0x001  0x00A
                    Multicast mlids [0xc000-0xc3ff] of switch Lid 1 guid 0x00000000000000a0 (a):
                    0xc000        x   x
                    1 valid mlids dumped
                    """),
            text(LftDumps::parse, """
                    Unicast lids [0-2] of switch Lid 2 guid 0x0000000000000010 ('leaf'):
                    0x0001 001 # Channel Adapter portguid 0x0000000000000021: 'host'
                    0x0002 000 # Switch portguid 0x0000000000000010: 'leaf'
                    2 lids dumped
                    """),
            text(LftDumps::parse, """
                    Unicast lids [0x0-0x40] of switch DR path slid 0; dlid 0; 0,1 guid 0x00000000000000a0 (a):
                    0x0002 012 : (Channel Adapter portguid 0x00000000000000c1: 'h')
                    0x0003 012 : (path #2 out of 2: portguid 0x00000000000000c1)
                    2 valid lids dumped
                    Multicast mlids [0xc000-0xc3ff] of switch Lid 1 guid 0x00000000000000a0 (a):
                    0xc000 x
                    """),
            file(
                    levels -> VLS.read(levels, EMPTY, (from, to) -> true),
                    "0x0002c90200000010 2 1\n0x0002c90300000020 1 0\n"),
            file(
                    maps -> VLS.read(EMPTY, maps, (from, to) -> false),
                    "0x0002c90200000010 1 2 0x01 0x23 0x45 0x67 0x01 0x23 0x45 0x6f\n".repeat(2)),
            text((source, spec) -> FabricSpec.parse(spec), "torus:6x6x6:4,fail=0.02,shuffle,seed=7"),
            file("fuzzed.yaml", SettingsFiles::read, """
                    heddle:
                      engine: [ftree, updn]
                      sweep-interval: &often 5s
                      root-guids:
                        - 0x10
                      qos.all: {sl2vl: "0,1", vlarb-low: "0:64"}
                      security.tokens.a: {secret: "${UNSET:0123456789abcdef}", role: operator}
                      subnets:
                        b: {<<: {lmc: 1}, m-key: 0x1, counter-interval: *often}
                    """),
            file("fuzzed.properties", SettingsFiles::read, "heddle.engine=dor,\\\n lash\nheddle.root-guids[0]: 0x1\n"),
            text(FileTarget::partitions, """
                    Default=0x7fff, ipoib, mtu=5, rate=7, defmember=full : ALL, SELF=full ;
                    blue=0x12, indx0, sl=1, scope=2 :
                        mgid=ff12:401b::1, Q_Key=0xb1b, TClass=1
                        0x21=both, ALL_CAS=limited ; # tenants
                    """),
            text(
                    TorusConfigs::parse,
                    "torus 5 3m 1\nxm_link 0xa 0xb\nyp_link 0xa 0xc\nx_dateline 2\nport_order 7 3\nnext_seed\n"),
            file(guids -> GuidFiles.readList(guids, warning -> {}), "[root@head ~]# cat\n0x10\n0x21 # a host\n"),
            file(guids -> GuidFiles.readNames(guids, warning -> {}), "0x10 \"leaf 1\"\n"),
            file(PrefixRoutes::read, "fec0000000000001 0x21 # a router\n* *\n"),
            file(KeyFiles::readKeys, "0x0000000000000021 0x1122334455667788\n\n"),
            file(KeyFiles::readNeighbors, "0x0000000000000021:1 0x0000000000000010:3\n\n"),
            file(guids -> GuidFiles.readLids(guids, warning -> {}), "0x0000000000000021 0x0004 0x0005\n\n"),
            file(ports -> GuidFiles.readPorts(ports, warning -> {}), "0x10 3\n0x21 # a host\n"),
            file(weights -> GuidFiles.readHopWeights(weights, warning -> {}), "0x10 3 0x20\n16 010 2\n"),
            file(conf -> Importer.read(conf, new Importer.Flags(EMPTY, EMPTY, EMPTY, EMPTY, true)), """
                    sm_priority 3
                    m_key 0x1
                    routing_engine ftree,updn
                    lmc 1
                    qos TRUE
                    qos_max_vls 4
                    qos_ca_sl2vl 0,1,2,3,0,1,2,3,0,1,2,3,0,1,2,15
                    qos_swe_vlarb_high 0:4,1:0
                    qos_high_limit 6
                    force_link_speed_ext 3
                    congestion_control TRUE
                    cc_sw_cong_setting_victim_mask 0xff
                    cc_ca_cong_setting_ccti_timer 0 150
                    cc_cct 0:0,0:1
                    allowed_sm_guids 0x21,0x22
                    m_key_per_port TRUE
                    sa_etm_max_num_mcgs 128
                    """),
            new Format(FileTarget::backup, ""),
            new Format(lines -> backup(Backups.gzip(lines)), """
                    {"format":"heddle-backup","version":1,"schema":9,"release":"1","time":"2026-01-01T00:00:00Z","simulated":false}
                    {"table":"claim","columns":["subnet","subnet_prefix","qos"]}
                    ["default",-1,true]
                    [null,0.5,{"base64":"AA=="}]
                    {"rows":2}
                    """),
            text(FileTarget::qosPolicy, QosSamples.FULL),
            file(groups -> PortGroups.read(groups, warning -> {}), """
                    port-group
                    name: top
                    port-guid: 0x10@1-2/5, 0x20
                    port-name: hostname=a; port=1; hca_idx=1
                    port-regexp: ^spine[[:digit:]]:3
                    subtract-rule: ALL_SWITCHES, ALL_CAS
                    end-port-group
                    """),
            text((source, text) -> JobFile.parse(Lines.of(source, text), DEMO), """
                    # name pattern hosts
                    train ring gpu[01-03,07] gpu08
                    sort all-to-all cpu01,cpu[13-14] store01.example
                    small tree 0x0002c90300000081 head01
                    """));

    private FileTarget() {}

    static Stream<byte[]> seeds() {
        return IntStream.range(0, FORMATS.size())
                .mapToObj(i -> ((char) i + FORMATS.get(i).sample).getBytes(StandardCharsets.UTF_8));
    }

    public static void fuzzerTestOneInput(byte[] bytes) {
        if (bytes.length > 0 && Byte.toUnsignedInt(bytes[0]) < FORMATS.size()) {
            try {
                FORMATS.get(bytes[0]).parser.accept(Arrays.copyOfRange(bytes, 1, bytes.length));
            } catch (FormatException refusal) {
                assertThat(refusal.getMessage()).doesNotContain("\n");
            }
        }
    }

    private static void topology(String source, String text) {
        RootedTopology fabric = TopologyReader.parse(source, text);
        String written = TopologyWriter.text(fabric);
        assertThatCode(() -> assertThat(
                                TopologyReader.parse(source, written).topology().links())
                        .isEqualTo(fabric.topology().links()))
                .doesNotThrowAnyException();
    }

    /** A partition that read back otherwise would change at a restart, or by an export and an import. */
    private static void partitions(String source, String text) {
        for (Partition partition : PartitionFile.parse(source, text).partitions()) {
            String written = PartitionFileWriter.write(partition);
            assertThatCode(() -> assertThat(StoredDefinition.read(StoredDefinition.write(partition)))
                            .isEqualTo(partition.withMembers(List.of()).withExclusive(false)))
                    .doesNotThrowAnyException();
            assertThatCode(() -> assertThat(PartitionFile.parse(source, written).partitions())
                            .contains(partition))
                    .doesNotThrowAnyException();
        }
    }

    /** The store keeps the written form. */
    private static void qosPolicy(String source, String text) {
        QosRules rules = QosPolicyFile.parse(source, text).rules();
        assertThatCode(() -> assertThat(QosPolicyFile.parse(source, QosPolicyWriter.write(rules))
                                .rules())
                        .isEqualTo(rules))
                .doesNotThrowAnyException();
    }

    private static void backup(byte[] file) {
        BackupReader.open("fuzzed", new ByteArrayInputStream(file)).checkRest();
    }

    private static Format text(BiConsumer<String, String> parser, String sample) {
        return new Format(bytes -> parser.accept("fuzzed", PlainText.decode(new ByteArrayInputStream(bytes))), sample);
    }

    private static Format file(Consumer<Path> parser, String sample) {
        return file("fuzzed.txt", parser, sample);
    }

    /** Without slashes, a file can name others only in the scratch folder. */
    private static Format file(String name, Consumer<Path> parser, String sample) {
        Path file = Path.of(name);
        return new Format(
                bytes -> {
                    try {
                        Files.writeString(EMPTY, "");
                        Files.writeString(
                                file,
                                new String(bytes, StandardCharsets.ISO_8859_1).replace('/', '_'),
                                StandardCharsets.ISO_8859_1);
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    }
                    parser.accept(file);
                },
                sample);
    }
}
