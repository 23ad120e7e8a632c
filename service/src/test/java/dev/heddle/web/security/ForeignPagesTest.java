package dev.heddle.web.security;

import static dev.heddle.rig.LocalHeddle.SCRATCH;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.rig.LocalHeddle;
import dev.heddle.rig.Rest;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The requests that browsers send for pages of other sites, to a Heddle on loopback that has no credentials. */
class ForeignPagesTest {
    private static final String CHANGE = SCRATCH + "/multicastGroups?validateOnly=true";

    private final LocalHeddle heddle = LocalHeddle.shared();
    private final Rest rest = heddle.rest();

    @ParameterizedTest
    @CsvSource({
        "Sec-Fetch-Site, cross-site",
        "Sec-Fetch-Site, same-site",
        "Origin, https://example.com",
        "Origin, http://127.0.0.1:1",
        "Origin, null"
    })
    void anotherOriginChangesNothing(String header, String value) {
        rest.withHeader(header, value).post(CHANGE, "").problem(403);
        assertThat(rest.withHeader(header, value).get(SCRATCH).headers().map())
                .doesNotContainKey("Access-Control-Allow-Origin");
    }

    @Test
    void ourOwnPagesMay() {
        assertThat(rest.withHeader("Origin", rest.base()).post(CHANGE, "").status())
                .isEqualTo(200);
        assertThat(rest.withHeader("Sec-Fetch-Site", "same-origin")
                        .post(CHANGE, "")
                        .status())
                .isEqualTo(200);
    }

    @ParameterizedTest
    @CsvSource({
        "rebound.example:8080, 403",
        "127.0.0.1.example, 403",
        "localhost.example, 403",
        "LOCALHOST:1, 200",
        "127.0.0.2, 200",
        "[::1]:8080, 200"
    })
    void aNameThatWasPointedAtLoopbackGetsNothing(String host, int status) throws IOException {
        try (Socket socket =
                new Socket(InetAddress.getLoopbackAddress(), heddle.server().httpPort())) {
            socket.getOutputStream()
                    .write(("GET /v1/subnets HTTP/1.0\r\nHost: " + host + "\r\n\r\n").getBytes(StandardCharsets.UTF_8));

            assertThat(new String(socket.getInputStream().readAllBytes(), StandardCharsets.UTF_8))
                    .startsWith("HTTP/1.1 " + status);
        }
    }
}
