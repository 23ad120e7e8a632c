package dev.heddle.routing;

import dev.heddle.topology.SwitchGraph;
import java.util.Arrays;

/**
 * The turns that traffic takes from one channel into the next, kept free of cycles and so of credit loops. A vertex is
 * a channel on a lane; with one lane it is the channel's own number.
 *
 * <p>The graph keeps a topological order of its vertices and mends it as turns are added (Pearce and Kelly, 2006), so
 * most additions cost one comparison. It is not safe for use by several threads.
 */
public final class TurnGraph {
    private final SwitchGraph graph;
    private final int lanes;
    private final int words;

    /** For each vertex, a bit for each vertex that leaves the switch that it enters. */
    private final long[] successors;

    /** For each vertex, a bit for the reverse of each vertex that enters the switch that it leaves. */
    private final long[] predecessors;

    private final int[] rank;
    private final boolean[] visited;
    private final long[] region;
    private final int[] freedRanks;

    public TurnGraph(SwitchGraph graph, int lanes) {
        this.graph = graph;
        this.lanes = lanes;
        int widest = 0;
        for (int sw = 0; sw < graph.switchCount(); sw++) {
            widest = Math.max(widest, graph.degree(sw) * lanes);
        }
        words = (widest + Long.SIZE - 1) / Long.SIZE;
        int vertices = graph.channelCount() * lanes;
        successors = new long[vertices * words];
        predecessors = new long[vertices * words];
        rank = new int[vertices];
        Arrays.setAll(rank, vertex -> vertex);
        visited = new boolean[vertices];
        region = new long[vertices];
        freedRanks = new int[vertices];
    }

    public TurnGraph copy() {
        TurnGraph copy = new TurnGraph(graph, lanes);
        System.arraycopy(successors, 0, copy.successors, 0, successors.length);
        System.arraycopy(predecessors, 0, copy.predecessors, 0, predecessors.length);
        System.arraycopy(rank, 0, copy.rank, 0, rank.length);
        return copy;
    }

    public int vertex(int channel, int lane) {
        return channel * lanes + lane;
    }

    /** The vertex's place in the present order. A turn towards a higher rank can always be added. */
    public int rank(int vertex) {
        return rank[vertex];
    }

    public boolean contains(int from, int to) {
        int bit = to - firstSuccessor(from);
        return (successors[from * words + (bit >>> 6)] & 1L << bit) != 0;
    }

    /** Adds the turn unless it would close a cycle. {@code to} must leave the switch that {@code from} enters. */
    public boolean tryAdd(int from, int to) {
        if (rank[from] > rank[to] && !reorder(from, to)) {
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
        int[] waiting = new int[rank.length];
        int[] queue = new int[rank.length];
        int queued = 0;
        for (int vertex = 0; vertex < rank.length; vertex++) {
            for (int word = 0; word < words; word++) {
                waiting[vertex] += Long.bitCount(predecessors[vertex * words + word]);
            }
            if (waiting[vertex] == 0) {
                queue[queued++] = vertex;
            }
        }
        for (int place = 0; place < queued; place++) {
            int vertex = queue[place];
            rank[vertex] = place;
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
        return queued == rank.length;
    }

    /** Moves what leads to {@code from} ahead of what follows {@code to}, unless {@code to} leads to {@code from}. */
    private boolean reorder(int from, int to) {
        int following = collect(to, true, from, 0);
        boolean acyclic = !visited[from];
        int size = acyclic ? collect(from, false, to, following) : following;
        for (int i = 0; i < size; i++) {
            visited[(int) region[i]] = false;
            freedRanks[i] = rank[(int) region[i]];
        }
        if (acyclic) {
            Arrays.sort(region, 0, following);
            Arrays.sort(region, following, size);
            Arrays.sort(freedRanks, 0, size);
            for (int i = 0; i < size; i++) {
                rank[(int) region[(following + i) % size]] = freedRanks[i];
            }
        }
        return acyclic;
    }

    /** Appends to the region what lies between {@code start} and {@code bound} in rank; stops on meeting the bound. */
    private int collect(int start, boolean forwards, int bound, int regionStart) {
        long[] edges = forwards ? successors : predecessors;
        int size = visit(start, regionStart);
        for (int i = regionStart; i < size && !(forwards && visited[bound]); i++) {
            int vertex = (int) region[i];
            int first = firstSuccessor(forwards ? vertex : reverse(vertex));
            for (int word = 0; word < words; word++) {
                for (long bits = edges[vertex * words + word]; bits != 0; bits &= bits - 1) {
                    int neighbour = first + word * Long.SIZE + Long.numberOfTrailingZeros(bits);
                    int next = forwards ? neighbour : reverse(neighbour);
                    if (!visited[next] && (forwards ? rank[next] <= rank[bound] : rank[next] > rank[bound])) {
                        size = visit(next, size);
                    }
                }
            }
        }
        return size;
    }

    /** A region entry holds the rank above the vertex, so that sorting entries sorts by rank. */
    private int visit(int vertex, int size) {
        visited[vertex] = true;
        region[size] = (long) rank[vertex] << Integer.SIZE | vertex;
        return size + 1;
    }

    private int firstSuccessor(int vertex) {
        return lanes == 1
                ? graph.firstChannel(graph.target(vertex))
                : graph.firstChannel(graph.target(vertex / lanes)) * lanes;
    }

    private int reverse(int vertex) {
        return lanes == 1 ? graph.reverse(vertex) : vertex(graph.reverse(vertex / lanes), vertex % lanes);
    }
}
