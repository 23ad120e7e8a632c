package dev.heddle.web.security;

import dev.heddle.web.rpc.AccessScope;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.GrantedAuthority;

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
    private static final Set<String> KEY_CALLS = Set.of();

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

    @Override
    public String getAuthority() {
        return "CONFINED";
    }
}
