package dev.heddle.plan.routing.repair;

import dev.heddle.ib.Guid;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.forwarding.VlAssignment;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.plan.job.JobNotes;
import dev.heddle.plan.routing.Routing;
import dev.heddle.plan.routing.completion.Forest;
import dev.heddle.plan.routing.completion.RouteCompleter;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * What a manager must leave to its successor, because switches do not hold it: the flood tree and the SLs of paths. A
 * search may not find either again, and hosts go on using the old SLs. Notes are hints, so what is built on them is
 * verified.
 *
 * @param checksum of the tables without jobs' routes, which tells whether they are still this engine's
 * @param floodTree for each switch, its GUID and then its port towards the root, or 0
 * @param serviceLevels a byte for each pair of those switches; empty on one VL, and where paths change their VL
 */
public record RouteNotes(String engine, long checksum, byte[] floodTree, int vls, byte[] serviceLevels, JobNotes jobs) {
    public static final RouteNotes NONE = new RouteNotes("", -1, new byte[0], 1, new byte[0], JobNotes.NONE);

    private static final int BYTES_PER_SWITCH = Long.BYTES + 1;

    public RouteNotes {
        boolean slsFit = IntStream.range(0, serviceLevels.length)
                .allMatch(pair -> serviceLevels[pair] >= 0 && serviceLevels[pair] <= VlAssignment.MAX);
        if (vls < 1 || vls > VlAssignment.MAX || !slsFit) {
            throw new IllegalArgumentException("the notes name a VL or SL that does not exist");
        }
    }

    /** Keeps notes beyond the life of the process. */
    public interface Store {
        /** {@link #NONE} if none were saved. */
        RouteNotes load();

        void save(RouteNotes notes);

        static Store inMemory() {
            return new Store() {
                private volatile RouteNotes notes = RouteNotes.NONE;

                @Override
                public RouteNotes load() {
                    return notes;
                }

                @Override
                public void save(RouteNotes latest) {
                    notes = latest;
                }
            };
        }
    }

    public static RouteNotes of(Routing routing) {
        SwitchGraph graph = routing.tables().graph();
        ByteBuffer tree = ByteBuffer.allocate(graph.switchCount() * BYTES_PER_SWITCH);
        for (int sw = 0; sw < graph.switchCount(); sw++) {
            int channel = routing.floodTree().towardsRoot()[sw];
            tree.putLong(graph.node(sw).guid().value())
                    .put((byte) (channel == SwitchGraph.NONE ? 0 : graph.port(channel)));
        }
        VlAssignment vls = RouteCompleter.understands(routing.vls()) ? routing.vls() : VlAssignment.SINGLE;
        ByteBuffer sls = ByteBuffer.allocate(vls.serviceLevels().length * graph.switchCount());
        Arrays.stream(vls.serviceLevels()).forEach(sls::put);
        return new RouteNotes(
                routing.rationale().engine(),
                checksum(routing.tables()),
                tree.array(),
                routing.vls().count(),
                sls.array(),
                JobNotes.NONE);
    }

    public RouteNotes withJobs(JobNotes newJobs) {
        return new RouteNotes(engine, checksum, floodTree, vls, serviceLevels, newJobs);
    }

    private static long checksum(UnicastTables tables) {
        CRC32C sum = new CRC32C();
        for (int sw = 0; sw < tables.graph().switchCount(); sw++) {
            sum.update(tables.row(sw));
        }
        return sum.getValue();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof RouteNotes notes
                && engine.equals(notes.engine)
                && checksum == notes.checksum
                && vls == notes.vls
                && Arrays.equals(floodTree, notes.floodTree)
                && Arrays.equals(serviceLevels, notes.serviceLevels)
                && jobs.equals(notes.jobs);
    }

    @Override
    public int hashCode() {
        return Long.hashCode(checksum);
    }

    boolean areFor(UnicastTables tables) {
        return checksum == checksum(tables);
    }

    /** By noted switch, its index in this graph, or NONE. */
    private int[] switchesIn(SwitchGraph graph) {
        int[] switches = new int[floodTree.length / BYTES_PER_SWITCH];
        Arrays.setAll(
                switches, i -> graph.indexOf(new Guid(ByteBuffer.wrap(floodTree).getLong(i * BYTES_PER_SWITCH))));
        return switches;
    }

    Forest floodTreeIn(SwitchGraph graph) {
        int[] switches = switchesIn(graph);
        BitSet upwards = new BitSet();
        for (int i = 0; i < switches.length; i++) {
            int port = Byte.toUnsignedInt(floodTree[i * BYTES_PER_SWITCH + Long.BYTES]);
            if (switches[i] != SwitchGraph.NONE && graph.channel(switches[i], port) != SwitchGraph.NONE) {
                upwards.set(graph.channel(switches[i], port));
            }
        }
        return Forest.of(graph, channel -> upwards.get(channel) || upwards.get(graph.reverse(channel)));
    }

    /** The SLs that hosts were told; absent if the notes do not hold them. */
    public Optional<VlAssignment> knownVlsIn(SwitchGraph graph) {
        // Earlier releases noted one VL for a torus.
        return engine.isEmpty() || engine.equals("torus-2QoS")
                ? Optional.empty()
                : Optional.of(vlsIn(graph)).filter(found -> found.count() == vls);
    }

    VlAssignment vlsIn(SwitchGraph graph) {
        int[] switches = switchesIn(graph);
        if (vls <= 1 || serviceLevels.length != switches.length * switches.length) {
            return VlAssignment.SINGLE;
        }
        byte[][] sls = new byte[graph.switchCount()][graph.switchCount()];
        for (int pair = 0; pair < serviceLevels.length; pair++) {
            int from = switches[pair / switches.length];
            int to = switches[pair % switches.length];
            if (from != SwitchGraph.NONE && to != SwitchGraph.NONE) {
                sls[from][to] = serviceLevels[pair];
            }
        }
        return VlAssignment.layered(vls, sls);
    }
}
