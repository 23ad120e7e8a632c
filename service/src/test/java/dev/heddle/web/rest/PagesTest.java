package dev.heddle.web.rest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.rig.LocalHeddle;
import dev.heddle.rig.Rest;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PagesTest {
    private final Rest rest = LocalHeddle.shared().rest();

    @ParameterizedTest
    @ValueSource(strings = {"/", "/index.html", "/docs", "/docs/"})
    void aPageArrivesWhole(String path) {
        assertThat(rest.get(path).text()).contains("</html>");
        assertThat(rest.send("HEAD", path, "").status()).isEqualTo(200);
    }
}
