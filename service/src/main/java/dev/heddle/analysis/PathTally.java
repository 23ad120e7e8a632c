package dev.heddle.analysis;

import static dev.heddle.model.topology.SwitchGraph.NONE;
import static java.math.RoundingMode.CEILING;

import com.google.common.math.IntMath;
import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.topology.SwitchGraph;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * One thread's share of {@link ChannelLoads#of}, at a cost by table entry and not by pair of adapters.
 * Each switch sends its own paths to the next, and then hands on what it was sent until all have arrived. It does so
 * for a batch of adapters at once, as tables lie in memory by switch.
 */
final class PathTally {
    private static final int BATCH = 240;

    private final UnicastTables tables;
    private final SwitchGraph graph;
    private final Destinations destinations;
    private final long[] carried;

    /** By switch and then by adapter of the batch, the paths that have come that far. There are fewer than LIDs. */
    private final char[] held;

    private final boolean[] holds;
    private boolean allArrived = true;

    private PathTally(UnicastTables tables) {
        this.tables = tables;
        graph = tables.graph();
        destinations = tables.destinations();
        carried = new long[graph.channelCount()];
        held = new char[graph.switchCount() * BATCH];
        holds = new boolean[graph.switchCount()];
    }

    /** @param maxHops paths that are longer may be taken for lost */
    static PathTally of(UnicastTables tables, int lidOffset, int maxHops) {
        int[] adapters = tables.destinations().adapters();
        Arrays.setAll(adapters, i -> adapters[i] + lidOffset);
        return IntStream.range(0, IntMath.divide(adapters.length, BATCH, CEILING))
                .parallel()
                .mapToObj(batch ->
                        Arrays.copyOfRange(adapters, batch * BATCH, Math.min(adapters.length, (batch + 1) * BATCH)))
                .collect(
                        () -> new PathTally(tables),
                        (tally, batch) -> tally.addPathsTo(batch, maxHops),
                        PathTally::add);
    }

    private void addPathsTo(int[] adapters, int maxHops) {
        for (int sw = 0; sw < holds.length; sw++) {
            if (ChannelLoads.demand(destinations, sw) > 0) {
                sendOwn(sw, adapters);
            }
        }
        for (int hops = 1; allArrived && handOnAll(adapters); hops++) {
            allArrived &= hops <= maxHops;
        }
    }

    /** Moves every path at least one hop, and returns whether there was any. */
    private boolean handOnAll(int[] adapters) {
        boolean moved = false;
        for (int sw = 0; sw < holds.length; sw++) {
            if (holds[sw]) {
                handOn(sw, adapters);
                moved = true;
            }
        }
        return moved;
    }

    private void sendOwn(int sw, int[] adapters) {
        byte[] row = tables.row(sw);
        int paths = ChannelLoads.demand(destinations, sw);
        for (int i = 0; i < adapters.length; i++) {
            int channel = graph.channel(sw, Byte.toUnsignedInt(row[adapters[i]]));
            if (channel != NONE) {
                send(channel, i, paths);
            }
        }
    }

    private void handOn(int sw, int[] adapters) {
        byte[] row = tables.row(sw);
        int first = sw * BATCH;
        for (int i = 0; i < adapters.length; i++) {
            if (held[first + i] == 0) {
                continue;
            }
            int port = Byte.toUnsignedInt(row[adapters[i]]);
            int channel = graph.channel(sw, port);
            if (channel != NONE) {
                send(channel, i, held[first + i]);
            } else {
                allArrived &= sw == destinations.switchOf(adapters[i]) && port == destinations.portOf(adapters[i]);
            }
        }
        Arrays.fill(held, first, first + BATCH, (char) 0);
        holds[sw] = false;
    }

    private void send(int channel, int i, int paths) {
        int next = graph.target(channel);
        carried[channel] += paths;
        held[next * BATCH + i] += (char) paths;
        holds[next] = true;
    }

    private void add(PathTally other) {
        allArrived &= other.allArrived;
        Arrays.setAll(carried, channel -> carried[channel] + other.carried[channel]);
    }

    /** Whether every path arrived. If one did not, the sum is of no use. */
    boolean allArrived() {
        return allArrived;
    }

    long[] carried() {
        return carried;
    }
}
