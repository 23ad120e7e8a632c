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
import org.jspecify.annotations.Nullable;
import org.springframework.security.authentication.AuthenticationManager;
import org.springframework.security.authentication.BadCredentialsException;
import org.springframework.security.core.Authentication;
import org.springframework.security.web.authentication.preauth.PreAuthenticatedAuthenticationToken;
import org.springframework.stereotype.Component;

/** Tells who presented some {@link Credentials}. Both ports ask here. */
@Component
final class Keyring implements AuthenticationManager {
    static final String HOW_TO_SIGN_IN = "send a token, as 'Authorization: Bearer TOKEN' or as the Basic password";

    private final SecuritySettings settings;

    /** Tokens are looked up by digest, so the time that this takes says nothing about a secret. */
    private final Map<HashCode, Authentication> holders = new HashMap<>();

    Keyring(SecuritySettings settings) {
        this.settings = settings;
        settings.tokens()
                .forEach((name, token) -> holders.put(digest(token.secret().text()), caller(name, token.role(), token.scope())));
    }

    @Override
    public Authentication authenticate(Authentication presented) {
        if (!settings.hasCredentials()) {
            return caller(Caller.ANONYMOUS, AccessRole.OPERATOR, null);
        }
        Credentials credentials = (Credentials) Objects.requireNonNull(presented.getCredentials());
        if (credentials.authorization() != null) {
            return credentials.possibleTokens().stream()
                    .map(token -> holders.get(digest(token)))
                    .filter(Objects::nonNull)
                    .findFirst()
                    .orElseThrow(() -> new BadCredentialsException("the token is not known; " + HOW_TO_SIGN_IN));
        }
        String name = credentials.commonName().orElseThrow(() -> new BadCredentialsException(HOW_TO_SIGN_IN));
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
