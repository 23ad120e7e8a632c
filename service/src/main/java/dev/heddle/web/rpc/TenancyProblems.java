package dev.heddle.web.rpc;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.heddle.api.v1.Problem;
import dev.heddle.model.topology.Topology;
import dev.heddle.policy.partition.Exclusivity;
import dev.heddle.policy.partition.PartitionPolicy;
import dev.heddle.policy.partition.Partitions;
import java.util.List;
import java.util.stream.Stream;

/** Where the hardware no longer fits the partitions: replaced adapters, and hosts that turn out to be in two tenants. */
final class TenancyProblems {
    private static final int MAX_CLASHES = 20;

    private record Found(long revision, int missingNodes, List<Problem> problems) {}

    /** The search reads every member of every tenant, and the console asks all the time. */
    private final Cache<Topology, Found> clashes =
            CacheBuilder.newBuilder().weakKeys().build();

    Stream<Problem> in(View view) {
        Partitions owner = view.subnet().partitions();
        PartitionPolicy policy = owner.policy();
        int missing = view.subnet().history().missingNodes().size();
        Found found = clashes.getIfPresent(view.topology());
        if (found == null || found.revision != policy.revision() || found.missingNodes != missing) {
            found = new Found(policy.revision(), missing, clashes(view, new Exclusivity(owner.seen()), policy));
            // All subnets begin with the same empty topology.
            if (!view.topology().nodes().isEmpty()) {
                clashes.put(view.topology(), found);
            }
        }
        return Stream.concat(found.problems.stream(), new AdapterReplacements(view, policy).problems());
    }

    private static List<Problem> clashes(View view, Exclusivity exclusivity, PartitionPolicy policy) {
        return exclusivity
                .clashesIn(policy)
                .limit(MAX_CLASHES)
                .map(clash -> Problem.newBuilder()
                        .setKind("HOST_IN_TWO_TENANTS")
                        .setPort(view.refs().port(clash.entering().port()))
                        .setDetail(exclusivity.describe(clash) + ", and also in exclusive partition "
                                + clash.entering().partition().title() + "; or else two hosts have one name")
                        .build())
                .toList();
    }
}
