package dev.heddle.format;

import dev.heddle.model.forwarding.Addressing;
import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.forwarding.MulticastTree;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.forwarding.VlAssignment;
import dev.heddle.model.lid.LidMap;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.model.topology.Topology;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A routing as the folder of files that OpenSM dumps and ibdmchk checks. */
public record OpenSmDumps(UnicastTables tables, VlAssignment vls, LidMap lids, List<MulticastTree> trees) {
    public static final String LFTS = "opensm-lfts.dump";
    public static final String SUBNET = "opensm-subnet.lst";
    public static final String FDBS = "opensm.fdbs";
    public static final String MULTICAST_FDBS = "opensm.mcfdbs";
    public static final String PATH_SLS = "path-sl.dump";
    public static final String SL2VL = "sl2vl.dump";

    private interface Content {
        void writeTo(Appendable out) throws IOException;
    }

    /** Makes the folder if need be. The two VL files exist afterwards only if several VLs are used. */
    public void writeTo(Path folder) throws IOException {
        Destinations destinations = tables.destinations();
        SwitchGraph graph = destinations.graph();
        Topology topology = graph.topology();
        Addressing addressing = new Addressing(destinations, lids);
        Files.createDirectories(folder);
        try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(folder.resolve(LFTS)))) {
            LftDumpWriter.write(topology, lids, guid -> addressing.byLid(tables, graph.indexOf(guid)), out);
        }
        write(folder.resolve(SUBNET), out -> SubnetListWriter.write(topology, lids, out));
        write(folder.resolve(FDBS), new FdbWriter(tables, addressing)::writeUnicast);
        write(folder.resolve(MULTICAST_FDBS), out -> FdbWriter.writeMulticast(topology.switches(), trees, out));
        if (vls.isSingle()) {
            Files.deleteIfExists(folder.resolve(PATH_SLS));
            Files.deleteIfExists(folder.resolve(SL2VL));
        } else {
            write(
                    folder.resolve(PATH_SLS),
                    out -> SlFileWriter.writePathServiceLevels(destinations, addressing, vls, out));
            write(folder.resolve(SL2VL), out -> SlFileWriter.writeVlMaps(graph, vls, out));
        }
    }

    private static void write(Path file, Content content) throws IOException {
        try (Writer out = Files.newBufferedWriter(file)) {
            content.writeTo(out);
        }
    }
}
