package dev.heddle.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.format.FormatException;
import dev.heddle.format.GuidFiles;
import dev.heddle.format.LftDump;
import dev.heddle.format.TopologyReader;
import dev.heddle.format.TopologyWriter;
import dev.heddle.generate.FabricSpec;
import dev.heddle.opensm.Importer;
import dev.heddle.partition.PartitionFile;
import dev.heddle.routing.torus.TorusConfig;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The first byte chooses a parser for the rest, which may raise {@link FormatException} and nothing else. */
public final class FileTarget {
    private record Format(Consumer<byte[]> parser, String sample) {}

    private static final Path FILE = Path.of("fuzzed.txt");
    private static final Path EMPTY = Path.of("empty.txt");

    private static final List<Format> FORMATS = List.of(
            text(
                    TopologyReader::parse,
                    TopologyWriter.text(FabricSpec.parse("mesh:2x1:1").generate())),
            text(TopologyReader::parse, """
                    SW 2 1 0x0000000000000010 4x EDR - CA 1 1 0x0000000000000021 ( 'leaf' - 'host mlx5_0' )
                    CA 1 1 0x0000000000000021 4x EDR - SW 2 1 0x0000000000000010 ( 'host mlx5_0' - 'leaf' )
                    """),
            text(LftDump::parse, """
                    Unicast lids [0-2] of switch Lid 2 guid 0x0000000000000010 ('leaf'):
                    0x0001 001 # Channel Adapter portguid 0x0000000000000021: 'host'
                    0x0002 000 # Switch portguid 0x0000000000000010: 'leaf'
                    2 lids dumped
                    """),
            text(PartitionFile::parse, """
                    Default=0x7fff, ipoib, mtu=5, rate=7, defmember=full : ALL, SELF=full ;
                    blue=0x12, indx0, sl=1, scope=2 :
                        mgid=ff12:401b::1, Q_Key=0xb1b, TClass=1
                        0x21=both, ALL_CAS=limited ; # tenants
                    """),
            text(
                    TorusConfig::parse,
                    "torus 5 3m 1\nxm_link 0xa 0xb\nyp_link 0xa 0xc\nx_dateline 2\nport_order 7 3\nnext_seed\n"),
            file(GuidFiles::readList, "0x10\n0x21 # a host\n"),
            file(GuidFiles::readNames, "0x10 \"leaf 1\"\n"),
            file(GuidFiles::readLids, "0x0000000000000021 0x0004 0x0005\n\n"),
            file(conf -> Importer.read(conf, new Importer.Flags(EMPTY, EMPTY, true)), """
                    sm_priority 3
                    m_key 0x1
                    routing_engine ftree,updn
                    lmc 1
                    qos TRUE
                    qos_max_vls 4
                    qos_ca_sl2vl 0,1,2,3,0,1,2,3,0,1,2,3,0,1,2,15
                    qos_swe_vlarb_high 0:4,1:0
                    qos_high_limit 6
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

    private static Format text(BiConsumer<String, String> parser, String sample) {
        return new Format(bytes -> parser.accept("fuzzed", new String(bytes, StandardCharsets.UTF_8)), sample);
    }

    /** Without slashes, a file can name others only in the scratch folder. */
    private static Format file(Consumer<Path> parser, String sample) {
        return new Format(
                bytes -> {
                    try {
                        Files.writeString(EMPTY, "");
                        Files.writeString(
                                FILE,
                                new String(bytes, StandardCharsets.ISO_8859_1).replace('/', '_'),
                                StandardCharsets.ISO_8859_1);
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    }
                    parser.accept(FILE);
                },
                sample);
    }
}
