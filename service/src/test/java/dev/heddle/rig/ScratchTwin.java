package dev.heddle.rig;

import static org.assertj.core.api.Assertions.assertThat;

import tools.jackson.databind.JsonNode;

/** A twin on the shared Heddle, for a test that leaves its fabric changed. */
public record ScratchTwin(Rest rest, String id) implements AutoCloseable {
    public static ScratchTwin generate(String id, String spec) {
        Rest rest = LocalHeddle.shared().rest();
        rest.post("/v1/twins?twinId=" + id, "{\"generate\": \"" + spec + "\"}").json();
        ScratchTwin twin = new ScratchTwin(rest, id);
        assertThat(twin.get("").get("up").asBoolean()).isTrue();
        return twin;
    }

    /** The REST path of its subnet. */
    public String path() {
        return "/v1/subnets/" + id;
    }

    public JsonNode get(String below) {
        return rest.get(path() + below).json();
    }

    /** The JSON may be written with single quotes. */
    public Rest.Answer post(String below, String json) {
        return rest.post(path() + below, json.replace('\'', '"'));
    }

    public JsonNode cut(String link) {
        return rest.post("/v1/twins/" + id + ":cutLink", "{\"link\": \"" + link + "\"}")
                .json();
    }

    public JsonNode restore(String link) {
        return rest.post("/v1/twins/" + id + ":restoreLink", "{\"link\": \"" + link + "\"}")
                .json();
    }

    @Override
    public void close() {
        rest.delete("/v1/twins/" + id).json();
    }
}
