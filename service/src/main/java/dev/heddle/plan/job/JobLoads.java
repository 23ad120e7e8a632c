package dev.heddle.plan.job;

import dev.heddle.model.topology.SwitchGraph;
import java.util.Arrays;
import java.util.stream.IntStream;

/** What jobs offer to each channel, in whole kb/s, so that a flow can be taken off again without a remainder. */
final class JobLoads {
    private static final double KBPS_PER_GBPS = 1e6;

    private final long[] capacity;
    private final long[] offered;

    private JobLoads(long[] capacity, long[] offered) {
        this.capacity = capacity;
        this.offered = offered;
    }

    static JobLoads idle(SwitchGraph graph) {
        long[] capacity = new long[graph.channelCount()];
        Arrays.setAll(capacity, channel -> Math.round(graph.gbps(channel) * KBPS_PER_GBPS));
        return new JobLoads(capacity, new long[capacity.length]);
    }

    /** Rounded down, so that shares which fill a link fit on it; but never to nothing. */
    static long kbps(double gbps) {
        return Math.max(1, (long) (gbps * KBPS_PER_GBPS));
    }

    JobLoads copy() {
        return new JobLoads(capacity, offered.clone());
    }

    void takeFrom(JobLoads other) {
        System.arraycopy(other.offered, 0, offered, 0, offered.length);
    }

    int channelCount() {
        return offered.length;
    }

    void add(int channel, long kbps) {
        offered[channel] += kbps;
    }

    long capacity(int channel) {
        return capacity[channel];
    }

    /** Negative on an overloaded channel. */
    long room(int channel) {
        return capacity[channel] - offered[channel];
    }

    boolean isOverloaded(int channel) {
        return offered[channel] > capacity[channel];
    }

    boolean hasOverload() {
        return IntStream.range(0, offered.length).anyMatch(this::isOverloaded);
    }

    /** Demand over capacity. */
    double load(int channel) {
        return (double) offered[channel] / capacity[channel];
    }
}
