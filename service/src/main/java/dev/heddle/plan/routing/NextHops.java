package dev.heddle.plan.routing;

import static java.math.RoundingMode.CEILING;

import com.google.common.math.IntMath;
import dev.heddle.model.topology.HopMatrix;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.util.parallel.Parallel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;

/** For every channel, the target switches for which it is as good a next hop as any: one bit each. */
public final class NextHops {
    /**
     * The target switches that one switch can reach by just the same channels. In a tree a few of these cover all.
     *
     * @param channels ascending
     */
    public record Choice(int[] channels, int[] targets) {}

    private final SwitchGraph graph;

    /** By batch of 64 targets, then channel. */
    private final long[][] allowed;

    private NextHops(SwitchGraph graph, long[][] allowed) {
        this.graph = graph;
        this.allowed = allowed;
    }

    /** @param search given the first of 64 targets, finds a word for each channel; it is called from several threads */
    public static NextHops inBatches(SwitchGraph graph, IntFunction<long[]> search) {
        long[][] allowed = new long[IntMath.divide(graph.switchCount(), Long.SIZE, CEILING)][];
        Parallel.setAll(allowed, batch -> search.apply(batch * Long.SIZE));
        return new NextHops(graph, allowed);
    }

    /** The next hops of all shortest paths. */
    public static NextHops shortest(SwitchGraph graph, HopMatrix hops) {
        return inBatches(graph, firstTarget -> {
            // Neighbours differ by at most one hop, so distances modulo 4 tell which of two is the nearer.
            long[] ones = distanceBits(graph, hops, firstTarget, 0);
            long[] twos = distanceBits(graph, hops, firstTarget, 1);
            long[] nearer = new long[graph.channelCount()];
            for (int channel = 0; channel < nearer.length; channel++) {
                int from = graph.source(channel);
                int to = graph.target(channel);
                nearer[channel] = (ones[from] ^ ones[to]) & ~(twos[from] ^ twos[to] ^ ones[to]);
            }
            return nearer;
        });
    }

    private static long[] distanceBits(SwitchGraph graph, HopMatrix hops, int firstTarget, int bit) {
        long[] words = new long[graph.switchCount()];
        int targets = Math.min(Long.SIZE, words.length - firstTarget);
        for (int sw = 0; sw < words.length; sw++) {
            words[sw] = gather(hops.row(sw), firstTarget, targets, bit);
        }
        return words;
    }

    private static long gather(byte[] distances, int first, int count, int bit) {
        long word = 0;
        for (int i = 0; i < count; i++) {
            word |= (long) (distances[first + i] >> bit & 1) << i;
        }
        return word;
    }

    /**
     * These next hops for the chosen targets and the other's for the rest, if the other allows all that is taken from
     * these.
     */
    public Optional<NextHops> fittedInto(NextHops other, BitSet targets) {
        long[] chosen = Arrays.copyOf(targets.toLongArray(), allowed.length);
        long[][] mixed = new long[allowed.length][graph.channelCount()];
        for (int batch = 0; batch < allowed.length; batch++) {
            if (!mix(allowed[batch], other.allowed[batch], chosen[batch], mixed[batch])) {
                return Optional.empty();
            }
        }
        return Optional.of(new NextHops(graph, mixed));
    }

    private static boolean mix(long[] own, long[] others, long chosen, long[] mixed) {
        long forbidden = 0;
        for (int channel = 0; channel < mixed.length; channel++) {
            mixed[channel] = (own[channel] & chosen) | (others[channel] & ~chosen);
            forbidden |= mixed[channel] & ~others[channel];
        }
        return forbidden == 0;
    }

    public boolean allows(int channel, int target) {
        return (allowed[target >>> 6][channel] & 1L << target) != 0;
    }

    /** Whether any route to another switch may pass through this one. Most leaves of a tree are only ends. */
    public boolean isTransit(int sw) {
        for (int batch = 0; batch < allowed.length; batch++) {
            long others = batch == sw >>> 6 ? ~(1L << sw) : -1L;
            for (int out = graph.firstChannel(sw); out < graph.endChannel(sw); out++) {
                if ((allowed[batch][graph.reverse(out)] & others) != 0) {
                    return true;
                }
            }
        }
        return false;
    }

    /** Every target that this switch can reach, once. Those with the fewest channels to choose from come first. */
    public List<Choice> choices(int sw) {
        long[] unsorted = new long[allowed.length];
        for (int batch = 0; batch < unsorted.length; batch++) {
            unsorted[batch] = union(allowed[batch], graph.firstChannel(sw), graph.endChannel(sw));
        }
        List<Choice> choices = new ArrayList<>();
        long[] alike = new long[allowed.length];
        for (int batch = 0; batch < unsorted.length; batch++) {
            while (unsorted[batch] != 0) {
                int sample = batch * Long.SIZE + Long.numberOfTrailingZeros(unsorted[batch]);
                choices.add(takeChoice(sw, sample, unsorted, alike));
            }
        }
        choices.sort((a, b) -> Integer.compare(a.channels.length, b.channels.length));
        return choices;
    }

    private static long union(long[] words, int first, int end) {
        long union = 0;
        for (int i = first; i < end; i++) {
            union |= words[i];
        }
        return union;
    }

    private Choice takeChoice(int sw, int sample, long[] unsorted, long[] alike) {
        int[] channels = channelsTo(sw, sample);
        int count = 0;
        for (int batch = sample >>> 6; batch < alike.length; batch++) {
            long possible = unsorted[batch] & allowed[batch][channels[0]];
            alike[batch] = possible == 0 ? 0 : possible & likeSample(sw, sample, allowed[batch]);
            unsorted[batch] &= ~alike[batch];
            count += Long.bitCount(alike[batch]);
        }
        return new Choice(channels, members(alike, sample >>> 6, count));
    }

    private int[] channelsTo(int sw, int target) {
        int[] channels = new int[graph.degree(sw)];
        int count = 0;
        for (int channel = graph.firstChannel(sw), end = graph.endChannel(sw); channel < end; channel++) {
            if (allows(channel, target)) {
                channels[count++] = channel;
            }
        }
        return Arrays.copyOf(channels, count);
    }

    private long likeSample(int sw, int sample, long[] batch) {
        long[] ofSample = allowed[sample >>> 6];
        long differing = 0;
        for (int channel = graph.firstChannel(sw), end = graph.endChannel(sw); channel < end; channel++) {
            differing |= batch[channel] ^ -(ofSample[channel] >>> sample & 1);
        }
        return ~differing;
    }

    private static int[] members(long[] bits, int firstWord, int count) {
        int[] members = new int[count];
        int found = 0;
        for (int word = firstWord; found < count; word++) {
            found = addMembers(bits[word], word * Long.SIZE, members, found);
        }
        return members;
    }

    /** In a tree most words are full, and counting zeros is slow until Java has optimised it. */
    private static int addMembers(long word, int first, int[] members, int known) {
        int found = known;
        if (word == -1L) {
            for (int bit = 0; bit < Long.SIZE; bit++) {
                members[found++] = first + bit;
            }
            return found;
        }
        for (long rest = word; rest != 0; rest &= rest - 1) {
            members[found++] = first + Long.numberOfTrailingZeros(rest);
        }
        return found;
    }
}
