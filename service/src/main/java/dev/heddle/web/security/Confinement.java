package dev.heddle.web.security;

import dev.heddle.web.rpc.AccessScope;
import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.GrantedAuthority;
import org.springframework.security.web.servlet.util.matcher.PathPatternRequestMatcher;
import org.springframework.security.web.util.matcher.OrRequestMatcher;
import org.springframework.security.web.util.matcher.RequestMatcher;

/**
 * What a confined caller holds in place of the operator's role. It is a viewer to every rule that does not ask for its
 * scope, so a new call or route is closed to it until it is listed here.
 */
public record Confinement(AccessScope scope) implements GrantedAuthority {
    private static final Set<String> JOB_CALLS = Set.of(
            "heddle.v1.JobService/CreateJob",
            "heddle.v1.JobService/RenewJob",
            "heddle.v1.JobService/DeleteJob",
            "heddle.v1.JobService/OptimizeJobs");

    /** Each of these holds the P_Keys that it touches against the caller's scope. */
    private static final Set<String> KEY_CALLS = Set.of(
            "heddle.v1.PartitionService/CreatePartition",
            "heddle.v1.PartitionService/UpdatePartition",
            "heddle.v1.PartitionService/DeletePartition",
            "heddle.v1.PartitionService/AddPartitionMembers",
            "heddle.v1.PartitionService/RemovePartitionMembers",
            "heddle.v1.PartitionService/MovePartitionMembers",
            "heddle.v1.PartitionService/ReplaceAdapters",
            "heddle.v1.MulticastService/CreateMulticastGroup",
            "heddle.v1.MulticastService/DeleteMulticastGroup",
            "heddle.v1.MulticastService/JoinMulticastGroup",
            "heddle.v1.MulticastService/LeaveMulticastGroup",
            "heddle.v1.DirectoryService/CreateService",
            "heddle.v1.DirectoryService/RenewService",
            "heddle.v1.DirectoryService/DeleteService");

    /** UFM's routes that change partitions, which do the same. */
    private static final RequestMatcher KEY_ROUTES = new OrRequestMatcher(
            PathPatternRequestMatcher.pathPattern("/ufmRest*/resources/pkeys/**"),
            PathPatternRequestMatcher.pathPattern("/ufmRest*/actions/remove_guids_from_pkey"));

    static List<GrantedAuthority> authorities(AccessScope scope) {
        return Stream.concat(AccessRole.VIEWER.authorities().stream(), Stream.of(new Confinement(scope)))
                .toList();
    }

    /** Empty for a caller that is not confined. */
    public static Optional<AccessScope> scopeOf(Authentication caller) {
        return caller.getAuthorities().stream()
                .filter(Confinement.class::isInstance)
                .map(authority -> ((Confinement) authority).scope())
                .findFirst();
    }

    /** @param method the full name of an RPC that changes something */
    static boolean allows(AccessScope scope, String method) {
        return (scope.jobs() && JOB_CALLS.contains(method)) || (!scope.keys().isEmpty() && KEY_CALLS.contains(method));
    }

    /** Whether a route lies within the kind of changes that the scope has. */
    static boolean allows(AccessScope scope, HttpServletRequest request) {
        return !scope.keys().isEmpty() && KEY_ROUTES.matches(request);
    }

    @Override
    public String getAuthority() {
        return "CONFINED";
    }
}
