package dev.heddle.analysis;

import static dev.heddle.model.topology.SwitchGraph.NONE;
import static java.math.RoundingMode.CEILING;

import com.google.common.math.IntMath;
import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.util.parallel.Parallel;
import java.util.Arrays;

/**
 * One thread's share of {@link ChannelLoads#of}, at a cost by table entry and not by pair of adapters. Each switch
 * hands its own paths and those that it was sent to the next, until all have arrived. It does so for a batch of
 * adapters at once, as tables lie in memory by switch.
 */
final class PathTally {
    private static final int BATCH = 480;
    private static final int PORT_VALUES = 256;
    private static final char[] NOTHING_HELD = new char[BATCH];

    private final UnicastTables tables;
    private final SwitchGraph graph;
    private final Destinations destinations;
    private final long[] carried;

    /**
     * By place and then by adapter of the batch, the paths that have come that far. There are fewer than LIDs. Place 0
     * takes those that go to no switch, and each switch has one of the others.
     */
    private final char[] held;

    /** By switch, the demand that it has not sent yet. */
    private final int[] unsent;

    /** The switches that have paths to hand on, first come first served. */
    private final int[] queue;

    private final boolean[] queued;
    private int head;
    private int waiting;

    /** By port of the switch at hand: where the place behind it begins, and the paths that leave by it. */
    private final int[] placeBehind = new int[PORT_VALUES];

    private final int[] leaving = new int[PORT_VALUES];
    private boolean allArrived = true;

    private PathTally(UnicastTables tables) {
        this.tables = tables;
        graph = tables.graph();
        destinations = tables.destinations();
        carried = new long[graph.channelCount()];
        held = new char[placeOf(graph.switchCount())];
        unsent = new int[graph.switchCount()];
        queue = new int[graph.switchCount()];
        queued = new boolean[graph.switchCount()];
    }

    /** @param maxHops paths that are longer may be taken for lost */
    static PathTally of(UnicastTables tables, int lidOffset, int maxHops) {
        int[] adapters = tables.destinations().adapters(lidOffset);
        int batches = IntMath.divide(adapters.length, BATCH, CEILING);
        PathTally[] shares = new PathTally[Math.max(1, Math.min(batches, Parallel.threads()))];
        Parallel.forEach(shares.length, share -> {
            shares[share] = new PathTally(tables);
            for (int first = share * BATCH; first < adapters.length; first += shares.length * BATCH) {
                int[] batch = Arrays.copyOfRange(adapters, first, Math.min(adapters.length, first + BATCH));
                shares[share].addPathsTo(batch, maxHops);
            }
        });
        for (int share = 1; share < shares.length; share++) {
            shares[0].add(shares[share]);
        }
        return shares[0];
    }

    private static int placeOf(int sw) {
        return (sw + 1) * BATCH;
    }

    /** The fullest switches go first, so that a spine with an adapter sends its paths along with those of the leaves. */
    private void addPathsTo(int[] adapters, int maxHops) {
        int most = 0;
        for (int sw = 0; sw < unsent.length; sw++) {
            unsent[sw] = ChannelLoads.demand(destinations, sw);
            most = Math.max(most, unsent[sw]);
        }
        sendFromAllAbove(most / 4, adapters, maxHops);
        sendFromAllAbove(0, adapters, maxHops);
    }

    private void sendFromAllAbove(int demand, int[] adapters, int maxHops) {
        for (int sw = 0; sw < unsent.length; sw++) {
            if (unsent[sw] > demand) {
                enqueue(sw);
            }
        }
        // Each round moves every path at least one hop. They count from the last in which new paths set out.
        for (int rounds = 0; allArrived && waiting > 0; rounds++) {
            for (int due = waiting; due > 0; due--) {
                int sw = dequeue();
                rounds = unsent[sw] > 0 ? 0 : rounds;
                handOn(sw, adapters);
            }
            allArrived &= rounds <= maxHops;
        }
    }

    private void handOn(int sw, int[] adapters) {
        aimPorts(sw);
        int sent = unsent[sw] > 0
                ? send(tables.row(sw), adapters, placeOf(sw), unsent[sw])
                : forward(tables.row(sw), adapters, placeOf(sw));
        if (book(sw) != sent) {
            checkDeliveries(sw, adapters);
        }
        Arrays.fill(held, placeOf(sw), placeOf(sw + 1), (char) 0);
        unsent[sw] = 0;
    }

    private void aimPorts(int sw) {
        for (int channel = graph.firstChannel(sw), end = graph.endChannel(sw); channel < end; channel++) {
            int port = graph.port(channel);
            placeBehind[port] = placeOf(graph.target(channel));
            leaving[port] = 0;
        }
    }

    /** Most of the time goes here, so it has no branch. Returns how many paths there were. */
    private int send(byte[] row, int[] adapters, int place, int own) {
        char[] paths = held;
        int[] behind = placeBehind;
        int[] byPort = leaving;
        int sent = 0;
        for (int i = 0; i < adapters.length; i++) {
            int port = row[adapters[i]] & 0xFF;
            int count = own + paths[place + i];
            paths[behind[port] + i] += (char) count;
            byPort[port] += count;
            sent += count;
        }
        return sent;
    }

    /** As {@link #send} without paths of its own. A switch then holds paths to few adapters, as a rule. */
    private int forward(byte[] row, int[] adapters, int place) {
        int sent = 0;
        for (int i = nextHeld(place, 0); i < adapters.length; i = nextHeld(place, i + 1)) {
            int port = row[adapters[i]] & 0xFF;
            char count = held[place + i];
            held[placeBehind[port] + i] += count;
            leaving[port] += count;
            sent += count;
        }
        return sent;
    }

    /** The first adapter of the batch, from the given one up, to which this place holds paths; or the batch's size. */
    private int nextHeld(int place, int from) {
        int skipped = Arrays.mismatch(held, place + from, place + BATCH, NOTHING_HELD, from, BATCH);
        return skipped < 0 ? BATCH : from + skipped;
    }

    /** Returns how many paths went on to another switch. */
    private int book(int sw) {
        int booked = 0;
        for (int channel = graph.firstChannel(sw), end = graph.endChannel(sw); channel < end; channel++) {
            int port = graph.port(channel);
            placeBehind[port] = 0;
            if (leaving[port] != 0) {
                carried[channel] += leaving[port];
                booked += leaving[port];
                enqueue(graph.target(channel));
            }
        }
        return booked;
    }

    /** A switch's own paths have loaded no channel yet, so it does no harm if they end here. */
    private void checkDeliveries(int sw, int[] adapters) {
        for (int i = nextHeld(placeOf(sw), 0); i < adapters.length; i = nextHeld(placeOf(sw), i + 1)) {
            int adapter = adapters[i];
            if (tables.channel(sw, adapter) == NONE) {
                allArrived &= sw == destinations.switchOf(adapter)
                        && tables.port(sw, adapter) == destinations.portOf(adapter);
            }
        }
    }

    private void enqueue(int sw) {
        if (!queued[sw]) {
            queued[sw] = true;
            int tail = head + waiting++;
            queue[tail < queue.length ? tail : tail - queue.length] = sw;
        }
    }

    private int dequeue() {
        int sw = queue[head];
        queued[sw] = false;
        head = head + 1 == queue.length ? 0 : head + 1;
        waiting--;
        return sw;
    }

    private void add(PathTally other) {
        allArrived &= other.allArrived;
        for (int channel = 0; channel < carried.length; channel++) {
            carried[channel] += other.carried[channel];
        }
    }

    /** Whether every path arrived. If one did not, the sum is of no use. */
    boolean allArrived() {
        return allArrived;
    }

    long[] carried() {
        return carried;
    }
}
