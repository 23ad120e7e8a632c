package dev.heddle.plan.job;

import static dev.heddle.model.topology.SwitchGraph.NONE;

import dev.heddle.model.topology.SwitchGraph;
import java.util.function.IntPredicate;

/**
 * The flows to one destination at a time, on their tree of paths. It keeps the tables, the turns and the loads in step,
 * and a switch that no flow passes keeps the engine's entry. So no loop can form: traffic follows the engine's routes
 * until it meets a job's path, and that arrives.
 */
final class SinkFlows {
    /** Other traffic follows a job's entries too. No move takes its worst load above this multiple of the engine's. */
    private static final double MAX_UNIFORM_LOAD = 1.4;

    private final JobTables tables;
    private final JobTurns turns;
    private final JobLoads loads;
    private final SwitchGraph graph;

    /** By switch, the demand that starts there or passes through. */
    private final long[] through;

    private final boolean[] fixed;
    private final boolean[] listed;
    private final int[] members;
    private final int[] abandoned;
    private int memberCount;
    private int destination;
    private int refusedChannel;
    private long steps;

    SinkFlows(JobTables tables, JobTurns turns, JobLoads loads) {
        this.tables = tables;
        this.turns = turns;
        this.loads = loads;
        graph = tables.engine().graph();
        through = new long[graph.switchCount()];
        fixed = new boolean[through.length];
        listed = new boolean[through.length];
        members = new int[through.length];
        abandoned = new int[through.length];
    }

    /** Turns to a destination, with no flow yet. */
    void begin(int next) {
        for (int i = 0; i < memberCount; i++) {
            through[members[i]] = 0;
            fixed[members[i]] = false;
            listed[members[i]] = false;
        }
        memberCount = 0;
        destination = next;
    }

    /** Turns to a destination whose flows are counted in the loads already. */
    void visit(Sink sink) {
        begin(sink.destination());
        for (Sink.Feed feed : sink.feeds()) {
            for (int place = 0; place < feed.size(); place++) {
                follow(feed.source(place), feed.kbps(place), !feed.movable().get(place));
            }
        }
    }

    private void follow(int source, long kbps, boolean stays) {
        for (int out = channel(source); out != NONE; out = channel(graph.target(out))) {
            pass(graph.source(out), kbps);
            fixed[graph.source(out)] |= stays;
        }
    }

    /** Adds a flow along the present route of its source, or with a negative demand takes it away. */
    void add(int source, long kbps) {
        for (int out = channel(source); out != NONE; out = channel(graph.target(out))) {
            pass(graph.source(out), kbps);
            loads.add(out, kbps);
        }
    }

    /** Takes a flow away for good, and gives the engine the entries that no other needs. */
    void remove(int source, long kbps) {
        int first = channel(source);
        add(source, -kbps);
        for (int out = first; out != NONE && through[graph.source(out)] == 0; ) {
            tables.release(graph.source(out), destination);
            out = channel(graph.target(out));
        }
    }

    private void pass(int sw, long kbps) {
        steps++;
        through[sw] += kbps;
        if (!listed[sw]) {
            listed[sw] = true;
            members[memberCount++] = sw;
        }
    }

    /**
     * Gives a switch that carries no flow another route, if its turns are safe and other traffic can bear it.
     *
     * @param path the channels up to the first switch that carries a flow, or else to the last
     * @param isFed whether jobs' entries lead to the switch, as they do while its flows are being moved
     */
    boolean reroute(int[] path, int length, boolean isFed) {
        int savepoint = tables.savepoint();
        int sw = graph.source(path[0]);
        write(path, length);
        boolean safe = true;
        for (int out = path[0]; safe && out != NONE; out = channel(graph.target(out))) {
            safe = tables.uniformLoad(out) <= MAX_UNIFORM_LOAD;
            refusedChannel = out;
        }
        for (int hop = length - 1; safe && hop >= 0; hop--) {
            int at = graph.source(path[hop]);
            safe = (tables.isEngines(at, destination) && !(isFed && at == sw)) || turns.admit(at, destination);
            refusedChannel = path[hop];
        }
        turns.settle(safe);
        if (!safe) {
            tables.rollBack(savepoint);
        }
        return safe;
    }

    /** In an order in which every route arrives at every step: the new path from its end, the old from its start. */
    private void write(int[] path, int length) {
        int unused = 0;
        for (int out = channel(graph.source(path[0]));
                out != NONE && through[graph.source(out)] == 0;
                out = channel(graph.target(out))) {
            abandoned[unused++] = graph.source(out);
        }
        for (int hop = length - 1; hop >= 0; hop--) {
            tables.route(destination, path[hop]);
        }
        for (int i = 0; i < unused; i++) {
            if (!leaves(abandoned[i], path, length)) {
                tables.release(abandoned[i], destination);
            }
        }
    }

    private boolean leaves(int sw, int[] path, int length) {
        for (int hop = 0; hop < length; hop++) {
            if (graph.source(path[hop]) == sw) {
                return true;
            }
        }
        return false;
    }

    /** The channel that made the last {@link #reroute} fail. */
    int refusedChannel() {
        return refusedChannel;
    }

    int destination() {
        return destination;
    }

    int channel(int sw) {
        return tables.channel(sw, destination);
    }

    long through(int sw) {
        return through[sw];
    }

    /** Whether the switch carries flows, and all of them may move. */
    boolean isMovable(int sw) {
        return through[sw] > 0 && !fixed[sw];
    }

    boolean crosses(int sw, IntPredicate channels) {
        for (int out = channel(sw); out != NONE; out = channel(graph.target(out))) {
            if (channels.test(out)) {
                return true;
            }
        }
        return false;
    }

    /** The switches that have carried a flow since {@link #begin}. */
    int memberCount() {
        return memberCount;
    }

    int member(int place) {
        return members[place];
    }

    /** The hops that flows were followed for, and the search for loops: a measure of work that is the same on every machine. */
    long effort() {
        return steps + turns.effort();
    }
}
