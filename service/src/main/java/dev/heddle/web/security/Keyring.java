package dev.heddle.web.security;

import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import dev.heddle.web.rpc.AccessScope;
import dev.heddle.web.rpc.Caller;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.security.authentication.AuthenticationManager;
import org.springframework.security.authentication.BadCredentialsException;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.AuthenticationException;
import org.springframework.security.web.authentication.preauth.PreAuthenticatedAuthenticationToken;

/** Tells who presented some {@link Credentials}. Both ports ask here, and a reload replaces all that it knows at once. */
public final class Keyring implements AuthenticationManager {
    static final String HOW_TO_SIGN_IN = "send a token, as 'Authorization: Bearer TOKEN' or as the Basic password";

    /** @param holders by digest of the token, so that the time of a lookup says nothing about a secret */
    private record Known(SecuritySettings settings, Map<HashCode, Authentication> holders, ClientAuthority authority) {
        static Known of(SecuritySettings settings, ClientAuthority authority) {
            Map<HashCode, Authentication> holders = new HashMap<>();
            settings.tokens()
                    .forEach((name, token) ->
                            holders.put(digest(token.secret().text()), caller(name, token.role(), token.scope())));
            return new Known(settings, holders, authority);
        }
    }

    private final Set<Runnable> watchers = ConcurrentHashMap.newKeySet();
    private volatile Known known;

    public Keyring(SecuritySettings settings, ClientAuthority authority) {
        known = Known.of(settings, authority);
    }

    /** Streams of callers who are no longer admitted as they were have ended when this returns. */
    public void replace(SecuritySettings settings, ClientAuthority authority) {
        known = Known.of(settings, authority);
        watchers.forEach(Runnable::run);
    }

    public boolean hasCredentials() {
        return known.settings().hasCredentials();
    }

    /** The answer keeps what was presented, so that it can be asked about again. */
    @Override
    public Authentication authenticate(Authentication presented) {
        Credentials credentials = (Credentials) Objects.requireNonNull(presented.getCredentials());
        Authentication caller = identify(known, credentials);
        return new PreAuthenticatedAuthenticationToken(caller.getName(), credentials, caller.getAuthorities());
    }

    /** Whether what a caller presented still gives it the same name and rights. */
    boolean stillAdmits(Authentication caller) {
        try {
            return authenticate(caller).equals(caller);
        } catch (AuthenticationException revoked) {
            return false;
        }
    }

    /** The watcher runs after each replacement. */
    void watch(Runnable watcher) {
        watchers.add(watcher);
    }

    void unwatch(Runnable watcher) {
        watchers.remove(watcher);
    }

    private static Authentication identify(Known known, Credentials credentials) {
        SecuritySettings settings = known.settings();
        if (!settings.hasCredentials()) {
            return caller(Caller.ANONYMOUS, AccessRole.OPERATOR, null);
        }
        if (credentials.authorization() != null) {
            return credentials.possibleTokens().stream()
                    .map(token -> known.holders().get(digest(token)))
                    .filter(Objects::nonNull)
                    .findFirst()
                    .orElseThrow(() -> new BadCredentialsException("the token is not known; " + HOW_TO_SIGN_IN));
        }
        String name = credentials.commonName().orElseThrow(() -> new BadCredentialsException(HOW_TO_SIGN_IN));
        if (!known.authority().hasSigned(credentials.certificates())) {
            throw new BadCredentialsException("the certificate is not from a known authority; " + HOW_TO_SIGN_IN);
        }
        AccessRole role = settings.certificates().get(name);
        if (role == null) {
            throw new BadCredentialsException("the certificate of '" + name + "' has no role; " + HOW_TO_SIGN_IN);
        }
        return caller(name, role, settings.certificateScopes().get(name));
    }

    private static Authentication caller(String name, AccessRole role, @Nullable List<String> scope) {
        return new PreAuthenticatedAuthenticationToken(
                name, null, scope == null ? role.authorities() : Confinement.authorities(AccessScope.parse(scope)));
    }

    private static HashCode digest(String token) {
        return Hashing.sha256().hashString(token, StandardCharsets.UTF_8);
    }
}
