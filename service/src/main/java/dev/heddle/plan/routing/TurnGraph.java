package dev.heddle.plan.routing;

import static java.math.RoundingMode.CEILING;

import com.google.common.math.IntMath;
import dev.heddle.model.topology.SwitchGraph;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The turns that traffic takes from one channel into the next, kept free of cycles and so of credit loops. A vertex is
 * a channel on a VL; with one VL it is the channel's own number.
 *
 * <p>The graph keeps a topological order of its vertices and updates it as turns are added, so most additions cost one
 * comparison. The others search from both ends of the turn at once, between their ranks, until the searches meet or
 * one runs out (after Haeupler, Kavitha, Mathew, Sen and Tarjan, 2012). It is not safe for use by several threads.
 */
public final class TurnGraph {
    private final SwitchGraph graph;
    private final int vls;
    private final int words;

    /** For each vertex, a bit for each vertex that leaves the switch that it enters. */
    private final long[] successors;

    /** For each vertex, a bit for the reverse of each vertex that enters the switch that it leaves. */
    private final long[] predecessors;

    private final int vertices;
    private final Ranking rank;

    /** Made when they are first needed, as most graphs never see a search. */
    private @Nullable Search forwards;

    private @Nullable Search backwards;
    private long searched;

    public TurnGraph(SwitchGraph graph, int vls) {
        this.graph = graph;
        this.vls = vls;
        int widest = 0;
        for (int sw = 0; sw < graph.switchCount(); sw++) {
            widest = Math.max(widest, graph.degree(sw) * vls);
        }
        words = IntMath.divide(widest, Long.SIZE, CEILING);
        vertices = graph.channelCount() * vls;
        successors = new long[vertices * words];
        predecessors = new long[vertices * words];
        rank = new Ranking(vertices);
    }

    private TurnGraph(TurnGraph original) {
        graph = original.graph;
        vls = original.vls;
        words = original.words;
        vertices = original.vertices;
        successors = original.successors.clone();
        predecessors = original.predecessors.clone();
        rank = new Ranking(original.rank);
        searched = original.searched;
    }

    public TurnGraph copy() {
        return new TurnGraph(this);
    }

    public int vertex(int channel, int vl) {
        return channel * vls + vl;
    }

    /** Rises along the present order, with gaps. A turn towards a higher rank can always be added. */
    public int rank(int vertex) {
        return rank.of(vertex);
    }

    /** How many vertices the searches for cycles have visited: a measure of work that is the same on every machine. */
    public long searched() {
        return searched;
    }

    /** Starts from this order of all vertices. It may be called only while there are no turns. */
    public void order(int[] order) {
        rank.reset(order);
    }

    public boolean contains(int from, int to) {
        int bit = to - firstSuccessor(from);
        return (successors[from * words + (bit >>> 6)] & 1L << bit) != 0;
    }

    /** Adds the turn unless it would close a cycle. {@code to} must leave the switch that {@code from} enters. */
    public boolean tryAdd(int from, int to) {
        return tryAdd(from, to, Integer.MAX_VALUE);
    }

    /**
     * The same, but refuses the turn once the search for a cycle has visited more vertices than this. Nearly every long
     * search ends in a cycle.
     */
    public boolean tryAdd(int from, int to, int maxSearch) {
        if (rank.of(from) > rank.of(to) && !reorder(from, to, maxSearch)) {
            return false;
        }
        addUnchecked(from, to);
        return true;
    }

    /** Adds a turn in bulk. Until {@link #sort} has succeeded, ranks and {@link #tryAdd} mean nothing. */
    public void addUnchecked(int from, int to) {
        int forward = to - firstSuccessor(from);
        int backward = reverse(from) - firstSuccessor(from);
        successors[from * words + (forward >>> 6)] |= 1L << forward;
        predecessors[to * words + (backward >>> 6)] |= 1L << backward;
    }

    public void remove(int from, int to) {
        int forward = to - firstSuccessor(from);
        int backward = reverse(from) - firstSuccessor(from);
        successors[from * words + (forward >>> 6)] &= ~(1L << forward);
        predecessors[to * words + (backward >>> 6)] &= ~(1L << backward);
    }

    /** Orders all vertices afresh. Returns false, and leaves the order unusable, if the turns hold a cycle. */
    public boolean sort() {
        int[] waiting = new int[vertices];
        int[] queue = new int[vertices];
        int queued = 0;
        for (int vertex = 0; vertex < vertices; vertex++) {
            for (int word = 0; word < words; word++) {
                waiting[vertex] += Long.bitCount(predecessors[vertex * words + word]);
            }
            if (waiting[vertex] == 0) {
                queue[queued++] = vertex;
            }
        }
        for (int place = 0; place < queued; place++) {
            int vertex = queue[place];
            int first = firstSuccessor(vertex);
            for (int word = 0; word < words; word++) {
                for (long bits = successors[vertex * words + word]; bits != 0; bits &= bits - 1) {
                    int next = first + word * Long.SIZE + Long.numberOfTrailingZeros(bits);
                    if (--waiting[next] == 0) {
                        queue[queued++] = next;
                    }
                }
            }
        }
        if (queued == vertices) {
            rank.reset(queue);
        }
        return queued == vertices;
    }

    /** Puts {@code from} ahead of {@code to}, unless {@code to} leads to {@code from}. */
    private boolean reorder(int from, int to, int maxSearch) {
        if (forwards == null || backwards == null) {
            forwards = new Search(true);
            backwards = new Search(false);
        }
        return reorder(from, to, maxSearch, forwards, backwards);
    }

    private boolean reorder(int from, int to, int maxSearch, Search forwards, Search backwards) {
        int low = rank.of(to);
        int high = rank.of(from);
        forwards.start(to);
        backwards.start(from);
        boolean met = false;
        while (!met && !forwards.isOver() && !backwards.isOver()) {
            met = forwards.size + backwards.size > maxSearch
                    || (forwards.size <= backwards.size
                            ? forwards.advance(low, high, backwards)
                            : backwards.advance(low, high, forwards));
        }
        if (!met && forwards.isOver()) {
            rank.moveAfter(from, forwards.queue, forwards.size);
        } else if (!met) {
            rank.moveBefore(to, backwards.queue, backwards.size);
        }
        searched += forwards.size + backwards.size;
        forwards.clear();
        backwards.clear();
        return !met;
    }

    /** A breadth-first search along the turns or against them. */
    private final class Search {
        private final boolean along;
        private final long[] edges;
        private final int[] queue = new int[vertices];
        private final boolean[] found = new boolean[vertices];

        /** By switch, the bits of {@link #edges} that were looked at, so that each vertex is looked at once. */
        private final long[] seen = new long[graph.switchCount() * words];

        private int head;
        private int size;

        Search(boolean along) {
            this.along = along;
            edges = along ? successors : predecessors;
        }

        void start(int vertex) {
            found[vertex] = true;
            queue[0] = vertex;
            head = 0;
            size = 1;
        }

        boolean isOver() {
            return head == size;
        }

        /** Follows the turns of one vertex, within these ranks. Returns whether it met the other search. */
        boolean advance(int low, int high, Search other) {
            int vertex = queue[head++];
            int sw = switchAfter(vertex);
            int first = graph.firstChannel(sw) * vls;
            for (int word = 0; word < words; word++) {
                long bits = edges[vertex * words + word] & ~seen[sw * words + word];
                seen[sw * words + word] |= bits;
                for (; bits != 0; bits &= bits - 1) {
                    int neighbour = first + word * Long.SIZE + Long.numberOfTrailingZeros(bits);
                    int next = along ? neighbour : reverse(neighbour);
                    if (other.found[next]) {
                        return true;
                    } else if (rank.of(next) > low && rank.of(next) < high) {
                        found[next] = true;
                        queue[size++] = next;
                    }
                }
            }
            return false;
        }

        void clear() {
            for (int i = 0; i < size; i++) {
                found[queue[i]] = false;
                int first = switchAfter(queue[i]) * words;
                Arrays.fill(seen, first, first + words, 0);
            }
        }

        private int switchAfter(int vertex) {
            int channel = vls == 1 ? vertex : vertex / vls;
            return along ? graph.target(channel) : graph.source(channel);
        }
    }

    private int firstSuccessor(int vertex) {
        return vls == 1
                ? graph.firstChannel(graph.target(vertex))
                : graph.firstChannel(graph.target(vertex / vls)) * vls;
    }

    private int reverse(int vertex) {
        return vls == 1 ? graph.reverse(vertex) : vertex(graph.reverse(vertex / vls), vertex % vls);
    }
}
