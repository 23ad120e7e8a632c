package dev.heddle.web.rpc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.rig.Rest;
import dev.heddle.rig.ScratchTwin;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** An etag never comes back, though the resource returns to what it was. */
class EtagApiTest {
    private static ScratchTwin twin;
    private static Rest rest;

    @BeforeAll
    static void start() {
        twin = ScratchTwin.generate("etags", "fattree2:4");
        rest = twin.rest();
    }

    @AfterAll
    static void stop() {
        twin.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            /partitions            | {'pkey': '0x20', 'members': [{'ports': 'node00003'}]}
            /multicastGroups       | {'mgid': 'ff12::3'}
            /services              | {'port': 'node00001', 'serviceId': 'tcp:7'}
            /drains                | {'link': 'spine0[2]'}
            /acknowledgements      | {'link': 'spine0[2]', 'reason': 'known', 'ttl': '3600s'}
            /jobs?jobId=7          | {'hosts': ['node00001', 'node00004'], 'pattern': 'RING'}
            /expectedTopology:save | {}
            """)
    void whatIsDeletedAndMadeAgainAlikeHasAnotherEtag(String collection, String body) {
        JsonNode first = twin.post(collection, body).json();
        String path = "/v1/" + first.get("name").asString();
        rest.delete(path).json();
        JsonNode second = twin.post(collection, body).json();

        assertStale(rest.delete(path + "?etag=" + first.get("etag").asString()));
        rest.delete(path + "?etag=" + second.get("etag").asString()).json();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            /partitions      | {'pkey': '0x21'}    | :addMembers | 'members': [{'ports': 'node00002'}] | :removeMembers
            /multicastGroups | {'mgid': 'ff12::4'} | :join       | 'ports': ['node00002']              | :leave
            """)
    void aMemberThatCameAndWentMakesTheEtagStale(
            String collection, String body, String add, String member, String remove) {
        JsonNode made = twin.post(collection, body).json();
        String path =
                ("/v1/" + made.get("name").asString()).substring(twin.path().length());
        twin.post(path + add, "{" + member + "}").json();
        twin.post(path + remove, "{'ports': ['node00002']}").json();

        assertStale(twin.post(path + add, "{" + member + ", 'etag': " + made.get("etag") + "}"));
    }

    @Test
    void aPartitionThatCameAndWentMakesTheListsEtagStale() {
        String etag = twin.get("/partitions").get("etag").asString();
        twin.post("/partitions", "{'pkey': '0x22'}").json();
        rest.delete(twin.path() + "/partitions/0x22").json();

        assertStale(rest.withHeader("Content-Type", "text/plain")
                .post(twin.path() + "/partitions:import?etag=" + etag, "Default, ipoib : ALL=full ;"));
    }

    private static void assertStale(Rest.Answer answer) {
        assertThat(answer.problem(409).get("reason").asString()).isEqualTo("STALE_ETAG");
    }
}
