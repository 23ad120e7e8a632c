package dev.heddle.web.rpc;

import static dev.heddle.web.rpc.Replies.reply;

import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import com.google.protobuf.Empty;
import dev.heddle.api.v1.CreateJobRequest;
import dev.heddle.api.v1.DeleteJobRequest;
import dev.heddle.api.v1.ErrorReason;
import dev.heddle.api.v1.GetJobRequest;
import dev.heddle.api.v1.JobServiceGrpc.JobServiceImplBase;
import dev.heddle.api.v1.ListJobLinksRequest;
import dev.heddle.api.v1.ListJobLinksResponse;
import dev.heddle.api.v1.ListJobsRequest;
import dev.heddle.api.v1.ListJobsResponse;
import dev.heddle.api.v1.OptimizeJobsRequest;
import dev.heddle.api.v1.OptimizeJobsResponse;
import dev.heddle.api.v1.RenewJobRequest;
import dev.heddle.manager.snapshot.JobReport;
import dev.heddle.manager.snapshot.JobState;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.manager.sweep.schedule.Sweep;
import dev.heddle.manager.sweep.schedule.SweepKind;
import dev.heddle.manager.sweep.schedule.SweepPhase;
import dev.heddle.manager.sweep.schedule.SweepReport;
import dev.heddle.manager.whatif.JobForecast;
import dev.heddle.policy.audit.ChangeOptions;
import dev.heddle.policy.job.Job;
import dev.heddle.util.change.RefusedException;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.StreamObserver;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/** Jobs. A change is made only once its call has a place to wait for the sweep. */
@Component
final class JobRpc extends JobServiceImplBase {
    private final Views views;
    private final Streams streams;
    private final Forecasts forecasts;

    JobRpc(Views views, Streams streams, Forecasts forecasts) {
        this.views = views;
        this.streams = streams;
        this.forecasts = forecasts;
    }

    @Override
    public void createJob(CreateJobRequest request, StreamObserver<dev.heddle.api.v1.Job> caller) {
        ResourceName parent = ResourceName.parent(request.getParent());
        View view = views.of(parent);
        Subnet subnet = view.subnet();
        ChangeOptions options = Edits.begin(subnet, request.getValidateOnly(), "");
        Job wanted = JobReader.read(request, view);
        streams.open(caller, outlet -> {
            Job job = blaming("job_id", () -> subnet.jobs().add(wanted, options));
            outlet.send(options.validateOnly() ? supposed(job, view) : whenInstalled(job, subnet, parent));
        });
    }

    private dev.heddle.api.v1.Job supposed(Job job, View view) throws InterruptedException {
        // A job that was stored meanwhile may have this one's revision, or a later one.
        List<Job> jobs = Stream.concat(
                        view.subnet().jobs().running().stream()
                                .filter(other -> other.createRevision() < job.createRevision()),
                        Stream.of(job))
                .toList();
        return forecasts.run(() -> {
            JobForecast forecast = JobForecast.of(view.snapshot(), jobs, false);
            return new JobMessages(view).message(job, JobState.under(forecast.plan()), forecast.report());
        });
    }

    private dev.heddle.api.v1.Job whenInstalled(Job job, Subnet subnet, ResourceName parent)
            throws InterruptedException, ExecutionException {
        SweepReport sweep = Streams.await(subnet.sweepForJobs());
        View view = views.of(parent);
        JobState state = JobState.of(job, view.snapshot());
        if (!state.isInstalled()) {
            // A caller that tried again would bring back a job that another has deleted.
            throw job.placeAmong(subnet.jobs().running()) < 0
                    ? Errors.of(
                            ErrorReason.NOT_ALLOWED, "the job was stored, but ended before its routes were installed")
                    : notWritten("the job is stored, but its routes are not installed yet", sweep);
        }
        return new JobMessages(view).message(job, state, report(view));
    }

    @Override
    public void getJob(GetJobRequest request, StreamObserver<dev.heddle.api.v1.Job> caller) {
        ResourceName name = ResourceName.of("name", request.getName(), "jobs");
        View view = views.of(name);
        Job job = blaming("name", () -> view.subnet().jobs().get(name.id()));
        reply(caller, new JobMessages(view).installed(job, report(view)));
    }

    @Override
    public void listJobs(ListJobsRequest request, StreamObserver<ListJobsResponse> caller) {
        View view = views.of(ResourceName.parent(request.getParent()));
        List<Job> jobs = view.subnet().jobs().known();
        // Jobs come and go by the second, which must not spoil a walk through the pages.
        Page<Job> page = Page.ofHistory(request, Lists.reverse(jobs), Job::createRevision);
        JobReport report = view.snapshot().jobReport(jobs);
        JobMessages messages = new JobMessages(view);
        reply(
                caller,
                page.into(ListJobsResponse.newBuilder(), job -> messages.installed(job, report))
                        .build());
    }

    @Override
    public void listJobLinks(ListJobLinksRequest request, StreamObserver<ListJobLinksResponse> caller) {
        ResourceName parent = ResourceName.of("parent", request.getParent(), "jobs");
        View view = views.of(parent);
        Job job = blaming("parent", () -> view.subnet().jobs().get(parent.id()));
        JobReport report = report(view);
        int place = job.placeAmong(report.jobs());
        JobMessages messages = new JobMessages(view);
        reply(
                caller,
                Page.ofKeys(request, JobMessages.channels(job, report), report.graph()::sourcePort)
                        .into(ListJobLinksResponse.newBuilder(), channel -> messages.link(report, place, channel))
                        .build());
    }

    @Override
    public void renewJob(RenewJobRequest request, StreamObserver<dev.heddle.api.v1.Job> caller) {
        ResourceName name = ResourceName.of("name", request.getName(), "jobs");
        View view = views.of(name);
        ChangeOptions options = Edits.begin(view.subnet(), request.getValidateOnly(), request.getEtag());
        Instant expireTime = JobReader.leaseEnd(request, view);
        Job job = blaming("name", () -> view.subnet().jobs().renew(name.id(), expireTime, options));
        reply(caller, new JobMessages(view).installed(job, report(view)));
    }

    @Override
    public void deleteJob(DeleteJobRequest request, StreamObserver<Empty> caller) {
        ResourceName name = ResourceName.of("name", request.getName(), "jobs");
        Subnet subnet = views.subnet(name);
        ChangeOptions options = Edits.begin(subnet, request.getValidateOnly(), request.getEtag());
        streams.open(caller, outlet -> {
            Job job = blaming("name", () -> subnet.jobs().remove(name.id(), options));
            if (!options.validateOnly()) {
                SweepReport sweep = Streams.await(subnet.sweepForJobs());
                if (!JobState.isWithdrawn(job, subnet.snapshot())) {
                    throw notWritten("the job is deleted, but its routes are not gone yet", sweep);
                }
            }
            outlet.send(Empty.getDefaultInstance());
        });
    }

    @Override
    public void optimizeJobs(OptimizeJobsRequest request, StreamObserver<OptimizeJobsResponse> caller) {
        ResourceName parent = ResourceName.parent(request.getParent());
        View view = views.of(parent);
        ChangeOptions options = Edits.begin(view.subnet(), request.getValidateOnly(), "");
        view.requireDiscovered();
        streams.open(
                caller,
                outlet -> outlet.send(
                        options.validateOnly() ? forecasts.run(() -> forecast(view)) : optimize(view, parent)));
    }

    private static OptimizeJobsResponse forecast(View view) {
        List<Job> jobs = view.subnet().jobs().running();
        JobForecast forecast = JobForecast.of(view.snapshot(), jobs, true);
        return OptimizeJobsResponse.newBuilder()
                .setGains(new JobMessages(view).gains(view.snapshot().jobReport(jobs), forecast.report()))
                .setChangedLftEntryCount(Ints.saturatedCast(forecast.rewrites().entries()))
                .build();
    }

    /** It changes nothing that is stored, so it needs no database once this master has known the jobs. */
    private OptimizeJobsResponse optimize(View before, ResourceName parent)
            throws InterruptedException, ExecutionException {
        Subnet subnet = before.subnet();
        Sweep sweep = subnet.requestSweep(SweepKind.OPTIMIZE, "a request by " + Caller.name());
        Edits.record(subnet, ChangeOptions.APPLY, "sweep " + sweep.id() + " requested: OPTIMIZE", List.of());
        SweepReport report = Streams.await(sweep);
        View after = views.of(parent);
        List<Job> jobs = after.snapshot()
                .subnetPlan()
                .map(plan -> plan.policy().jobs().running())
                .orElse(null);
        if (jobs == null
                || !report.failure().isEmpty()
                || !report.phases().containsKey(SweepPhase.WRITE_TABLES)
                || !jobs.stream()
                        .allMatch(job -> JobState.of(job, after.snapshot()).isInstalled())) {
            throw notWritten("the optimised routes are not all installed", report);
        }
        return OptimizeJobsResponse.newBuilder()
                .setGains(new JobMessages(after)
                        .gains(
                                before.snapshot().jobReport(jobs),
                                after.snapshot().jobReport(jobs)))
                .setChangedLftEntryCount(report.changes().lftEntries())
                .setSweep(after.name() + "/sweeps/" + report.id())
                .build();
    }

    private static JobReport report(View view) {
        return view.snapshot().jobReport(view.subnet().jobs().running());
    }

    /** A full subnet and a lost mastership are no fault of the job's name. */
    private static Job blaming(String field, Supplier<Job> action) {
        try {
            return action.get();
        } catch (RefusedException refusal) {
            boolean isOfName = refusal.reason() == RefusedException.Reason.NOT_FOUND
                    || refusal.reason() == RefusedException.Reason.ALREADY_EXISTS;
            throw Errors.refused(refusal, isOfName ? field : null);
        }
    }

    private static StatusRuntimeException notWritten(String what, SweepReport sweep) {
        String cause = Stream.concat(
                        Stream.of(sweep.failure()), sweep.problems().stream().map(Object::toString))
                .filter(text -> !text.isEmpty())
                .map(text -> ": " + text)
                .findFirst()
                .orElse("");
        return Errors.of(
                ErrorReason.DEVICE_FAILED, what + "; sweep " + sweep.id() + " ended as " + sweep.state() + cause);
    }
}
