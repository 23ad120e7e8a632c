package dev.heddle.web.security;

import dev.heddle.web.rpc.AccessScope;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The settings under {@code heddle.security}.
 *
 * @param tokens by the name under which their holders appear in events
 * @param certificates the role of each client certificate, by its subject's common name
 * @param certificateScopes the {@link AccessScope} of each certificate that is confined
 * @param tlsBundle the Spring SSL bundle for both ports
 */
public record SecuritySettings(
        @DefaultValue Map<String, Token> tokens,
        @DefaultValue Map<String, AccessRole> certificates,
        @DefaultValue Map<String, List<String>> certificateScopes,
        @Nullable String tlsBundle) {

    /** @param scope the words of an {@link AccessScope}; absent unless the token is confined */
    public record Token(
            Secret secret,
            @DefaultValue("viewer") AccessRole role,
            @Nullable List<String> scope) {
        private static final Pattern STRONG = Pattern.compile("[!-~]{16,}");

        public Token {
            if (secret == null
                    || !STRONG.matcher(secret.text()).matches()
                    || secret.text().contains("${")) {
                throw new IllegalArgumentException(
                        "needs a secret of at least 16 ASCII characters, with no spaces and no"
                                + " unset ${VARIABLE}; 'openssl rand -hex 24' makes one");
            }
            if (scope != null) {
                checkScope(role, scope);
            }
        }
    }

    public SecuritySettings {
        Set<Secret> secrets = new HashSet<>();
        tokens.forEach((name, token) -> {
            if (!secrets.add(token.secret())) {
                throw new IllegalArgumentException("the token '" + name + "' has the secret of another token");
            }
        });
        certificateScopes.forEach((name, scope) -> {
            if (!certificates.containsKey(name)) {
                throw new IllegalArgumentException(
                        "certificate-scopes names '" + name + "', and certificates does not");
            }
            checkScope(certificates.get(name), scope);
        });
        if (!certificates.isEmpty() && tlsBundle == null) {
            throw new IllegalArgumentException("client certificates need TLS: set heddle.security.tls-bundle");
        }
    }

    private static void checkScope(AccessRole role, List<String> scope) {
        AccessScope parsed = AccessScope.parse(scope);
        if (role != AccessRole.OPERATOR) {
            throw new IllegalArgumentException(
                    "the scope '" + parsed + "' needs the role operator: it confines changes, and a viewer makes none");
        }
    }

    /** These settings on ports without TLS, where no certificate can be shown. */
    public SecuritySettings withoutTls() {
        return new SecuritySettings(tokens, Map.of(), Map.of(), null);
    }

    /** Without credentials every caller is an operator, which is allowed on loopback alone. */
    public boolean hasCredentials() {
        return !tokens.isEmpty() || !certificates.isEmpty();
    }
}
