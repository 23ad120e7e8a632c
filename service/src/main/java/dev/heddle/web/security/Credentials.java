package dev.heddle.web.security;

import java.nio.charset.StandardCharsets;
import java.security.cert.Certificate;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import javax.naming.InvalidNameException;
import javax.naming.ldap.LdapName;
import org.jspecify.annotations.Nullable;
import org.springframework.security.core.Authentication;
import org.springframework.security.web.authentication.preauth.PreAuthenticatedAuthenticationToken;

/**
 * What a caller presents, on either port.
 *
 * @param authorization the header of that name
 * @param certificates the client's chain, whose key TLS has shown it to hold
 */
record Credentials(@Nullable Secret authorization, Certificate[] certificates) {
    static Authentication presented(@Nullable String authorization, Certificate @Nullable [] certificates) {
        return new PreAuthenticatedAuthenticationToken(
                "unverified",
                new Credentials(
                        authorization == null ? null : new Secret(authorization),
                        certificates == null ? new Certificate[0] : certificates));
    }

    /** The token as Bearer, as a Basic password, or bare after "Basic" as UFM's clients send it. */
    List<String> possibleTokens() {
        String[] words = authorization == null
                ? new String[0]
                : authorization.text().strip().split(" +", 2);
        List<String> tokens = new ArrayList<>();
        if (words.length == 2 && words[0].equalsIgnoreCase("Bearer")) {
            tokens.add(words[1]);
        } else if (words.length == 2 && words[0].equalsIgnoreCase("Basic")) {
            tokens.add(words[1]);
            password(words[1]).ifPresent(tokens::add);
        }
        return tokens;
    }

    Optional<String> commonName() {
        if (certificates.length == 0 || !(certificates[0] instanceof X509Certificate client)) {
            return Optional.empty();
        }
        try {
            List<String> names = new LdapName(client.getSubjectX500Principal().getName())
                    .getRdns().stream()
                            .filter(part -> part.getType().equalsIgnoreCase("CN"))
                            .map(part -> part.getValue().toString())
                            .toList();
            return names.size() == 1 ? Optional.of(names.get(0)) : Optional.empty();
        } catch (InvalidNameException unreadable) {
            return Optional.empty();
        }
    }

    private static Optional<String> password(String encoded) {
        try {
            String pair = new String(Base64.getDecoder().decode(encoded), StandardCharsets.UTF_8);
            return Optional.of(pair.substring(pair.indexOf(':') + 1));
        } catch (IllegalArgumentException notBase64) {
            return Optional.empty();
        }
    }
}
