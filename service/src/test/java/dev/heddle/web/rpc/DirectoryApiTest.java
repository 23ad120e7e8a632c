package dev.heddle.web.rpc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.rig.LocalHeddle;
import dev.heddle.rig.Rest;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class DirectoryApiTest {
    private static final String SERVICES = LocalHeddle.SCRATCH + "/services";

    private final Rest rest = LocalHeddle.shared().rest();

    private Rest.Answer register(String port, String id, String more) {
        return rest.post(SERVICES, "{\"port\": \"%s\", \"serviceId\": \"%s\"%s}".formatted(port, id, more));
    }

    private JsonNode reach(String query) {
        return rest.get(SERVICES + ":reach?from=node00001&" + query).json();
    }

    private static String text(JsonNode node, String pointer) {
        return node.at(pointer).asString();
    }

    @Test
    void anOwnerSharesRenewsAndDeletesItsEntryAndNoOtherDoes() {
        String storage = ", \"owner\": \"storage\", \"leaseSeconds\": 600";
        JsonNode made = register("node00007", "0x1061144", storage).json();
        String path = "/v1/" + text(made, "/name");
        assertThat(text(made, "/serviceId")).isEqualTo("tcp:4420");
        assertThat(made.get("leaseSeconds").asInt()).isBetween(1, 600);
        assertThat(register("node00007", "TCP:4420", storage)
                        .json()
                        .get("holderCount")
                        .asInt())
                .isEqualTo(2);
        assertThat(register("node00007", "tcp:4420", "").problem(409).toString())
                .contains("storage");
        assertThat(rest.delete(path).blamedField(400)).isEqualTo("owner");
        assertThat(rest.post(path + ":renew", "{\"owner\": \"storage\"}").json().has("expireTime"))
                .isFalse();

        rest.delete(path + "?owner=storage").text();
        assertThat(rest.list(SERVICES + "?port=node00007&serviceId=tcp:4420", "services"))
                .hasSize(1);
        assertThat(text(
                        rest.get(SERVICES + "/" + text(made, "/port") + "-tcp:4420")
                                .json(),
                        "/listener/description"))
                .startsWith("node00007");
        rest.delete(path + "?owner=storage").text();
        rest.get(path).problem(404);
    }

    @Test
    void aValidatedRegistrationIsNotMade() {
        JsonNode supposed = rest.post(
                        SERVICES + "?validateOnly=true", "{\"port\": \"node00008\", \"serviceId\": \"udp:1\"}")
                .json();
        rest.get("/v1/" + text(supposed, "/name")).problem(404);
    }

    @Test
    void badFieldsAreNamed() {
        assertThat(register("node00007", "4420", "").blamedField(400)).endsWith("serviceId");
        assertThat(register("nobody", "tcp:1", "").blamedField(404)).endsWith("port");
        assertThat(register("node00007", "tcp:1", ", \"displayName\": \"" + "x".repeat(65) + "\"")
                        .blamedField(400))
                .endsWith("displayName");
    }

    @Test
    void anUnknownServiceStillHasItsPathChecked() {
        JsonNode answer = reach("to=node00030&serviceId=tcp:987");
        assertThat(text(answer, "/outcome")).isEqualTo("REACHABLE");
        assertThat(text(answer, "/explanation")).contains("not registered");
        assertThat(answer.at("/path/hops")).hasSize(4);
        assertThat(rest.get(SERVICES + ":reach?from=node00001&serviceId=tcp:987")
                        .blamedField(404))
                .isEqualTo("to");
    }

    @Test
    void theFirstThingInTheWayIsNamed() {
        register("0x00000000deadbeef", "ib:1", "").json();
        assertThat(text(reach("serviceId=ib:1"), "/outcome")).isEqualTo("PORT_DOWN");
        register("node00020", "ib:1", ", \"pkey\": \"0x7abc\"").json();
        assertThat(text(reach("serviceId=ib:1"), "/outcome")).isEqualTo("NO_SHARED_PARTITION");
        register("node00021", "ib:1", "").json();
        assertThat(text(reach("serviceId=ib:1"), "/server/description")).startsWith("node00021");
    }

    @Test
    void theHostsRequestsAreCounted() {
        assertThat(rest.get("/actuator/prometheus").text())
                .contains(
                        "heddle_sa_requests_total{record=\"path\",subnet=\"default\"}",
                        "heddle_sa_requests_ended_total{outcome=\"malformed\",subnet=\"default\"} 0");
    }

    @Test
    void aStaleEtagNeitherRenewsNorDeletes() {
        String stale = text(register("node00009", "tcp:7", "").json(), "/etag");
        JsonNode shared = register("node00009", "tcp:7", "").json();
        String path = "/v1/" + text(shared, "/name");

        assertThat(rest.post(path + ":renew", "{\"etag\": \"" + stale + "\"}").blamedField(409))
                .isEqualTo("etag");
        assertThat(rest.delete(path + "?etag=" + stale).blamedField(409)).isEqualTo("etag");
        assertThat(rest.get(path).json()).isEqualTo(shared);

        rest.delete(path + "?etag=" + text(shared, "/etag")).json();
        rest.delete(path + "?etag=" + text(rest.get(path).json(), "/etag")).json();
        rest.get(path).problem(404);
    }
}
