package dev.heddle.plan.job;

import dev.heddle.analysis.JobDemand;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/** One destination, with what all jobs send to it. */
record Sink(int destination, List<Feed> feeds) {
    /** A flow is light beside one that is so many times as large. */
    private static final int LIGHT = 4;

    /**
     * One job's flows.
     *
     * @param job its place in the list of jobs
     * @param movable the places of the sources whose paths may change
     */
    record Feed(int job, JobDemand.Inflow inflow, BitSet movable) {
        int size() {
            return inflow.sources().length;
        }

        int source(int place) {
            return inflow.sources()[place];
        }

        long kbps(int place) {
            return JobLoads.kbps(inflow.gbps()[place]);
        }

        void letAllMove() {
            movable.set(0, size());
        }
    }

    /** By destination, ascending. No path may move yet. */
    static List<Sink> of(List<JobDemand> demands, int destinationCount) {
        Sink[] byDestination = new Sink[destinationCount];
        for (int job = 0; job < demands.size(); job++) {
            for (JobDemand.Inflow inflow : demands.get(job).inflows()) {
                int destination = inflow.destination();
                if (byDestination[destination] == null) {
                    byDestination[destination] = new Sink(destination, new ArrayList<>(1));
                }
                byDestination[destination].feeds.add(new Feed(job, inflow, new BitSet(0)));
            }
        }
        List<Sink> sinks = new ArrayList<>();
        for (Sink sink : byDestination) {
            if (sink != null) {
                sinks.add(sink);
            }
        }
        return sinks;
    }

    /** A trickle of another job must not hold one of this feed's flows in place, since the two share an entry. */
    void letLightFlowsFollow(Feed heavy) {
        for (Feed other : feeds) {
            for (int place = 0; other.job != heavy.job && place < heavy.size(); place++) {
                int shared = Arrays.binarySearch(other.inflow.sources(), heavy.source(place));
                if (shared >= 0 && LIGHT * other.kbps(shared) <= heavy.kbps(place)) {
                    other.movable.set(shared);
                }
            }
        }
    }

    boolean hasMovable() {
        return feeds.stream().anyMatch(feed -> !feed.movable.isEmpty());
    }
}
