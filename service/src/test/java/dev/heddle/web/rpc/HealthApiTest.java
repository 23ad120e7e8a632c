package dev.heddle.web.rpc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.rig.LocalHeddle;
import dev.heddle.rig.Rest;
import dev.heddle.rig.ScratchTwin;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class HealthApiTest {
    private final Rest rest = LocalHeddle.shared().rest();

    private static String level(ScratchTwin twin) {
        return twin.get("/health").get("level").asString();
    }

    @Test
    void aCutCableCountsUntilItIsAcknowledgedDrainedOrForgotten() {
        try (ScratchTwin twin = ScratchTwin.generate("health", "demo")) {
            assertThat(level(twin)).isEqualTo("HEALTHY");
            int links = twin.get("/health").at("/links/expected").asInt();

            twin.cut("leaf03[39]");
            for (int sweep = 0; sweep < 60; sweep++) {
                rest.post(twin.path() + "/sweeps", "{\"kind\": \"LIGHT\", \"wait\": true}")
                        .json();
            }

            JsonNode health = twin.get("/health");
            assertThat(health.get("level").asString()).isEqualTo("ATTENTION");
            assertThat(health.get("detail").asString()).isEqualTo("1 of " + links + " links lost.");
            assertThat(health.at("/concerns/0/detail").asString()).contains("leaf03[39]");
            assertThat(health.at("/links/active").asInt()).isEqualTo(links - 1);

            String known = rest.post(
                            twin.path() + "/acknowledgements",
                            "{\"link\": \"leaf03[39]\", \"reason\": \"x\", \"ttl\": \"60s\"}")
                    .json()
                    .get("name")
                    .asString();
            assertThat(level(twin)).isEqualTo("HEALTHY");
            assertThat(twin.get("/health").get("detail").asString())
                    .contains("1 link missing")
                    .doesNotContain("Every link");
            rest.delete("/v1/" + known).json();
            assertThat(level(twin)).isEqualTo("ATTENTION");

            rest.post(twin.path() + "/missing:forget", "{\"all\": true}").json();
            assertThat(level(twin)).isEqualTo("HEALTHY");
            assertThat(twin.get("/health").at("/links/expected").asInt()).isEqualTo(links - 1);

            rest.post(twin.path() + "/drains", "{\"link\": \"leaf02[39]\"}").json();
            twin.cut("leaf02[39]");
            assertThat(level(twin)).isEqualTo("HEALTHY");
            assertThat(twin.get("/health").at("/links/excused").asInt()).isOne();
        }
    }

    @Test
    void theLossOfNearlyAllIsCriticalAndCountedWhole() {
        try (ScratchTwin twin = ScratchTwin.generate("health", "fattree3:10")) {
            String leaf = twin.get("/paths?from=node00000&to=node00001")
                    .at("/hops/0/to/nodeGuid")
                    .asString();
            for (int port = 6; port <= 10; port++) {
                twin.cut(leaf + "-" + port);
            }

            JsonNode health = twin.get("/health");
            assertThat(health.get("level").asString()).isEqualTo("CRITICAL");
            assertThat(health.get("detail").asString())
                    .isEqualTo("124 of 125 switches lost, 245 of 250 host adapters lost, 745 of 750 links lost.");
            assertThat(health.at("/switches/present").asInt()).isOne();
        }
    }

    @Test
    void aSlowCableIsABadLinkUntilItIsRestored() {
        try (ScratchTwin twin = ScratchTwin.generate("health", "demo")) {
            String link = "{\"link\": \"leaf03[39]\"}";
            double rate = rateOf(twin);
            JsonNode tried = rest.post("/v1/twins/health:slowLink", link.replace("}", ", \"validateOnly\": true}"))
                    .json();
            assertThat(tried.get("slowLinks")).hasSize(1);
            assertThat(rest.get("/v1/twins/health").json().get("slowLinks")).isEmpty();

            assertThat(rest.post("/v1/twins/health:slowLink", link).json()).isEqualTo(tried);

            assertThat(rateOf(twin)).isEqualTo(rate / 4);
            assertThat(twin.get("/health").at("/concerns/0/kind").asString()).isEqualTo("BAD_LINKS");
            assertThat(twin.restore("leaf03[39]").get("slowLinks")).isEmpty();
            assertThat(rateOf(twin)).isEqualTo(rate);
            assertThat(level(twin)).isEqualTo("HEALTHY");
        }
    }

    private static double rateOf(ScratchTwin twin) {
        return twin.get("/links?node=leaf03%5B39%5D").at("/links/0/rateGbps").asDouble();
    }

    @Test
    void withoutCredentialsTheCallerIsAnAnonymousOperator() {
        JsonNode caller = rest.get("/v1/caller").json();

        assertThat(caller.get("name").asString()).isEqualTo("anonymous");
        assertThat(caller.get("role").asString()).isEqualTo("OPERATOR");
        assertThat(caller.get("authenticated").asBoolean()).isFalse();
        assertThat(caller.get("allowedMethods").valueStream().map(JsonNode::asString))
                .contains("CreateDrain", "SlowLink", "DownloadKeyFile")
                .doesNotContain("GetSubnet", "WhatIf", "Check");
    }
}
