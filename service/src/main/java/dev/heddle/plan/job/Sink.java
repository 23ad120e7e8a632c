package dev.heddle.plan.job;

import dev.heddle.analysis.JobDemand;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** One destination, with what all jobs send to it. */
record Sink(int destination, List<Feed> feeds) {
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

        void letMoveFrom(BitSet switches) {
            for (int place = 0; !switches.isEmpty() && place < size(); place++) {
                if (switches.get(source(place))) {
                    movable.set(place);
                }
            }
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

    boolean hasMovable() {
        return feeds.stream().anyMatch(feed -> !feed.movable.isEmpty());
    }
}
