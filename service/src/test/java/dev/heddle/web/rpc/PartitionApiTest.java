package dev.heddle.web.rpc;

import static dev.heddle.rig.LocalHeddle.SCRATCH;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.api.v1.GetPartitionRequest;
import dev.heddle.api.v1.PartitionServiceGrpc;
import dev.heddle.rig.LocalHeddle;
import dev.heddle.rig.Rest;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class PartitionApiTest {
    private static final String PARTITIONS = SCRATCH + "/partitions";
    private static final String BLUE = PARTITIONS + "/0x10";

    private final LocalHeddle heddle = LocalHeddle.shared();
    private final Rest rest = heddle.rest();
    private final Rest files = rest.withHeader("Content-Type", "text/plain");

    @AfterEach
    void openTheFabricAgain() {
        files.post(PARTITIONS + ":import", "Default=0x7fff,ipoib : ALL=full ;").json();
        heddle.sweep(SCRATCH);
    }

    private JsonNode createBlue() {
        return rest.post(PARTITIONS, """
                {"pkey": "0x8010", "displayName": "blue", "ipoib": true, "mtu": 4096, "serviceLevel": 2, "members": [
                  {"ports": "node00003"},
                  {"ports": "node00004 mlx5_0", "membership": "LIMITED", "index0": true},
                  {"ports": "02c90300beef0001"}]}""").json();
    }

    private List<String> members() {
        return rest.list(BLUE + "/members", "members").stream()
                .map(member -> member.get("host").asString() + " "
                        + member.get("membership").asString() + " "
                        + member.get("state").asString())
                .toList();
    }

    @Test
    void anAnswerCanBeEditedAndSentBackToTheSameUrlOnly() {
        String edited = createBlue().toString().replace("blue", "red");

        assertThat(rest.send("PATCH", PARTITIONS + "/0x7fff", edited).blamedField(400))
                .isEqualTo("partition.name");
        assertThat(rest.send("PATCH", BLUE, edited).json().get("displayName").asString())
                .isEqualTo("red");
    }

    @Test
    void aPartitionIsAppliedToThePortsThatAreThere() {
        JsonNode made = createBlue();
        heddle.sweep(SCRATCH);

        assertThat(members()).containsExactly("node00003 FULL APPLIED", "node00004 LIMITED APPLIED", " FULL ABSENT");
        assertThat(rest.get(SCRATCH + "/multicastGroups/"
                                + made.at("/multicastGroups/0").asString())
                        .json()
                        .get("mtu")
                        .asInt())
                .isEqualTo(4096);
        assertThat(PartitionServiceGrpc.newBlockingStub(heddle.channel())
                        .getPartition(GetPartitionRequest.newBuilder()
                                .setName(made.get("name").asString())
                                .build())
                        .getUnappliedMemberCount())
                .isOne();
    }

    @Test
    void changesTouchOnlyWhatTheyNameAndHonourEtags() {
        String etag = createBlue().get("etag").asString();

        JsonNode changed = rest.send("PATCH", BLUE, "{\"serviceLevel\": 0, \"etag\": \"" + etag + "\"}")
                .json();
        assertThat(List.of("serviceLevel", "mtu", "memberCount"))
                .map(field -> changed.get(field).asInt())
                .containsExactly(0, 4096, 3);
        assertThat(rest.delete(BLUE + "?etag=" + etag).blamedField(409)).isEqualTo("etag");
        assertThat(rest.send("PATCH", BLUE + "?updateMask=mtu", "{}")
                        .json()
                        .get("mtu")
                        .asInt())
                .isEqualTo(2048);

        rest.post(BLUE + ":addMembers", "{\"members\": [{\"ports\": \"node00003\", \"membership\": \"BOTH\"}]}")
                .json();
        rest.post(BLUE + ":removeMembers", "{\"ports\": [\"NODE00004\", \"0x02c90300beef0001\"]}")
                .json();
        assertThat(rest.post(BLUE + ":removeMembers", "{\"ports\": [\"node00003\", \"node00009\"]}")
                        .blamedField(404))
                .isEqualTo("ports[1]");
        rest.delete(BLUE + "?validateOnly=true").json();
        heddle.sweep(SCRATCH);
        assertThat(members()).containsExactly("node00003 BOTH APPLIED");

        rest.delete(BLUE).json();
        rest.get(BLUE).problem(404);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"pkey": "0x8000"}                    | 400 | pkey
            {"pkey": "0xffff"}                    | 409 | pkey
            {"displayName": "a:ALL=full;"}        | 400 | displayName
            {"mtu": 1500}                         | 400 | mtu
            {"members": [{"ports": "nobody"}]}    | 404 | ports
            {"members": [{"ports": "all"}]}       | 404 | ports
            {"members": [{"ports": "0x0"}]}       | 400 | ports
            """)
    void aBadPartitionNamesTheField(String body, int status, String field) {
        assertThat(rest.post(PARTITIONS, body).blamedField(status)).endsWith(field);
        assertThat(rest.list(PARTITIONS, "partitions")).hasSize(1);
    }

    @Test
    void aFileWithoutRulesIsNoFileAndEndsNoTenant() {
        assertThat(files.post(PARTITIONS + ":import", "\uFEFF# none yet\r\n")
                        .json()
                        .at("/warnings/0")
                        .asString())
                .contains("has no rules");
        assertThat(rest.get(SCRATCH + "/exports/partitions").text()).contains("ALL=full");

        createBlue();
        assertThat(files.post(PARTITIONS + ":import", "# none\n").problem(400).toString())
                .contains("is empty");
        rest.get(BLUE).json();
    }

    @Test
    void anExportImportsAgainAndABadFileChangesNothing() {
        createBlue();
        String exported = rest.get(SCRATCH + "/exports/partitions").text();

        assertThat(files.post(PARTITIONS + ":import", "A=1 : ALL=full ;\nB=2 : nonsense ;")
                        .problem(400)
                        .toString())
                .contains("line 2");
        assertThat(files.post(PARTITIONS + ":import?validateOnly=true", "A=1 : ALL=full ;")
                        .json()
                        .get("warnings"))
                .hasSize(1);
        assertThat(rest.get(SCRATCH + "/exports/partitions").text()).isEqualTo(exported);

        rest.delete(BLUE).json();
        files.post(PARTITIONS + ":import", exported).json();
        assertThat(rest.get(SCRATCH + "/exports/partitions").text())
                .isEqualTo(exported)
                .contains("blue=0x0010,indx0");
    }
}
