package dev.heddle.plan.job;

import static dev.heddle.model.topology.SwitchGraph.NONE;

import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.forwarding.VlAssignment;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.plan.routing.TurnGraph;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Admits an entry only if its turns close no credit loop with the engine's or with those admitted before. It also takes
 * the turns of all traffic that the engine would send to the entry, so that any job can end without a new turn.
 */
final class JobTurns {
    /** @param sound false if the engine's turns hold a loop that the operator accepts; no turn is added to those */
    record Taken(TurnGraph turns, boolean sound) {
        /** @param turns not yet sorted */
        static Taken of(TurnGraph turns) {
            return new Taken(turns, turns.sort());
        }

        Taken copy() {
            return new Taken(turns.copy(), sound);
        }
    }

    private record Turn(int from, int to) {}

    private final JobTables tables;
    private final Destinations destinations;
    private final SwitchGraph graph;
    private final VlAssignment vls;
    private final Supplier<Taken> start;
    private @Nullable Taken taken;
    private final List<Turn> tentative = new ArrayList<>();
    /** Turns that close a loop, which takes a search to find out. */
    private final Set<Turn> refused = new HashSet<>();

    /** On several VLs, the channels from the source at hand to the entry in question, last first. */
    private final int[] approach;

    private final boolean[] onPath;

    /** @param start is asked once at most, for turns that are then changed */
    JobTurns(JobTables tables, VlAssignment vls, Supplier<Taken> start) {
        this.tables = tables;
        this.vls = vls;
        this.start = start;
        destinations = tables.engine().destinations();
        graph = destinations.graph();
        approach = new int[graph.switchCount()];
        onPath = new boolean[graph.switchCount()];
    }

    /** Absent if no entry was ever in question. */
    @Nullable
    Taken takenIfAny() {
        return taken;
    }

    private Taken taken() {
        if (taken == null) {
            taken = start.get();
        }
        return taken;
    }

    /** The vertices that searches for loops have visited. */
    long effort() {
        return taken == null ? 0 : taken.turns.searched();
    }

    /** Whether a switch may have the entry that it now has. Its route must arrive. Follow it with {@link #settle}. */
    boolean admit(int sw, int destination) {
        if (vls.isSingle()) {
            return admitOnOneVl(sw, destination);
        }
        markPath(sw, destination, true);
        boolean safe = admitSources(sw, destination, 0, true, tables.channel(sw, destination));
        markPath(sw, destination, false);
        return safe;
    }

    /** Keeps the turns admitted since the last call, or gives them back. */
    void settle(boolean keep) {
        if (!keep) {
            tentative.forEach(turn -> taken().turns.remove(turn.from, turn.to));
        }
        tentative.clear();
    }

    private boolean admitOnOneVl(int sw, int destination) {
        TurnGraph turns = taken().turns;
        int out = tables.channel(sw, destination);
        for (int back = graph.firstChannel(sw); back < graph.endChannel(sw); back++) {
            int in = graph.reverse(back);
            if (graph.target(back) != graph.target(out)
                    && !turns.contains(in, out)
                    && (tables.engine().isFedBy(back, destination)
                            || tables.tables().isFedBy(back, destination))
                    && !add(in, out)) {
                return false;
            }
        }
        int next = tables.channel(graph.target(out), destination);
        return next == NONE || add(out, next);
    }

    private void markPath(int start, int destination, boolean mark) {
        for (int out = tables.channel(start, destination);
                out != NONE;
                out = tables.channel(graph.target(out), destination)) {
            onPath[graph.target(out)] = mark;
        }
    }

    /**
     * Each source has SLs of its own, so each is followed.
     *
     * @param viaJobs whether jobs' entries may lead here; behind an entry that a job has given back, they cannot
     */
    private boolean admitSources(int sw, int destination, int depth, boolean viaJobs, int out) {
        int last = destinations.switchOf(destination);
        int sl = vls.serviceLevel(sw, last);
        int returnSl = vls.serviceLevel(last, sw);
        approach[depth] = out;
        boolean safe = admitPath(depth, destination, sl) && (returnSl == sl || admitPath(depth, destination, returnSl));
        onPath[sw] = true;
        for (int back = graph.firstChannel(sw); safe && back < graph.endChannel(sw); back++) {
            boolean feeds = viaJobs && tables.tables().isFedBy(back, destination);
            if (!onPath[graph.target(back)] && (feeds || tables.engine().isFedBy(back, destination))) {
                safe = admitSources(graph.target(back), destination, depth + 1, feeds, graph.reverse(back));
            }
        }
        onPath[sw] = false;
        return safe;
    }

    private boolean admitPath(int depth, int destination, int sl) {
        TurnGraph turns = taken().turns;
        int in = approach[depth];
        int inVls = firstVls(in, sl);
        for (int left = depth - 1; ; left--) {
            int out = left >= 0 ? approach[left] : tables.channel(graph.target(in), destination);
            if (out == NONE) {
                return true;
            }
            int outVl = vls.map().vl(graph.source(out), graph.targetPort(in), graph.port(out), sl);
            for (; inVls != 0; inVls &= inVls - 1) {
                if (!add(turns.vertex(in, Integer.numberOfTrailingZeros(inVls)), turns.vertex(out, outVl))) {
                    return false;
                }
            }
            in = out;
            inVls = 1 << outVl;
        }
    }

    /** A mask of the VLs on which the end ports of the channel's own switch send. */
    private int firstVls(int channel, int sl) {
        int sw = graph.source(channel);
        int mask = 0;
        for (int sender = destinations.ofSwitch(sw); sender < destinations.end(sw); sender++) {
            mask |= 1 << vls.map().vl(sw, destinations.portOf(sender), graph.port(channel), sl);
        }
        return mask;
    }

    private boolean add(int from, int to) {
        Taken now = taken();
        if (now.turns.contains(from, to)) {
            return true;
        }
        Turn turn = new Turn(from, to);
        if (!now.sound || refused.contains(turn) || !now.turns.tryAdd(from, to)) {
            // The loop may run through turns that are about to be given back.
            if (tentative.isEmpty()) {
                refused.add(turn);
            }
            return false;
        }
        tentative.add(turn);
        return true;
    }
}
