package dev.heddle.app.server;

import dev.heddle.format.Lines;
import dev.heddle.model.topology.Topology;
import dev.heddle.model.traffic.Traffic;
import dev.heddle.policy.job.Job;
import dev.heddle.policy.job.JobFile;
import dev.heddle.policy.job.Jobs;
import dev.heddle.sim.SimTraffic;
import java.util.List;

/** Tells a simulator which jobs its hosts run. */
final class SimulatedJobs {
    /** The demo's hosts run this from the start, so that there is congestion for a first job to clear. */
    private static final String DEMO_JOB = "training ring cpu[01,13,05,17,09,21]";

    private SimulatedJobs() {}

    static List<Traffic> unannouncedIn(Topology demo) {
        return List.of(
                JobFile.parse(Lines.of("the demo", DEMO_JOB), demo).get(0).traffic());
    }

    static void follow(Jobs jobs, SimTraffic traffic) {
        Runnable update =
                () -> traffic.runJobs(jobs.running().stream().map(Job::traffic).toList());
        jobs.onChange(cause -> update.run());
        update.run();
    }
}
