package dev.heddle.web.rpc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.rig.LocalHeddle;
import dev.heddle.rig.Rest;
import dev.heddle.rig.ScratchTwin;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** On 32 hosts, four to a leaf. */
class JobApiTest {
    private static final String PAIR = "{'hosts': ['node00000', 'node00004'], 'pattern': 'RING'}";

    private final ScratchTwin twin = ScratchTwin.generate("batch", "fattree2:8");
    private final Rest rest = twin.rest();

    @AfterEach
    void deleteTwin() {
        twin.close();
    }

    private JsonNode create(String id, String body) {
        return twin.post("/jobs?jobId=" + id, body).json();
    }

    private int sweeps() {
        return twin.get("/sweeps?kind=UPDATE").get("totalSize").asInt();
    }

    private static List<String> texts(JsonNode array) {
        return array.valueStream().map(JsonNode::asString).toList();
    }

    private static Duration lease(JsonNode job) {
        return Duration.between(
                Instant.parse(job.get("createTime").asString()),
                Instant.parse(job.get("expireTime").asString()));
    }

    @Test
    void aJobIsCreatedReadAndDeletedWithOneSweepEach() {
        int before = sweeps();

        JsonNode job = create("12345", "{'hosts': ['node00009', 'node[00004-00005],NODE00000'], 'pattern': 'RING'}");

        assertThat(job.get("name").asString()).isEqualTo("subnets/batch/jobs/12345");
        assertThat(job.get("state").asString()).isEqualTo("ROUTED");
        assertThat(texts(job.get("hosts"))).containsExactly("node00009", "node00004", "node00005", "NODE00000");
        assertThat(job.at("/rails/0/ports").findValuesAsString("description"))
                .map(description -> description.substring(0, 9))
                .containsExactly("node00009", "node00004", "node00005", "node00000");
        assertThat(job.get("speed").asDouble()).isEqualTo(1);
        assertThat(job.at("/bottleneck/load").asDouble()).isEqualTo(1);
        assertThat(lease(job)).isEqualTo(Duration.ofHours(24));
        assertThat(twin.get("/jobs/12345")).isEqualTo(job);
        assertThat(twin.get("/jobs").get("jobs")).containsExactly(job);
        assertThat(twin.post("/jobs?jobId=12345", PAIR).blamedField(409)).isEqualTo("jobId");

        String path = twin.path() + "/jobs/12345";
        assertThat(rest.delete(path + "?etag=old").blamedField(409)).isEqualTo("etag");
        rest.delete(path + "?validateOnly=true").json();
        rest.delete(path + "?etag=" + job.get("etag").asString()).json();

        assertThat(rest.get(path).blamedField(404)).isEqualTo("name");
        assertThat(rest.delete(path).blamedField(404)).isEqualTo("name");
        assertThat(sweeps()).isEqualTo(before + 2);
        assertThat(twin.get("/events?types=CHANGE").findValuesAsString("message"))
                .map(message -> message.replaceFirst(", until .*", ""))
                .containsExactly(
                        "deleted the job 12345 on 4 ports of node[00000,00004-00005,00009]",
                        "created the job 12345 on 4 ports of node[00000,00004-00005,00009]");
    }

    @Test
    void aRenewalChangesTheLeaseAndTheEtagAndNeedsNoSweep() {
        JsonNode job = create("slurm-7", "{'hosts': ['node00000'], 'pattern': 'TREE', 'ttl': '3600s'}");
        int before = sweeps();
        String etag = job.get("etag").asString();
        String end = Instant.parse(job.get("expireTime").asString())
                .plus(Duration.ofDays(2))
                .toString();

        twin.post("/jobs/slurm-7:renew", "{'ttl': '60s', 'validateOnly': true}").json();
        JsonNode renewed = twin.post("/jobs/slurm-7:renew", "{'expireTime': '" + end + "', 'etag': '" + etag + "'}")
                .json();

        assertThat(lease(job)).isEqualTo(Duration.ofHours(1));
        assertThat(lease(renewed)).isEqualTo(Duration.ofHours(49));
        assertThat(twin.get("/jobs/slurm-7")).isEqualTo(renewed);
        assertThat(twin.post("/jobs/slurm-7:renew", "{'etag': '" + etag + "'}").blamedField(409))
                .isEqualTo("etag");
        assertThat(twin.post("/jobs/slurm-7:renew", "{'ttl': '-5s'}").blamedField(400))
                .isEqualTo("ttl");
        assertThat(sweeps()).isEqualTo(before);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            ""   | {'hosts': ['node00000'], 'pattern': 'RING'}                         | 400 | jobId
            -a   | {'hosts': ['node00000'], 'pattern': 'RING'}                         | 400 | jobId
            a:b  | {'hosts': ['node00000'], 'pattern': 'RING'}                         | 400 | jobId
            a    | {}                                                                  | 400 | job
            a    | {'hosts': ['node00000']}                                            | 400 | job.pattern
            a    | {'hosts': ['node00000', 'nobody'], 'pattern': 'RING'}               | 404 | job.hosts[1]
            a    | {'hosts': ['node[00031-00032]'], 'pattern': 'RING'}                 | 404 | job.hosts[0]
            a    | {'hosts': ['node[5-1]'], 'pattern': 'RING'}                         | 400 | job.hosts[0]
            a    | {'hosts': ['n[1-999999]'], 'pattern': 'RING'}                       | 400 | job.hosts[0]
            a    | {'hosts': ['a\\u0000b'], 'pattern': 'RING'}                         | 400 | job.hosts[0]
            a    | {'hosts': ['leaf0'], 'pattern': 'RING'}                             | 400 | job.hosts[0]
            a    | {'hosts': ['node00001', 'node[00000-00002]'], 'pattern': 'RING'}    | 400 | job.hosts
            a    | {'hosts': ['node00000'], 'pattern': 'RING', 'ttl': '0s'}            | 400 | job.ttl
            a    | {'hosts': ['node00000'], 'pattern': 'RING', 'ttl': '99999999999s'}  | 400 | job.ttl
            a    | {'hosts': ['node00000'], 'expireTime': '2001-01-01T00:00:00Z'}      | 400 | job.expireTime
            a    | {'pattern': 'RING', 'flows': [{'from': '1', 'to': '2'}]}            | 400 | job.flows
            a    | {'flows': [{'from': 'node00000', 'to': 'node00000'}]}               | 400 | job.flows[0]
            a    | {'flows': [{'from': 'node00000'}]}                                  | 400 | job.flows[0].to
            a    | {'flows': [{'from': 'node[00001-00002]', 'to': 'node00000'}]}       | 400 | job.flows[0].from
            a    | {'flows': [{'from': 'node00000', 'to': 'node00001', 'weight': 0}]}  | 400 | job.flows[0].weight
            a&ignoreUnknownHosts=true | {'hosts': ['n[1-9]'], 'pattern': 'RING'}       | 404 | job.hosts
            a&ignoreUnknownHosts=true | {'hosts': ['n[1-30000]', 'm[1-30000]'], 'pattern': 'RING'} | 429 | job.hosts
            """)
    void aBadJobIsRefusedByItsField(String id, String body, int status, String field) {
        assertThat(twin.post("/jobs?jobId=" + id, body).blamedField(status)).isEqualTo(field);
        assertThat(twin.get("/jobs").get("jobs")).isEmpty();
    }

    @Test
    void unknownHostsAreLeftOutOnRequestAndNamed() {
        JsonNode job = create("a&ignoreUnknownHosts=true", "{'hosts': ['node[00030-00033],cpu1'], 'pattern': 'TREE'}");

        assertThat(texts(job.get("hosts"))).containsExactly("node00030", "node00031");
        assertThat(texts(job.get("notes")))
                .containsExactly("left out, as not in the fabric: node00032, node00033, cpu1");
    }

    @Test
    void aRankMayBeAPortByAnyOfItsNames() {
        JsonNode ports = create("a", "{'hosts': ['node[00000-00003]'], 'pattern': 'RING'}")
                .at("/rails/0/ports");

        JsonNode job = create(
                "b",
                "{'hosts': ['node00000[1]', '%s', '%s', '%s'], 'pattern': 'RING'}"
                        .formatted(
                                ports.at("/1/portGuid").asString(),
                                ports.at("/2/lid").asInt(),
                                ports.at("/3/description").asString()));

        assertThat(job.at("/rails/0/ports")).isEqualTo(ports);
        assertThat(job.has("bottleneck")).isFalse();
    }

    @Test
    void jobsOnTheSameHostsShareALinkAndHalveEachOther() {
        create("first", PAIR);
        JsonNode second = create("second", PAIR);

        assertThat(second.get("speed").asDouble()).isEqualTo(0.5);
        assertThat(second.at("/bottleneck/load").asDouble()).isEqualTo(2);
        assertThat(texts(second.at("/bottleneck/otherJobs"))).containsExactly("subnets/batch/jobs/first");
        assertThat(twin.get("/jobs/first").get("speed").asDouble()).isEqualTo(0.5);
        assertThat(rest.get("/actuator/prometheus").text().lines())
                .contains(
                        "heddle_jobs{subnet=\"batch\"} 2.0",
                        "heddle_jobs_speed_mean{subnet=\"batch\"} 0.5",
                        "heddle_jobs_speed_slowest{subnet=\"batch\"} 0.5",
                        "heddle_jobs_speed_mean_without_routes{subnet=\"batch\"} 0.5");
    }

    @Test
    void aHostThatIsOffIsAbsentUntilItReturns() {
        JsonNode job = create("a", "{'hosts': ['node00001', 'node00005', 'node00009'], 'pattern': 'RING'}");

        twin.cut("node00005");

        JsonNode without = twin.get("/jobs/a");
        assertThat(without.get("absentPorts").findValuesAsString("portGuid"))
                .containsExactly(job.at("/rails/0/ports/1/portGuid").asString());
        assertThat(without.get("state").asString()).isEqualTo("ROUTED");
        assertThat(without.get("speed").asDouble()).isEqualTo(1);
        twin.restore("node00005");
        assertThat(twin.get("/jobs/a").get("absentPorts")).isEmpty();
    }

    @Test
    void aWalkThroughThePagesOutlastsJobsThatComeAndGo() {
        List.of("a", "b", "c", "d").forEach(id -> create(id, PAIR));
        JsonNode first = twin.get("/jobs?pageSize=2");

        create("e", PAIR);
        rest.delete(twin.path() + "/jobs/c").json();
        JsonNode second = twin.get(
                "/jobs?pageSize=2&pageToken=" + first.get("nextPageToken").asString());

        assertThat(first.findValuesAsString("name")).containsExactly("subnets/batch/jobs/d", "subnets/batch/jobs/c");
        assertThat(second.findValuesAsString("name")).containsExactly("subnets/batch/jobs/b", "subnets/batch/jobs/a");
    }

    @Test
    void aCopyOfASubnetRunsItsJobsApartFromIt() {
        JsonNode job = create("a", PAIR);
        rest.post("/v1/twins?twinId=batch-copy", "{\"copyOf\": \"subnets/batch\"}")
                .json();

        try (ScratchTwin copy = new ScratchTwin(rest, "batch-copy")) {
            assertThat(copy.get("/jobs/a").get("rails")).isEqualTo(job.get("rails"));
            assertThat(copy.get("/jobs/a").get("state").asString()).isEqualTo("ROUTED");
            rest.delete(copy.path() + "/jobs/a").json();
        }
        assertThat(twin.get("/jobs/a")).isEqualTo(job);
    }

    @Test
    void aManagerThatIsNotMasterChangesNoJob() {
        try (LocalHeddle observer = new LocalHeddle(Map.of("heddle.observe", "true"))) {
            String jobs = LocalHeddle.DEFAULT + "/jobs";
            assertThat(List.of(
                            observer.rest().post(jobs + "?jobId=a", "{}"),
                            observer.rest().post(jobs + "/a:renew", "{}"),
                            observer.rest().post(jobs + ":optimize", "{}"),
                            observer.rest().delete(jobs + "/a")))
                    .map(answer -> answer.problem(400).get("reason").asString())
                    .containsOnly("NOT_MASTER");
            assertThat(observer.rest().get(jobs).json().get("jobs")).isEmpty();
        }
    }
}
