package dev.heddle.benchmark;

import dev.heddle.format.TopologyReader;
import dev.heddle.model.topology.Topology;
import dev.heddle.rig.Dumps;
import dev.heddle.rig.Ibsim;
import dev.heddle.rig.Rig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** The tables in an ibsim's switches, read with infiniband-diags and so in the same way for either manager. */
record Installed(Rig rig, Path topology, Path tables) {
    private static final int MAX_NODES = 6_000;

    /** Empty for a fabric whose tables take too long to read back. */
    static Optional<Installed> readIfSmall(Topology topology, Rig rig, Ibsim ibsim, String name) {
        return topology.nodes().size() > MAX_NODES ? Optional.empty() : Optional.of(read(rig, ibsim, name));
    }

    static Installed read(Rig rig, Ibsim ibsim, String name) {
        return new Installed(
                rig,
                rig.write(name + ".topo", ibsim.run("ibnetdiscover").ok()),
                rig.write(name + ".lfts", ibsim.run("dump_fts", "-n").ok()));
    }

    /** Judges the paths between adapters. Path SLs cannot be read back, so with several VLs loops stay unknown. */
    RouteReport verify(boolean severalVls) {
        return RouteReport.of(rig.run(Launch.LAUNCHER.command(
                "verify", topology.toString(), tables.toString(), "--adapters-only", "--several-lanes=" + severalVls)));
    }

    long adapterEntriesChangedSince(Installed earlier) throws IOException {
        int[] lids = TopologyReader.read(topology).topology().endPorts().stream()
                .filter(port -> !port.node().isSwitch())
                .mapToInt(port -> port.port().lid().value())
                .toArray();
        Map<String, int[]> before = Dumps.unicast(Files.readString(earlier.tables));
        return Dumps.unicast(Files.readString(tables)).entrySet().stream()
                .mapToLong(now -> differences(before.get(now.getKey()), now.getValue(), lids))
                .sum();
    }

    private static long differences(int[] before, int[] after, int[] lids) {
        return IntStream.of(lids)
                .filter(lid -> lid < after.length && before[lid] != after[lid])
                .count();
    }
}
