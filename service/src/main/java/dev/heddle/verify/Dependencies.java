package dev.heddle.verify;

import static java.math.RoundingMode.CEILING;

import com.google.common.math.IntMath;
import dev.heddle.model.topology.SwitchGraph;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.IntStream;

/**
 * The channel dependency graph (Dally and Seitz, 1987). A buffer is one VL of one channel; it waits for another if
 * some packet leaves it for that one. Threads may add to the graph at the same time.
 */
final class Dependencies {
    static final int END = -1;

    private final SwitchGraph graph;
    private final int vls;
    private final int words;

    /** For each buffer, the first buffer that leaves the switch that it enters. */
    private final int[] firstAhead;

    /** For each buffer, a bit for each buffer ahead of it. */
    private final AtomicLongArray waits;

    Dependencies(SwitchGraph graph, int vls) {
        this.graph = graph;
        this.vls = vls;
        int widest =
                IntStream.range(0, graph.switchCount()).map(graph::degree).max().orElse(0);
        words = IntMath.divide(widest * vls, Long.SIZE, CEILING);
        firstAhead = new int[graph.channelCount() * vls];
        for (int buffer = 0; buffer < firstAhead.length; buffer++) {
            firstAhead[buffer] = graph.firstChannel(graph.target(buffer / vls)) * vls;
        }
        waits = new AtomicLongArray(firstAhead.length * words);
    }

    private Dependencies(Dependencies original) {
        graph = original.graph;
        vls = original.vls;
        words = original.words;
        firstAhead = original.firstAhead;
        waits = new AtomicLongArray(original.waits.length());
        for (int word = 0; word < waits.length(); word++) {
            waits.setPlain(word, original.waits.getPlain(word));
        }
    }

    Dependencies copy() {
        return new Dependencies(this);
    }

    int bufferCount() {
        return firstAhead.length;
    }

    int buffer(int channel, int vl) {
        return channel * vls + vl;
    }

    Finding.Channel describe(int buffer) {
        int channel = buffer / vls;
        return new Finding.Channel(graph.sourcePort(channel), graph.sourcePort(graph.reverse(channel)), buffer % vls);
    }

    boolean contains(int from, int to) {
        int bit = to - firstAhead[from];
        return (waits.getPlain(from * words + (bit >>> 6)) & 1L << bit) != 0;
    }

    void add(int from, int to) {
        int bit = to - firstAhead[from];
        int word = from * words + (bit >>> 6);
        long seen = waits.getPlain(word);
        while ((seen & 1L << bit) == 0 && !waits.compareAndSet(word, seen, seen | 1L << bit)) {
            seen = waits.get(word);
        }
    }

    /** A cheaper {@link #add}, for a buffer that no other thread adds to. */
    void addAlone(int from, int to) {
        int bit = to - firstAhead[from];
        int word = from * words + (bit >>> 6);
        waits.setPlain(word, waits.getPlain(word) | 1L << bit);
    }

    /** The lowest buffer from {@code atLeast} on that this one waits for, or {@link #END}. */
    int next(int from, int atLeast) {
        int bit = Math.max(0, atLeast - firstAhead[from]);
        long mask = -1L << bit;
        for (int word = bit >>> 6; word < words; word++, mask = -1L) {
            long bits = waits.getPlain(from * words + word) & mask;
            if (bits != 0) {
                return firstAhead[from] + word * Long.SIZE + Long.numberOfTrailingZeros(bits);
            }
        }
        return END;
    }
}
