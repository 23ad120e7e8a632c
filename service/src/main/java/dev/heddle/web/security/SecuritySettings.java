package dev.heddle.web.security;

import java.util.HashSet;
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
 * @param tlsBundle the Spring SSL bundle for both ports
 */
public record SecuritySettings(
        @DefaultValue Map<String, Token> tokens,
        @DefaultValue Map<String, AccessRole> certificates,
        @Nullable String tlsBundle) {

    public record Token(
            Secret secret, @DefaultValue("viewer") AccessRole role) {
        private static final Pattern STRONG = Pattern.compile("[!-~]{16,}");

        public Token {
            if (secret == null
                    || !STRONG.matcher(secret.text()).matches()
                    || secret.text().contains("${")) {
                throw new IllegalArgumentException(
                        "needs a secret of at least 16 ASCII characters, with no spaces and no"
                                + " unset ${VARIABLE}; 'openssl rand -hex 24' makes one");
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
        if (!certificates.isEmpty() && tlsBundle == null) {
            throw new IllegalArgumentException("client certificates need TLS: set heddle.security.tls-bundle");
        }
    }

    /** Without credentials every caller is an operator, which is allowed on loopback alone. */
    public boolean hasCredentials() {
        return !tokens.isEmpty() || !certificates.isEmpty();
    }
}
