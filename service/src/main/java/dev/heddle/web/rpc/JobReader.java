package dev.heddle.web.rpc;

import com.google.protobuf.Timestamp;
import com.google.protobuf.util.Durations;
import com.google.protobuf.util.Timestamps;
import dev.heddle.api.v1.CreateJobRequest;
import dev.heddle.api.v1.Job.Flow;
import dev.heddle.api.v1.Job.Pattern;
import dev.heddle.api.v1.RenewJobRequest;
import dev.heddle.ib.Guid;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.traffic.Collective;
import dev.heddle.model.traffic.FlowList;
import dev.heddle.model.traffic.Traffic;
import dev.heddle.policy.job.Job;
import dev.heddle.policy.job.JobLimits;
import dev.heddle.policy.job.Rails;
import dev.heddle.web.rpc.JobHosts.Rank;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a job and its lease from a request. */
final class JobReader {
    /** Each listed flow could add a note of its own. */
    private static final int MAX_NOTES = 16;

    private record Found(List<String> hosts, Traffic traffic, List<String> notes) {}

    private JobReader() {}

    static Job read(CreateJobRequest request, View view) {
        String id = Errors.checking("job_id", () -> JobLimits.checkId(request.getJobId()));
        var asked = request.getJob();
        Instant now = now(view);
        Instant expireTime = leaseEnd(
                "job.",
                asked.hasExpireTime() ? asked.getExpireTime() : null,
                asked.hasTtl() ? asked.getTtl() : null,
                now);
        view.requireDiscovered();
        JobHosts hosts = new JobHosts(view.names(), request.getIgnoreUnknownHosts());
        Found found = asked.getFlowsCount() == 0 ? collective(asked, hosts) : flowList(asked, hosts);
        List<String> notes = Stream.concat(hosts.noteOnUnknown().stream(), found.notes().stream())
                .limit(MAX_NOTES)
                .toList();
        return new Job(id, found.hosts(), found.traffic(), notes, Caller.name(), now, expireTime, 0, 0);
    }

    static Instant leaseEnd(RenewJobRequest request, View view) {
        return leaseEnd(
                "",
                request.hasExpireTime() ? request.getExpireTime() : null,
                request.hasTtl() ? request.getTtl() : null,
                now(view));
    }

    private static Found collective(dev.heddle.api.v1.Job asked, JobHosts hosts) {
        if (asked.getHostsCount() == 0) {
            throw Errors.invalid("job", "must have hosts and a pattern, or flows");
        }
        if (asked.getPattern() == Pattern.PATTERN_UNSPECIFIED || asked.getPattern() == Pattern.UNRECOGNIZED) {
            throw Errors.invalid("job.pattern", Enums.expected(Pattern.getDescriptor()));
        }
        List<Rank> ranks = hosts.ranks("job.hosts", asked.getHostsList());
        if (ranks.isEmpty()) {
            throw Errors.notFound("job.hosts", "none of them is in the fabric");
        }
        return Errors.checking("job.hosts", () -> {
            Rails rails = Rails.of(ranks.stream().map(Rank::ports).toList());
            Traffic traffic = new Collective(Enums.like(asked.getPattern(), Collective.Pattern.class), rails.rails());
            return new Found(ranks.stream().map(Rank::name).toList(), JobLimits.checkSize(traffic), rails.notes());
        });
    }

    private static Found flowList(dev.heddle.api.v1.Job asked, JobHosts hosts) {
        if (asked.getHostsCount() > 0 || asked.getPattern() != Pattern.PATTERN_UNSPECIFIED) {
            throw Errors.invalid("job.flows", "cannot be given together with hosts or a pattern");
        }
        Errors.checking("job.flows", () -> JobLimits.checkListedFlows(asked.getFlowsCount()));
        List<FlowList.Flow> flows = new ArrayList<>();
        Set<String> notes = new LinkedHashSet<>();
        for (int i = 0; i < asked.getFlowsCount(); i++) {
            flows.addAll(onEachRail("job.flows[" + i + "]", asked.getFlows(i), hosts, notes));
            Errors.checking("job.flows", () -> JobLimits.checkListedFlows(flows.size()));
        }
        if (flows.isEmpty()) {
            throw Errors.notFound("job.flows", "none of them has both its ends in the fabric");
        }
        return new Found(List.of(), new FlowList(flows), List.copyOf(notes));
    }

    private static List<FlowList.Flow> onEachRail(String field, Flow flow, JobHosts hosts, Set<String> notes) {
        double weight = flow.hasWeight() ? flow.getWeight() : 1;
        if (!(weight > 0 && Double.isFinite(weight))) {
            throw Errors.invalid(field + ".weight", "must be a number above 0, not " + weight);
        }
        Optional<Rank> from = hosts.one(field + ".from", flow.getFrom());
        Optional<Rank> to = hosts.one(field + ".to", flow.getTo());
        if (from.isEmpty() || to.isEmpty()) {
            return List.of();
        }
        return Errors.checking(
                field,
                () -> pairs(from.get().ports(), to.get().ports(), notes).stream()
                        .map(pair -> new FlowList.Flow(pair.get(0), pair.get(1), weight))
                        .toList());
    }

    /** Two single ports are a pair whatever their adapters are called. */
    private static List<List<Guid>> pairs(List<EndPort> from, List<EndPort> to, Set<String> notes) {
        if (from.size() == 1 && to.size() == 1) {
            return List.of(List.of(from.get(0).guid(), to.get(0).guid()));
        }
        Rails rails = Rails.of(List.of(from, to));
        notes.addAll(rails.notes());
        return rails.rails().stream().filter(rail -> rail.size() == 2).toList();
    }

    /** @param path what comes before {@code expire_time} and {@code ttl} in the names of the fields */
    static Instant leaseEnd(
            String path, @Nullable Timestamp expireTime, com.google.protobuf.@Nullable Duration ttl, Instant now) {
        Duration lease = JobLimits.DEFAULT_LEASE;
        if (expireTime != null) {
            lease = Timestamps.isValid(expireTime)
                    ? Duration.ofMillis(Timestamps.toMillis(expireTime) - now.toEpochMilli())
                    : Duration.ZERO;
        } else if (ttl != null) {
            lease = Durations.isValid(ttl) ? Duration.ofMillis(Durations.toMillis(ttl)) : Duration.ZERO;
        }
        if (lease.compareTo(JobLimits.MIN_LEASE) < 0 || lease.compareTo(JobLimits.MAX_LEASE) > 0) {
            throw Errors.invalid(
                    path + (expireTime != null ? "expire_time" : "ttl"),
                    "a lease must end from 1 second to " + JobLimits.MAX_LEASE.toDays() + " days after now, which is "
                            + now);
        }
        return now.plus(lease);
    }

    /** The database keeps milliseconds. */
    static Instant now(View view) {
        return view.subnet().clock().instant().truncatedTo(ChronoUnit.MILLIS);
    }
}
