package dev.heddle.app.cli;

import dev.heddle.analysis.JobSpeeds;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.model.traffic.Traffic;
import dev.heddle.policy.job.JobFile;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** How the jobs of a file fare on one set of tables. Jobs are known by their place in the file. */
record JobFigures(List<JobFile.Entry> jobs, SwitchGraph graph, JobSpeeds speeds) {
    private static final int MAX_SHARERS = 10;

    /**
     * A job's most loaded channel.
     *
     * @param load what all jobs offer to it, over its rate
     * @param sharers the first few of the other jobs on it
     */
    record Bottleneck(PortId from, PortId to, double load, List<String> sharers) {}

    static JobFigures of(List<JobFile.Entry> jobs, UnicastTables tables) {
        List<Traffic> traffic =
                jobs.stream().<Traffic>map(JobFile.Entry::traffic).toList();
        return new JobFigures(jobs, tables.graph(), JobSpeeds.of(tables, traffic));
    }

    /** Nothing if the job's flows cross no link between switches. */
    Optional<Bottleneck> bottleneck(int job) {
        int channel = speeds.bottleneck(job);
        if (channel == SwitchGraph.NONE) {
            return Optional.empty();
        }
        List<String> sharers = Arrays.stream(speeds.jobsOn(channel))
                .filter(other -> other != job)
                .limit(MAX_SHARERS)
                .mapToObj(other -> jobs.get(other).name())
                .toList();
        return Optional.of(new Bottleneck(
                graph.sourcePort(channel), graph.sourcePort(graph.reverse(channel)), speeds.load(channel), sharers));
    }
}
