package dev.heddle.web.metrics;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.rig.LocalHeddle;
import dev.heddle.rig.Rest;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PortMetricsControllerTest {
    private static final String LAST_LINE =
            "infiniband_exporter_collect_errors{collector=\"hca\",subnet=\"scratch\"} 0\n";

    private final Rest rest = LocalHeddle.shared().rest();

    @Test
    void aScraperThatAsksForGzipGetsTheWholePageCompressedOnce() throws IOException {
        HttpResponse<byte[]> page =
                rest.withHeader("Accept-Encoding", "zstd, gzip").bytes("/metrics/ports");

        assertThat(page.headers().allValues("Content-Encoding")).containsExactly("gzip");
        assertThat(new GZIPInputStream(new ByteArrayInputStream(page.body())))
                .asString(UTF_8)
                .startsWith("# HELP ")
                .endsWith(LAST_LINE);
    }

    @ParameterizedTest
    @ValueSource(strings = {"identity", "gzip;q=0"})
    void anyOtherGetsPlainText(String accepted) {
        assertThat(rest.withHeader("Accept-Encoding", accepted)
                        .get("/metrics/ports")
                        .text())
                .endsWith(LAST_LINE);
    }
}
