package dev.heddle.analysis;

import static dev.heddle.model.topology.SwitchGraph.NONE;

import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.model.traffic.Traffic;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/**
 * The share of line rate at which jobs run when all run at once. A collective waits for its slowest flow, so a job's
 * speed is what its most overloaded channel between switches lets through. Jobs are known by their place in the list.
 */
public final class JobSpeeds {
    /** Shares that add up to a link's rate must not count as overload because of rounding. */
    public static final double FULL = 1 + 1e-9;

    /**
     * What one job offers to the channels that it uses.
     *
     * @param channels ascending
     * @param arrives whether all its flows do
     */
    private record Offer(int[] channels, double[] gbps, boolean arrives) {}

    private final SwitchGraph graph;
    private final List<Traffic> jobs;
    private final int[] ports;
    private final Offer[] offers;
    private final double[] offered;

    private JobSpeeds(UnicastTables tables, List<Traffic> jobs) {
        this.jobs = jobs;
        graph = tables.graph();
        ports = new int[jobs.size()];
        offers = new Offer[jobs.size()];
        offered = new double[graph.channelCount()];
        Tally tally = new Tally(tables);
        for (int job = 0; job < offers.length; job++) {
            JobDemand demand = JobDemand.of(jobs.get(job), tables.destinations());
            ports[job] = demand.ports();
            offers[job] = tally.offerOf(demand);
            for (int i = 0; i < offers[job].channels.length; i++) {
                offered[offers[job].channels[i]] += offers[job].gbps[i];
            }
        }
    }

    public static JobSpeeds of(UnicastTables tables, List<Traffic> jobs) {
        return new JobSpeeds(tables, List.copyOf(jobs));
    }

    /** From 0 to 1. It is 0 if a flow between ports that are present does not arrive. */
    public double speed(int job) {
        int bottleneck = bottleneck(job);
        return !offers[job].arrives ? 0 : bottleneck == NONE ? 1 : speedAt(load(bottleneck));
    }

    /** The speed of a job that meets this load on its way. */
    public static double speedAt(double load) {
        return load <= FULL ? 1 : 1 / load;
    }

    /**
     * By job, its speed if it alone followed other tables, while the other jobs stayed on these.
     *
     * @param other for the same switches, with no link that these lack
     */
    public double[] speedsAloneOn(UnicastTables other) {
        return IntStream.range(0, offers.length).mapToDouble(aloneOn(other)).toArray();
    }

    /** As {@link #speedsAloneOn}, for one job at a time and one thread at a time. */
    public IntToDoubleFunction aloneOn(UnicastTables other) {
        Tally tally = new Tally(other);
        return job -> speedBeside(
                offers[job], tally.offerOf(JobDemand.of(jobs.get(job), other.destinations())), other.graph());
    }

    private double speedBeside(Offer withdrawn, Offer instead, SwitchGraph itsGraph) {
        double worst = 0;
        for (int i = 0; i < instead.channels.length; i++) {
            int channel = graph.channel(itsGraph.source(instead.channels[i]), itsGraph.port(instead.channels[i]));
            if (channel == NONE) {
                return 0;
            }
            int place = Arrays.binarySearch(withdrawn.channels, channel);
            double others = offered[channel] - (place < 0 ? 0 : withdrawn.gbps[place]);
            worst = Math.max(worst, (others + instead.gbps[i]) / graph.gbps(channel));
        }
        return instead.arrives ? speedAt(worst) : 0;
    }

    /** The job's most loaded channel, or {@link SwitchGraph#NONE} if its flows cross none. */
    public int bottleneck(int job) {
        int worst = NONE;
        for (int channel : offers[job].channels) {
            worst = worst == NONE || load(channel) > load(worst) ? channel : worst;
        }
        return worst;
    }

    /** The channels that the job's flows cross, ascending. */
    public IntStream channels(int job) {
        return Arrays.stream(offers[job].channels);
    }

    /** What all jobs offer to a channel, over its rate. */
    public double load(int channel) {
        return offered[channel] / graph.gbps(channel);
    }

    /** What one job offers to a channel, over its rate. */
    public double load(int job, int channel) {
        int place = Arrays.binarySearch(offers[job].channels, channel);
        return place < 0 ? 0 : offers[job].gbps[place] / graph.gbps(channel);
    }

    /** The jobs that have a flow on this channel, ascending. */
    public int[] jobsOn(int channel) {
        return IntStream.range(0, offers.length)
                .filter(job -> Arrays.binarySearch(offers[job].channels, channel) >= 0)
                .toArray();
    }

    /** How many of the job's ports are in the fabric. */
    public int presentPorts(int job) {
        return ports[job];
    }

    /** The mean speed, weighted by ports; 1 without jobs. */
    public double mean() {
        long all = Arrays.stream(ports).asLongStream().sum();
        double sum = IntStream.range(0, ports.length)
                .mapToDouble(job -> ports[job] * speed(job))
                .sum();
        return all == 0 ? 1 : sum / all;
    }

    public double slowest() {
        return IntStream.range(0, ports.length).mapToDouble(this::speed).min().orElse(1);
    }

    /** Adds up one job after another, in space that they share. */
    private static final class Tally {
        private final UnicastTables tables;
        private final SwitchGraph graph;
        private final double[] gbps;
        private final boolean[] isUsed;
        private final int[] used;
        private final int[] path;
        private int usedCount;

        Tally(UnicastTables tables) {
            this.tables = tables;
            graph = tables.graph();
            gbps = new double[graph.channelCount()];
            isUsed = new boolean[gbps.length];
            used = new int[gbps.length];
            path = new int[graph.switchCount()];
        }

        Offer offerOf(JobDemand demand) {
            boolean arrives = true;
            for (JobDemand.Inflow inflow : demand.inflows()) {
                for (int i = 0; i < inflow.sources().length; i++) {
                    arrives &= add(inflow.sources()[i], inflow.destination(), inflow.gbps()[i]);
                }
            }
            int[] channels = Arrays.copyOf(used, usedCount);
            Arrays.sort(channels);
            double[] rates = new double[channels.length];
            for (int i = 0; i < channels.length; i++) {
                rates[i] = gbps[channels[i]];
                gbps[channels[i]] = 0;
                isUsed[channels[i]] = false;
            }
            usedCount = 0;
            return new Offer(channels, rates, arrives);
        }

        /** Returns whether the flow arrives. One that does not counts nowhere. */
        private boolean add(int source, int destination, double rate) {
            Destinations destinations = tables.destinations();
            int hops = 0;
            int sw = source;
            for (int channel = tables.channel(sw, destination);
                    channel != NONE && hops < path.length;
                    channel = tables.channel(sw, destination)) {
                path[hops++] = channel;
                sw = graph.target(channel);
            }
            if (sw != destinations.switchOf(destination)
                    || tables.port(sw, destination) != destinations.portOf(destination)) {
                return false;
            }
            for (int hop = 0; hop < hops; hop++) {
                gbps[path[hop]] += rate;
                if (!isUsed[path[hop]]) {
                    isUsed[path[hop]] = true;
                    used[usedCount++] = path[hop];
                }
            }
            return true;
        }
    }
}
