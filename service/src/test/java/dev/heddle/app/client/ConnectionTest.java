package dev.heddle.app.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.rig.Cli;
import dev.heddle.rig.LocalHeddle;
import org.junit.jupiter.api.Test;

class ConnectionTest {
    private final LocalHeddle heddle = LocalHeddle.shared();
    private final int http = heddle.server().httpPort();
    private final int grpc = heddle.server().grpcPort();

    @Test
    void eitherPortLeadsToTheManager() {
        for (String url : new String[] {
            "127.0.0.1:" + grpc,
            "http://localhost:" + grpc,
            "localhost:" + http,
            "http://127.0.0.1:" + http + "/",
            "http://localhost:" + http + "/v1/subnets/default"
        }) {
            assertThat(Cli.at(url).run("nodes").ok()).as(url).contains("node00031");
        }
    }

    @Test
    void aRefusalIsOneLineWithoutTheField() {
        assertThat(Cli.of(heddle).run("nodes", "--subnet", "rail9").error(4))
                .contains("rail9")
                .doesNotContain("parent");
    }
}
