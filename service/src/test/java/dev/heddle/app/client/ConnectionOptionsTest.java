package dev.heddle.app.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.common.net.InetAddresses;
import dev.heddle.app.client.ServerUrl.Security;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Nothing here connects. */
class ConnectionOptionsTest {
    @Test
    void theDefaultsAreThoseOfALocalManager() {
        ConnectionOptions options = new ConnectionOptions();
        ServerUrl local = new ServerUrl(Security.EITHER, "localhost", 9090, "");

        assertThat(options.urls(Map.of())).containsExactly(local);
        assertThat(options.urls(Map.of("HEDDLE_URL", ""))).containsExactly(local);
        assertThat(options.subnet(Map.of(), local)).isEqualTo("default");
        assertThat(options.urls(Map.of("HEDDLE_CA_CERT", "ca.pem"))).containsExactly(local.with(Security.TLS));
    }

    @ParameterizedTest
    @CsvSource({
        "sm1, EITHER, sm1, 9090, ''",
        "sm1:8080, EITHER, sm1, 8080, ''",
        "HTTP://sm1:8080/v1/, PLAIN, sm1, 8080, ''",
        "https://sm1.example, TLS, sm1.example, 443, ''",
        "grpcs://[::1], TLS, [::1], 9090, ''",
        "sm1:8080/v1/subnets/rail2, EITHER, sm1, 8080, rail2"
    })
    void aUrlIsReadAsPeopleWriteIt(String text, Security security, String host, int port, String subnet) {
        assertThat(ServerUrl.parse(text)).isEqualTo(new ServerUrl(security, host, port, subnet));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"", "http://", "ftp://sm1", "sm1:0", "sm1:70000", "sm1:x", "sm1/other", "http://me:secret@sm1"})
    void anyOtherIsRefusedWithoutBeingQuoted(String text) {
        assertThatThrownBy(() -> ServerUrl.parse(text))
                .isInstanceOf(CommandFailure.class)
                .hasMessageNotContaining("secret");
    }

    @ParameterizedTest
    @CsvSource({
        "sm1, 192.0.2.1, secret, true",
        "sm1, 192.0.2.1, '', false",
        "http://sm1, 192.0.2.1, secret, false",
        "https://sm1, 192.0.2.1, secret, false",
        "localhost, 127.0.0.1, secret, false",
        "localhost, ::1, secret, false"
    })
    void aTokenLeavesThisHostInTheClearOnlyIfTheUrlSaysSo(String url, String address, String token, boolean refused) {
        PortProbe.GrpcPort port = new PortProbe.GrpcPort(ServerUrl.parse(url), InetAddresses.forString(address), "");

        assertThat(catchThrowable(() -> port.requireFitFor(token)) instanceof CommandFailure)
                .isEqualTo(refused);
    }
}
