package dev.heddle.benchmark;

import dev.heddle.format.TopologyReader;
import dev.heddle.format.TopologyWriter;
import dev.heddle.format.generate.FabricSpec;
import dev.heddle.model.topology.Topology;
import dev.heddle.rig.Prerequisites;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import picocli.CommandLine;

/** The fabrics that are measured. The number in a name counts its hosts. */
enum Specimen {
    FT_32("fattree2:8"),
    FT_648("fattree2:36"),
    FT_648_SLOW("fattree2:36,slow=0.01"),
    FT_2048("fattree2:64"),
    FT_3456("fattree3:24"),
    FT_3456_WORN("fattree3:24,fail=0.02,shuffle"),
    FT_3456_SLOW("fattree3:24,slow=0.01"),
    FT_11664("fattree3:36"),
    FT_45056("fattree3:64:44"),
    MESH_72("mesh:6x6:2,shuffle"),
    TORUS_864("torus:6x6x6:4"),
    TORUS_864_SHUFFLED("torus:6x6x6:4,shuffle"),
    HYPERX_576("hyperx:12x8:6"),
    DRAGONFLY_1056("dragonfly:8:4:4"),
    DRAGONFLY_16512("dragonfly:16:8:8"),
    RANDOM_2000("random:250:12:8"),
    SELENE_COMPUTE(""),
    DGX_NDR("");

    /** Empty for the fabric of a real site, which comes from a file. */
    private final String spec;

    Specimen(String spec) {
        this.spec = spec;
    }

    static Specimen named(String name) {
        return Stream.of(values())
                .filter(fabric -> fabric.toString().equalsIgnoreCase(name.strip()))
                .findFirst()
                .orElseThrow(() -> new CommandLine.TypeConversionException("choose from " + List.of(values())));
    }

    boolean isAvailable() {
        return !spec.isEmpty() || System.getenv("HEDDLE_SITE_FILES") != null;
    }

    boolean isTree() {
        return spec.isEmpty() || spec.startsWith("fattree");
    }

    /** What a site would run OpenSM with: its default, where ftree gives up. */
    String usualOpenSmEngine() {
        return spec.startsWith("fattree") ? "ftree" : "minhop";
    }

    Topology topology() {
        return spec.isEmpty()
                ? TopologyReader.read(siteFile()).topology()
                : FabricSpec.parse(spec).topology();
    }

    /** Its topology file, which is written into the folder at the first call. */
    Path fileIn(Path folder) throws IOException {
        if (spec.isEmpty()) {
            return siteFile();
        }
        Path file = folder.resolve(this + ".topo");
        return Files.exists(file)
                ? file
                : Files.writeString(
                        file, TopologyWriter.text(FabricSpec.parse(spec).generate()));
    }

    private Path siteFile() {
        return Prerequisites.siteFile("fabrics/" + this + ".topo");
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
