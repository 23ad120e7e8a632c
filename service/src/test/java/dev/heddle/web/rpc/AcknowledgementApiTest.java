package dev.heddle.web.rpc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.heddle.rig.Daemon;
import dev.heddle.rig.Rest;
import dev.heddle.rig.ScratchTwin;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class AcknowledgementApiTest {
    private static final String REST = "'reason': 'ticket 7', 'ttl': '3600s'}";

    private final ScratchTwin twin = ScratchTwin.generate("known", "fattree2:4");
    private final Rest rest = twin.rest();

    @AfterEach
    void deleteTwin() {
        twin.close();
    }

    @Test
    void aLinkIsAcknowledgedOnceWithAnAuditEntryAndWithdrawnByEitherEnd() {
        twin.post("/acknowledgements?validateOnly=true", "{'link': 'spine0[2]', " + REST)
                .json();
        assertThat(twin.get("/acknowledgements").get("totalSize").asInt()).isZero();

        JsonNode known = acknowledge("link", "spine0[2]").json();

        assertThat(known.get("link").asString()).isEqualTo("leaf1[3] - spine0[2]");
        assertThat(Duration.between(
                        Instant.parse(known.get("createTime").asString()),
                        Instant.parse(known.get("expireTime").asString())))
                .hasHours(1);
        assertThat(rest.get("/v1/" + known.get("name").asString()).json()).isEqualTo(known);
        acknowledge("link", "leaf1[3] - spine0[2]").problem(409);

        String byFarEnd = twin.path() + "/acknowledgements/"
                + known.at("/ports/1/nodeGuid").asString() + "-2";
        assertThat(rest.delete(byFarEnd + "?etag=old").blamedField(409)).isEqualTo("etag");
        rest.delete(byFarEnd + "?etag=" + known.get("etag").asString()).json();

        rest.get(byFarEnd).problem(404);
        assertThat(twin.get("/events?types=CHANGE").findValuesAsString("message"))
                .filteredOn(
                        message -> message.contains("link leaf1[3] - spine0[2] until") && message.contains("ticket 7"))
                .hasSize(2);
    }

    @Test
    void oneOfSeveralThingsIsDeletedOnlyWithItsEtag() {
        JsonNode known = acknowledge("host", "node[00005-00007]").json();
        String byOneHost = twin.path() + "/acknowledgements/"
                + known.at("/ports/1/nodeGuid").asString() + "-0";

        assertThat(rest.delete(byOneHost).blamedField(400)).isEqualTo("etag");
        assertThat(rest.get(byOneHost).json()).isEqualTo(known);

        rest.delete(byOneHost + "?etag=" + known.get("etag").asString()).json();
        rest.get(byOneHost).problem(404);
    }

    @Test
    void whatIsMissingIsAcknowledgedByNameAndIsThenNotLost() {
        twin.cut("leaf1[3]");
        twin.cut("node00006");
        twin.cut("node00007");
        awaitMetrics(missing("link", "lost", 1), missing("host", "lost", 2));

        assertThat(acknowledge("link", "leaf1[3]").json().get("ports")).hasSize(2);
        assertThat(acknowledge("host", "node[00006-00007]").json().get("host").asString())
                .isEqualTo("node[00006-00007]");

        awaitMetrics(missing("link", "lost", 0), missing("host", "lost", 0), missing("host", "acknowledged", 2));
        assertThat(rest.get("/metrics/ports").text().lines())
                .filteredOn(line -> line.startsWith("heddle_port_silenced{") && line.contains("\"known\""))
                .hasSize(6);
    }

    @Test
    void aMissingSwitchStandsForItsHostsAndItsCablingFaults() {
        twin.post("/expectedTopology:save", "{}").json();
        twin.cut("leaf3[3]");
        twin.cut("leaf3[4]");
        String faults = "heddle_cabling_faults{kind=\"missing\",subnet=\"known\"} ";
        awaitMetrics(
                missing("switch", "lost", 1), missing("host", "lost", 2), missing("link", "lost", 0), faults + "4.0");

        acknowledge("switch", "leaf3").json();

        awaitMetrics(missing("switch", "lost", 0), missing("host", "lost", 0), faults + "0.0");
    }

    @Test
    void aDrainAgesUntilItIsAcknowledged() {
        String age = "heddle_drain_oldest_age_seconds{subnet=\"known\"} ";
        twin.post("/drains", "{'switch': 'spine1'}").json();
        await().atMost(Daemon.PATIENCE)
                .until(() -> !rest.get("/actuator/prometheus").text().contains(age + "0.0"));

        acknowledge("switch", "spine1").json();

        awaitMetrics(age + "0.0", "heddle_drains{subnet=\"known\"} 1.0");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "{'reason': 'r', 'ttl': '60s'} | 400 | acknowledgement",
                "{'switch': 'leaf0', 'ttl': '60s'} | 400 | acknowledgement.reason",
                "{'switch': 'leaf0', 'reason': 'a\\nb', 'ttl': '60s'} | 400 | acknowledgement.reason",
                "{'switch': 'leaf0', 'reason': 'r'} | 400 | acknowledgement.ttl",
                "{'switch': 'leaf0', 'reason': 'r', 'expireTime': '2001-01-01T00:00:00Z'} | 400 | acknowledgement.expireTime",
                "{'switch': 'node00001', 'reason': 'r', 'ttl': '60s'} | 400 | acknowledgement.switch",
                "{'switch': 'leaf0[1-2]', 'reason': 'r', 'ttl': '60s'} | 400 | acknowledgement.switch",
                "{'host': 'leaf0', 'reason': 'r', 'ttl': '60s'} | 400 | acknowledgement.host",
                "{'host': 'nobody', 'reason': 'r', 'ttl': '60s'} | 404 | acknowledgement.host",
                "{'link': 'leaf0', 'reason': 'r', 'ttl': '60s'} | 400 | acknowledgement.link",
                "{'link': 'leaf0[3] - spine1[4]', 'reason': 'r', 'ttl': '60s'} | 404 | acknowledgement.link"
            })
    void aBadRequestNamesItsField(String body, int status, String field) {
        assertThat(twin.post("/acknowledgements", body).blamedField(status)).isEqualTo(field);
    }

    private Rest.Answer acknowledge(String target, String name) {
        return twin.post("/acknowledgements", "{'" + target + "': '" + name + "', " + REST);
    }

    private static String missing(String kind, String state, int count) {
        return "heddle_missing{kind=\"" + kind + "\",state=\"" + state + "\",subnet=\"known\"} " + count + ".0";
    }

    private void awaitMetrics(String... lines) {
        await().atMost(Daemon.PATIENCE)
                .untilAsserted(() -> assertThat(rest.get("/actuator/prometheus")
                                .text()
                                .lines()
                                .filter(line -> line.contains("\"known\"")))
                        .contains(lines));
    }
}
