package dev.heddle.web.security;

import static org.assertj.core.api.Assertions.assertThat;

import java.security.cert.Certificate;

/** Opens the reading of the Authorization header to the fuzzer. */
public final class AuthorizationTexts {
    private AuthorizationTexts() {}

    public static void read(String header) {
        assertThat(new Credentials(new Secret(header), new Certificate[0]).possibleTokens())
                .hasSizeLessThan(3);
    }
}
