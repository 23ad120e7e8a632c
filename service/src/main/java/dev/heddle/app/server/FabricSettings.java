package dev.heddle.app.server;

import dev.heddle.format.GuidFiles;
import dev.heddle.format.PrefixRoutes;
import dev.heddle.format.RootedTopology;
import dev.heddle.format.TopologyReader;
import dev.heddle.format.generate.FabricSpec;
import dev.heddle.ib.Guid;
import dev.heddle.ib.umad.UmadOpener;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Consumer;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * Which fabric a subnet is. With none of the three sources it is the demo.
 *
 * @param umad {@code DEVICE[:PORT]} or a port GUID; true for the first port that is up; false or empty, as from an unset variable, for none
 */
record FabricSettings(
        @DefaultValue("false") String umad,
        @DefaultValue("") String topology,
        @DefaultValue("") String generate,
        @DefaultValue("0xfe80000000000000") String subnetPrefix,
        @DefaultValue("") String nodeNameMap,
        @DefaultValue("") String prefixRoutesFile) {

    FabricSettings {
        if ((isOff(umad) ? 0 : 1) + (topology.isEmpty() ? 0 : 1) + (generate.isEmpty() ? 0 : 1) > 1) {
            throw new IllegalArgumentException("umad: a subnet has only one of umad, topology and generate");
        }
        Ranges.hex("subnet-prefix", subnetPrefix);
    }

    boolean isSimulated() {
        return isOff(umad);
    }

    private static boolean isOff(String umad) {
        return umad.isEmpty() || umad.equalsIgnoreCase("false");
    }

    long prefix() {
        return Ranges.hex("subnet-prefix", subnetPrefix);
    }

    Map<Guid, String> nodeNames(Consumer<String> warnings) {
        return nodeNameMap.isEmpty() ? Map.of() : GuidFiles.readNames(Path.of(nodeNameMap), warnings);
    }

    PrefixRoutes prefixRoutes() {
        return prefixRoutesFile.isEmpty() ? PrefixRoutes.NONE : PrefixRoutes.read(Path.of(prefixRoutesFile));
    }

    UmadOpener device() {
        return new UmadOpener(umad.equalsIgnoreCase("true") ? "" : umad);
    }

    RootedTopology simulation() {
        return topology.isEmpty() ? FabricSpec.parse(source()).generate() : TopologyReader.read(Path.of(topology));
    }

    /** The file or the generator's specification. */
    String source() {
        return !topology.isEmpty() ? topology : generate.isEmpty() ? FabricSpec.DEMO : generate;
    }
}
