package dev.heddle.app.client.command;

import dev.heddle.api.v1.CreateJobRequest;
import dev.heddle.api.v1.DeleteJobRequest;
import dev.heddle.api.v1.GetJobRequest;
import dev.heddle.api.v1.Job;
import dev.heddle.api.v1.JobGains;
import dev.heddle.api.v1.JobServiceGrpc;
import dev.heddle.api.v1.ListJobsRequest;
import dev.heddle.api.v1.ListJobsResponse;
import dev.heddle.api.v1.OptimizeJobsRequest;
import dev.heddle.api.v1.OptimizeJobsResponse;
import dev.heddle.api.v1.RenewJobRequest;
import dev.heddle.app.client.AllPages;
import dev.heddle.app.client.ChangeCommand;
import dev.heddle.app.client.ClientCommand;
import dev.heddle.app.client.CommandFailure;
import dev.heddle.app.client.ExitStatus;
import dev.heddle.app.client.ManagerConnection;
import dev.heddle.app.client.Printer;
import dev.heddle.app.client.TextTable;
import dev.heddle.app.client.Times;
import dev.heddle.util.text.Counted;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code heddle job} and its subcommands. */
@Command(name = "job", description = "List, announce and end jobs, whose traffic gets routes of its own.")
public final class JobCommands {
    private JobCommands() {}

    @Command(name = "list", description = "List the jobs, newest first.")
    public static final class ListAll extends ClientCommand {
        @Override
        protected ExitStatus run(Printer out) {
            var request = ListJobsRequest.newBuilder().setParent(manager().subnet());
            ListJobsResponse jobs = AllPages.of(
                    token ->
                            jobs(manager()).listJobs(request.setPageToken(token).build()),
                    ListJobsResponse::getNextPageToken);
            out.answer(jobs, answer -> {
                TextTable table = new TextTable("JOB", "STATE", "PATTERN", "SPEED", "EXPIRES", "BY", "HOSTS");
                for (Job job : answer.getJobsList()) {
                    table.row(
                            Words.id(job.getName()),
                            job.getState(),
                            pattern(job),
                            job.hasSpeed() ? Words.percent(job.getSpeed()) : "",
                            out.times().show(job.getExpireTime()),
                            job.getCreator(),
                            Words.some(job.getHostsList(), job.getHostsCount(), 3, host -> host));
                }
                table.printOr(out, "there is no job");
            });
            return ExitStatus.OK;
        }
    }

    @Command(name = "show", description = "Show a job's speed and bottleneck.")
    public static final class Show extends ClientCommand {
        @Parameters(paramLabel = "ID", description = "The job.")
        private String id = "";

        @Override
        protected ExitStatus run(Printer out) {
            Job job = jobs(manager())
                    .getJob(GetJobRequest.newBuilder()
                            .setName(manager().resource("jobs", id))
                            .build());
            out.answer(job, answer -> print(out, answer));
            return ExitStatus.OK;
        }
    }

    @Command(name = "create", description = "Announce a job, and answer when its routes are installed.")
    public static final class Create extends ChangeCommand {
        private enum Shape {
            RING,
            ALL_TO_ALL,
            TREE;

            @Override
            public String toString() {
                return Words.lower(this);
            }
        }

        @Parameters(index = "0", paramLabel = "ID", description = "Such as the scheduler's job number.")
        private String id = "";

        @Parameters(index = "1..*", paramLabel = "HOST", description = "In rank order: names or Slurm lists.")
        private List<String> hosts = new ArrayList<>();

        @Option(
                names = "--pattern",
                paramLabel = "PATTERN",
                description = "One of: ${COMPLETION-CANDIDATES}. Default: ring.")
        private @Nullable Shape pattern;

        @Option(
                names = "--flow",
                paramLabel = "FROM,TO[,WEIGHT]",
                description = "A flow, in place of hosts and a pattern. Give it once for each.")
        private List<String> flows = new ArrayList<>();

        @Option(names = "--ttl", paramLabel = "SPAN", description = "The lease, such as 2h. Default: 24h.")
        private @Nullable String ttl;

        @Option(names = "--ignore-unknown-hosts", description = "Leave out the hosts that are not in the fabric.")
        private boolean ignoreUnknown;

        @Override
        protected ExitStatus run(Printer out) {
            if (hosts.isEmpty() == flows.isEmpty() || (hosts.isEmpty() && pattern != null)) {
                throw CommandFailure.usage("a job has hosts and a --pattern, or else --flow");
            }
            Job.Builder job = Job.newBuilder().addAllHosts(hosts);
            if (flows.isEmpty()) {
                job.setPattern(Job.Pattern.valueOf(
                        Objects.requireNonNullElse(pattern, Shape.RING).name()));
            }
            flows.forEach(flow -> job.addFlows(flow(flow)));
            if (ttl != null) {
                job.getTtlBuilder().setSeconds(Times.span(ttl).toSeconds());
            }
            Job made = jobs(manager())
                    .createJob(CreateJobRequest.newBuilder()
                            .setParent(manager().subnet())
                            .setJobId(id)
                            .setJob(job)
                            .setIgnoreUnknownHosts(ignoreUnknown)
                            .setValidateOnly(dryRun())
                            .build());
            out.answer(made, answer -> {
                out.line(did("Created", "create") + " job " + id);
                print(out, answer);
            });
            return ExitStatus.troubleIf(made.getState() == Job.State.REFUSED);
        }

        private static Job.Flow flow(String text) {
            if (!text.matches("[^,]+,[^,]+(,\\d*\\.?\\d+)?")) {
                throw CommandFailure.usage("'" + text + "' is not a flow such as gpu01,store1 or gpu01,store1,0.5");
            }
            String[] parts = text.split(",", -1);
            Job.Flow.Builder flow = Job.Flow.newBuilder().setFrom(parts[0]).setTo(parts[1]);
            return (parts.length == 2 ? flow : flow.setWeight(Double.parseDouble(parts[2]))).build();
        }
    }

    @Command(name = "renew", description = "Give a job a new lease, which may be shorter.")
    public static final class Renew extends ChangeCommand {
        @Parameters(paramLabel = "ID", description = "The job.")
        private String id = "";

        @Option(names = "--ttl", paramLabel = "SPAN", description = "The lease, from now. Default: 24h.")
        private @Nullable String ttl;

        @Override
        protected ExitStatus run(Printer out) {
            RenewJobRequest.Builder request = RenewJobRequest.newBuilder().setValidateOnly(dryRun());
            if (ttl != null) {
                request.getTtlBuilder().setSeconds(Times.span(ttl).toSeconds());
            }
            Job job = jobs(manager())
                    .renewJob(request.setName(manager().resource("jobs", id)).build());
            out.answer(
                    job,
                    answer -> out.line(did("Renewed", "renew") + " job " + id + " until "
                            + out.times().showWithAge(answer.getExpireTime())));
            return ExitStatus.OK;
        }
    }

    @Command(name = "delete", description = "End a job, and answer when its routes are gone.")
    public static final class Delete extends ChangeCommand {
        @Parameters(paramLabel = "ID", description = "The job.")
        private String id = "";

        @Override
        protected ExitStatus run(Printer out) {
            out.answer(
                    jobs(manager())
                            .deleteJob(DeleteJobRequest.newBuilder()
                                    .setName(manager().resource("jobs", id))
                                    .setValidateOnly(dryRun())
                                    .build()),
                    none -> out.line(did("Deleted", "delete") + " job " + id));
            return ExitStatus.OK;
        }
    }

    @Command(name = "optimize", description = "Let the routes of all jobs move together, which can reorder packets.")
    public static final class Optimize extends ChangeCommand {
        @Override
        protected ExitStatus run(Printer out) {
            OptimizeJobsResponse result = jobs(manager())
                    .optimizeJobs(OptimizeJobsRequest.newBuilder()
                            .setParent(manager().subnet())
                            .setValidateOnly(dryRun())
                            .build());
            out.answer(result, answer -> {
                out.line(did("Changed ", "change ") + Counted.of(answer.getChangedLftEntryCount(), "route"));
                printGains(out, answer.getGains());
            });
            return ExitStatus.OK;
        }
    }

    static void printGains(Printer out, JobGains gains) {
        if (gains.getJobsCount() == 0) {
            return;
        }
        TextTable table = new TextTable("JOB", "SPEED BEFORE", "SPEED AFTER", "PORTS LOST");
        for (JobGains.Gain gain : gains.getJobsList()) {
            table.row(
                    Words.id(gain.getJob()),
                    Words.percent(gain.getSpeedBefore()),
                    Words.percent(gain.getSpeedAfter()),
                    gain.getLostPortCount());
        }
        out.line("");
        table.row("(mean)", Words.percent(gains.getMeanSpeedBefore()), Words.percent(gains.getMeanSpeedAfter()))
                .print(out);
    }

    private static void print(Printer out, Job job) {
        String withoutRoutes = job.hasSpeedWithoutRoutes()
                ? "; " + Words.percent(job.getSpeedWithoutRoutes()) + " on the engine's routes"
                : "";
        TextTable table = new TextTable()
                .field("State", job.getState().toString())
                .field(
                        "Pattern",
                        pattern(job)
                                + (job.getRailsCount() == 0 ? "" : " on " + Counted.of(job.getRailsCount(), "rail")))
                .field("Hosts", Words.some(job.getHostsList(), job.getHostsCount(), 32, host -> host))
                .field("Speed", job.hasSpeed() ? Words.percent(job.getSpeed()) + " of line rate" + withoutRoutes : "")
                .field("Busiest link", job.hasBottleneck() ? bottleneck(job.getBottleneck()) : "")
                .field("Absent", Words.all(job.getAbsentPortsList(), Words::of))
                .field("Created", out.times().showWithAge(job.getCreateTime()) + " by " + job.getCreator())
                .field("Expires", out.times().showWithAge(job.getExpireTime()));
        job.getNotesList().forEach(note -> table.field("Note", note));
        table.print(out);
    }

    private static String bottleneck(Job.Bottleneck link) {
        String others = Words.some(link.getOtherJobsList(), link.getOtherJobCount(), 10, Words::id);
        return Words.of(link.getFrom()) + " to " + Words.of(link.getTo()) + ", asked for "
                + Words.percent(link.getLoad()) + " of " + Words.gbps(link.getRateGbps())
                + (others.isEmpty() ? "" : ", shared with " + others);
    }

    private static String pattern(Job job) {
        return job.getFlowsCount() > 0 ? Counted.of(job.getFlowsCount(), "flow") : Words.lower(job.getPattern());
    }

    private static JobServiceGrpc.JobServiceBlockingStub jobs(ManagerConnection manager) {
        return JobServiceGrpc.newBlockingStub(manager.channel());
    }
}
