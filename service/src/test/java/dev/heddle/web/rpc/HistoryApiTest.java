package dev.heddle.web.rpc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.rig.ScratchTwin;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class HistoryApiTest {
    private final ScratchTwin twin = ScratchTwin.generate("history", "fattree2:8");

    @AfterEach
    void delete() {
        twin.close();
    }

    private List<String> texts(String path, String field, String pointer) {
        return twin.rest().list(twin.path() + path.replace("[", "%5B").replace("]", "%5D"), field).stream()
                .map(item -> item.at(pointer).asString())
                .toList();
    }

    private List<String> events(String query) {
        return texts("/events?" + query, "events", "/message");
    }

    private List<String> problems() {
        return twin.get("")
                .get("problems")
                .valueStream()
                .map(problem -> problem.get("kind").asString())
                .toList();
    }

    private void unlinkLastLeaf() {
        for (int port = 5; port <= 8; port++) {
            twin.cut("leaf7[" + port + "]");
        }
    }

    @Test
    void anUnlinkedLeafAndItsHostsAreProblemsByNameUntilTheyAreForgotten() {
        unlinkLastLeaf();

        assertThat(problems())
                .containsExactly("MISSING_SWITCH", "MISSING_HOST", "MISSING_HOST", "MISSING_HOST", "MISSING_HOST");
        assertThat(twin.get("").at("/problems/1/detail").asString())
                .matches("node00028.* has been missing since .*, and was at leaf7\\[1]");
        assertThat(texts("/missing?kind=HOST&nodes=node[00029-00030]&pageSize=1", "missing", "/lastLinks/0/a/label"))
                .containsExactly("leaf7[2]", "leaf7[3]");
        assertThat(texts("/missing?kind=LINK", "missing", "/withNode"))
                .hasSize(8)
                .containsOnly("true");
        assertThat(texts("/events?types=NODE_REMOVED&nodes=node00031", "events", "/ports/0/description"))
                .singleElement()
                .asString()
                .startsWith("node00031");

        assertThat(twin.post("/missing:forget", "{'nodes': ['node00028', 'node00001']}")
                        .problem(404)
                        .toString())
                .contains("'node00001' is not missing");
        assertThat(twin.post("/missing:forget", "{'all': true, 'validateOnly': true}")
                        .json()
                        .get("nodeCount")
                        .asInt())
                .isEqualTo(5);
        assertThat(twin.post("/missing:forget", "{}").blamedField(400)).isEqualTo("all");
        assertThat(problems()).hasSize(5);
        JsonNode forgotten = twin.post("/missing:forget", "{'nodes': ['leaf7', 'node[00028-00030]']}")
                .json();

        assertThat(forgotten.at("/items/0/node/label").asString()).isEqualTo("leaf7");
        assertThat(problems()).containsExactly("MISSING_HOST");
        assertThat(events("types=CHANGE").get(0))
                .startsWith("forgot 4 missing nodes and 8 links: ")
                .contains("leaf7");
    }

    @Test
    void aLinkIsAProblemWhileItIsCutAndKeepsItsRecord() {
        twin.cut("leaf1[5]");
        assertThat(problems()).containsExactly("MISSING_LINK");
        twin.restore("leaf1[5]");
        twin.cut("leaf2[5]");

        JsonNode record = twin.get("/linkRecords?nodes=leaf1").at("/linkRecords/0");
        assertThat(record.get("downCount").asInt()).isEqualTo(1);
        assertThat(record.at("/episodes/0/kind").asString()).isEqualTo("DOWN");
        String after = Instant.parse(record.at("/episodes/0/endTime").asString())
                .plusMillis(1)
                .toString();
        assertThat(texts("/linkRecords?startTime=" + after, "linkRecords", "/link/a/label"))
                .containsExactly("leaf2[5]");
        twin.post("/missing:forget", "{'links': ['leaf2[5]']}").json();
        assertThat(problems()).isEmpty();
    }

    @Test
    void eventsAreFoundByTimeActorNodeLinkPartitionAndJob() {
        twin.cut("leaf1[5]");
        twin.cut("leaf2[6]");
        twin.post("/jobs?jobId=j1", "{'hosts': ['node[00001-00020]'], 'pattern': 'RING'}")
                .json();
        twin.post("/multicastGroups", "{'mgid': 'ff12::7', 'pkey': '0xffff'}").json();
        JsonNode second = twin.get("/events?types=LINK_DOWN").at("/events/0");

        assertThat(events("types=LINK_DOWN,NODE_REMOVED&links=leaf1[5]"))
                .singleElement()
                .asString()
                .contains("leaf1");
        assertThat(events("types=LINK_DOWN&nodes=leaf1,leaf2,leaf3")).hasSize(2);
        assertThat(events("types=LINK_DOWN&startTime=" + second.get("time").asString()))
                .containsExactly(second.get("message").asString());
        assertThat(events("types=LINK_DOWN&endTime=" + second.get("time").asString()))
                .singleElement()
                .asString()
                .contains("leaf1");
        assertThat(events("actors=anonymous")).hasSize(4);
        assertThat(events("actors=nobody")).isEmpty();
        assertThat(events("nodes=node00020"))
                .isEqualTo(events("jobs=j1"))
                .singleElement()
                .asString()
                .startsWith("created the job j1 on 20 ports of node[00001-00020], until ");
        assertThat(events("partitions=0x7fff")).containsExactly("multicast group ff12::7 created");
        assertThat(events("nodes=0x123")).isEmpty();
        assertThat(twin.rest().get(twin.path() + "/events?nodes=nobody").blamedField(404))
                .startsWith("nodes");
        assertThat(twin.rest().get(twin.path() + "/events?startTime=yesterday").blamedField(400))
                .isEqualTo("startTime");
        assertThat(texts("/sweeps?startTime=2999-01-01T00:00:00Z", "sweeps", "/id"))
                .isEmpty();
    }
}
