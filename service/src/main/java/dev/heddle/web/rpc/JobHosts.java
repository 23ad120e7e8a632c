package dev.heddle.web.rpc;

import com.google.common.base.CharMatcher;
import dev.heddle.format.HostNames;
import dev.heddle.model.topology.EndPort;
import dev.heddle.policy.job.HostIndex;
import dev.heddle.policy.job.JobLimits;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Finds the ports of the hosts that one request for a job names, and notes the hosts that it leaves out. */
final class JobHosts {
    private static final int UNKNOWN_SHOWN = 100;

    /** A host, or a single port, under the name that the caller gave it. */
    record Rank(String name, List<EndPort> ports) {}

    private final Names names;
    private final boolean ignoreUnknown;
    private final Set<String> unknown = new LinkedHashSet<>();

    JobHosts(Names names, boolean ignoreUnknown) {
        this.names = names;
        this.ignoreUnknown = ignoreUnknown;
    }

    /** The hosts of all entries in order. */
    List<Rank> ranks(String field, List<String> entries) {
        List<Rank> ranks = new ArrayList<>();
        long named = 0;
        for (int i = 0; i < entries.size(); i++) {
            String entryField = field + "[" + i + "]";
            List<String> hosts = expand(entryField, entries.get(i));
            long total = named += hosts.size();
            Errors.checking(field, () -> JobLimits.checkHosts(total));
            hosts.forEach(host -> rank(entryField, host).ifPresent(ranks::add));
        }
        return ranks;
    }

    /** The host or port at one end of a flow; absent if it is left out. */
    Optional<Rank> one(String field, String entry) {
        List<String> hosts = expand(field, entry);
        if (hosts.size() > 1) {
            throw Errors.invalid(field, "must name one host or port, not " + hosts.size());
        }
        return rank(field, hosts.get(0));
    }

    Optional<String> noteOnUnknown() {
        if (unknown.isEmpty()) {
            return Optional.empty();
        }
        int more = unknown.size() - UNKNOWN_SHOWN;
        return Optional.of("left out, as not in the fabric: "
                + String.join(", ", unknown.stream().limit(UNKNOWN_SHOWN).toList())
                + (more > 0 ? " and " + more + " more" : ""));
    }

    /** An entry is first a Slurm list. If that names nothing, {@code gpu[1]} may be a port, or a whole description. */
    private List<String> expand(String field, String entry) {
        String text = entry.strip();
        if (CharMatcher.javaIsoControl().matchesAnyOf(text)) {
            throw Errors.invalid(field, "must have no control characters");
        }
        List<String> hosts;
        try {
            hosts = HostNames.expand(text);
        } catch (IllegalArgumentException malformed) {
            if (find(field, text).isEmpty()) {
                throw Errors.invalid(field, String.valueOf(malformed.getMessage()));
            }
            return List.of(text);
        }
        boolean isOneName = !hosts.get(0).equals(text)
                && find(field, hosts.get(0)).isEmpty()
                && !find(field, text).isEmpty();
        return isOneName ? List.of(text) : hosts;
    }

    private Optional<Rank> rank(String field, String name) {
        List<EndPort> found = find(field, name);
        if (found.isEmpty()) {
            if (!ignoreUnknown) {
                throw Errors.notFound(
                        field,
                        names.absence(name).orElse("no host or port '" + name + "' is in the fabric")
                                + "; ignoreUnknownHosts would leave it out");
            }
            unknown.add(name);
            return Optional.empty();
        }
        List<EndPort> ports = found.stream().filter(HostIndex::canRunJobs).toList();
        if (ports.isEmpty()) {
            throw Errors.invalid(field, "'" + name + "' is not a host's adapter");
        }
        return Optional.of(new Rank(name, ports));
    }

    private List<EndPort> find(String field, String name) {
        try {
            return names.jobPorts(field, name);
        } catch (StatusRuntimeException refusal) {
            if (refusal.getStatus().getCode() != Status.Code.NOT_FOUND) {
                throw refusal;
            }
            return List.of();
        }
    }
}
