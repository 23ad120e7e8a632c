package dev.heddle.web.rpc;

import dev.heddle.analysis.JobSpeeds;
import dev.heddle.api.v1.Job.Bottleneck;
import dev.heddle.api.v1.Job.Pattern;
import dev.heddle.api.v1.Job.State;
import dev.heddle.api.v1.JobGains;
import dev.heddle.api.v1.JobLink;
import dev.heddle.api.v1.PortRef;
import dev.heddle.ib.Guid;
import dev.heddle.manager.snapshot.JobReport;
import dev.heddle.manager.snapshot.JobState;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.model.traffic.Collective;
import dev.heddle.model.traffic.FlowList;
import dev.heddle.policy.job.Job;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/** Jobs and their speeds as messages. */
record JobMessages(View view) {
    private static final int OTHER_JOBS_NAMED = 100;

    /** The job on the acknowledged tables. */
    dev.heddle.api.v1.Job installed(Job job, JobReport report) {
        return message(job, JobState.of(job, view.snapshot()), report);
    }

    /** A job that the report lacks, since it has just ended, shows no speed. */
    dev.heddle.api.v1.Job message(Job job, JobState state, JobReport report) {
        var message = dev.heddle.api.v1.Job.newBuilder()
                .setName(nameOf(job))
                .addAllHosts(job.hosts())
                .setExpireTime(Replies.timestamp(job.expireTime()))
                .setState(Enums.like(state, State.class))
                .addAllNotes(job.notes())
                .setCreator(job.creator())
                .setCreateTime(Replies.timestamp(job.createTime()))
                .setEtag(job.etag());
        if (job.traffic() instanceof Collective collective) {
            message.setPattern(Enums.like(collective.pattern(), Pattern.class));
            collective.rails().forEach(rail -> message.addRailsBuilder().addAllPorts(ports(rail)));
        } else if (job.traffic() instanceof FlowList list) {
            list.flows()
                    .forEach(flow -> message.addFlowsBuilder()
                            .setFrom(flow.from().toString())
                            .setTo(flow.to().toString())
                            .setWeight(flow.weight()));
        }
        int place = job.placeAmong(report.jobs());
        if (place >= 0) {
            addSpeed(report, place, message);
        }
        return message.build();
    }

    /** Both reports are on the same jobs. */
    JobGains gains(JobReport before, JobReport after) {
        JobSpeeds was = before.speeds();
        JobSpeeds will = after.speeds();
        JobGains.Builder gains =
                JobGains.newBuilder().setMeanSpeedBefore(was.mean()).setMeanSpeedAfter(will.mean());
        for (int job = 0; job < before.jobs().size(); job++) {
            if (was.presentPorts(job) > 0) {
                gains.addJobsBuilder()
                        .setJob(nameOf(before.jobs().get(job)))
                        .setSpeedBefore(was.speed(job))
                        .setSpeedAfter(will.presentPorts(job) > 0 ? will.speed(job) : 0)
                        .setLostPortCount(Math.max(0, was.presentPorts(job) - will.presentPorts(job)));
            }
        }
        return gains.build();
    }

    private void addSpeed(JobReport report, int job, dev.heddle.api.v1.Job.Builder message) {
        JobSpeeds speeds = report.speeds();
        message.addAllAbsentPorts(ports(report.absentPorts(job)));
        if (speeds.presentPorts(job) > 0) {
            message.setSpeed(speeds.speed(job));
            report.speedWithoutRoutes(job).ifPresent(message::setSpeedWithoutRoutes);
        }
        int channel = speeds.bottleneck(job);
        if (channel != SwitchGraph.NONE) {
            message.setBottleneck(bottleneck(report, job, channel));
        }
    }

    private Bottleneck bottleneck(JobReport report, int job, int channel) {
        SwitchGraph graph = report.graph();
        int[] sharing = report.speeds().jobsOn(channel);
        return Bottleneck.newBuilder()
                .setFrom(view.refs().port(graph.sourcePort(channel)))
                .setTo(view.refs().port(graph.sourcePort(graph.reverse(channel))))
                .setLoad(report.speeds().load(channel))
                .setRateGbps(graph.gbps(channel))
                .setOtherJobCount(sharing.length - 1)
                .addAllOtherJobs(Arrays.stream(sharing)
                        .filter(other -> other != job)
                        .limit(OTHER_JOBS_NAMED)
                        .mapToObj(other -> nameOf(report.jobs().get(other)))
                        .toList())
                .build();
    }

    /** The channels that a job crosses, the most loaded first; none for one that the report lacks. */
    static List<Integer> channels(Job job, JobReport report) {
        int place = job.placeAmong(report.jobs());
        JobSpeeds speeds = report.speeds();
        return place < 0
                ? List.of()
                : speeds.channels(place)
                        .boxed()
                        .sorted(Comparator.comparingDouble(channel -> -speeds.load(channel)))
                        .toList();
    }

    JobLink link(JobReport report, int job, int channel) {
        SwitchGraph graph = report.graph();
        return JobLink.newBuilder()
                .setFrom(view.refs().port(graph.sourcePort(channel)))
                .setTo(view.refs().port(graph.sourcePort(graph.reverse(channel))))
                .setJobLoad(report.speeds().load(job, channel))
                .setLoad(report.speeds().load(channel))
                .setRateGbps(graph.gbps(channel))
                .build();
    }

    private List<PortRef> ports(List<Guid> guids) {
        return guids.stream().map(view.refs()::port).toList();
    }

    private String nameOf(Job job) {
        return view.name() + "/jobs/" + job.id();
    }
}
