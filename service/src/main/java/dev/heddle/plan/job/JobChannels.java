package dev.heddle.plan.job;

import static dev.heddle.model.topology.SwitchGraph.NONE;

import dev.heddle.analysis.JobDemand;
import dev.heddle.analysis.JobSpeeds;
import dev.heddle.model.forwarding.UnicastTables;
import java.util.BitSet;

/** The channels that a job's flows cross, which with the loads give its speed. */
record JobChannels(int[] channels) {
    static final JobChannels EMPTY = new JobChannels(new int[0]);

    static JobChannels of(JobDemand demand, UnicastTables tables) {
        BitSet used = new BitSet();
        int[] lastSeenFor = new int[tables.graph().switchCount()];
        int inflows = 0;
        for (JobDemand.Inflow inflow : demand.inflows()) {
            inflows++;
            for (int sw : inflow.sources()) {
                for (int out = tables.channel(sw, inflow.destination());
                        out != NONE && lastSeenFor[tables.graph().source(out)] != inflows;
                        out = tables.channel(tables.graph().target(out), inflow.destination())) {
                    lastSeenFor[tables.graph().source(out)] = inflows;
                    used.set(out);
                }
            }
        }
        return new JobChannels(used.stream().toArray());
    }

    double speed(JobLoads loads) {
        double worst = 0;
        for (int channel : channels) {
            worst = loads.isOverloaded(channel) ? Math.max(worst, loads.load(channel)) : worst;
        }
        return JobSpeeds.speedAt(worst);
    }
}
