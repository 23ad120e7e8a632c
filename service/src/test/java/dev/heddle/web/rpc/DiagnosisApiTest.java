package dev.heddle.web.rpc;

import static dev.heddle.rig.LocalHeddle.DEFAULT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.rig.LocalHeddle;
import dev.heddle.rig.Rest;
import dev.heddle.rig.ScratchTwin;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class DiagnosisApiTest {
    private final Rest rest = LocalHeddle.shared().rest();

    @Test
    void aHostThatIsMissingIsDiagnosedByItsNameAndByItsJob() {
        try (ScratchTwin twin = ScratchTwin.generate("diagnosed", "fattree2:4")) {
            twin.post("/jobs?jobId=train", "{'hosts': ['node0000[2-5]'], 'pattern': 'RING'}")
                    .json();
            assertThat(twin.get(":diagnose?job=train").get("outcome").asString())
                    .isEqualTo("HEALTHY");
            twin.cut("node00005");

            for (String query : new String[] {"job=train", "hosts=node0000%5B2,3%5D,node00004&hosts=node00005"}) {
                JsonNode diagnosis = twin.get(":diagnose?" + query);
                assertThat(diagnosis.get("outcome").asString()).isEqualTo("IMPAIRED");
                assertThat(diagnosis.get("hosts").asString()).isEqualTo("node[00002-00005]");
                assertThat(diagnosis.get("findings")).singleElement().satisfies(finding -> {
                    assertThat(finding.get("kind").asString()).isEqualTo("MISSING_HOST");
                    assertThat(finding.at("/nodes/0/label").asString()).isEqualTo("node00005 mlx5_0");
                    assertThat(finding.at("/jobs/0").asString()).isEqualTo("train");
                    assertThat(finding.has("startTime") && !finding.has("endTime"))
                            .isTrue();
                });
                assertThat(diagnosis.get("changes").findValuesAsString("type")).contains("LINK_DOWN", "ROUTES_MOVED");
            }
            JsonNode talk = twin.get(":checkConnectivity?from=node00002&to=node00005");
            assertThat(talk.get("outcome").asString()).isEqualTo("MISSING");
            assertThat(talk.at("/pairs/0").has("path")).isFalse();
        }
    }

    @Test
    void portsThatCanTalkGetThePathThatATraceGives() {
        String ends = "?from=node00001&to=node00020";
        JsonNode talk = rest.get(DEFAULT + ":checkConnectivity" + ends).json();

        assertThat(talk.get("outcome").asString()).isEqualTo("CONNECTED");
        assertThat(talk.at("/pairs/0/path"))
                .isEqualTo(rest.get(DEFAULT + "/paths" + ends).json());
    }

    @ParameterizedTest
    @CsvSource({
        ":diagnose?job=never, 404, job",
        ":diagnose?hosts=nobody, 404, hosts[0]",
        ":diagnose?maxFindings=201, 400, maxFindings",
        ":diagnose?startTime=2020-01-02T00:00:00Z&endTime=2020-01-01T00:00:00Z, 400, startTime",
        ":checkConnectivity?from=node00001&to=node00001, 400, to",
        ":checkConnectivity?from=node00001, 400, to",
        ":checkConnectivity?from=node00001&to=node00002&pkey=nothing, 404, pkey"
    })
    void aBadQuestionBlamesItsField(String path, int status, String field) {
        assertThat(rest.get(DEFAULT + path).blamedField(status)).isEqualTo(field);
    }
}
