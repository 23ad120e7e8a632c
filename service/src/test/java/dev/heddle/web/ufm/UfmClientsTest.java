package dev.heddle.web.ufm;

import static dev.heddle.rig.LocalHeddle.DEFAULT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.ib.Guid;
import dev.heddle.ib.Mtu;
import dev.heddle.ib.PKey;
import dev.heddle.ib.Rate;
import dev.heddle.manager.subnet.Subnets;
import dev.heddle.model.topology.PortId;
import dev.heddle.policy.partition.Partition;
import dev.heddle.policy.partition.PathLimits;
import dev.heddle.rig.LocalHeddle;
import dev.heddle.rig.Rest;
import dev.heddle.sim.Simulator;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The requests of ib-kubernetes, infra-controller, nv-config-manager and UFM's Slurm scripts, as each of them writes them. */
class UfmClientsTest {
    private static final String PKEYS = "/ufmRest/resources/pkeys";

    private static LocalHeddle heddle;
    private static Rest rest;

    @BeforeAll
    static void start() {
        heddle = new LocalHeddle(Map.of("heddle.generate", "fattree2:4", "heddle.m-key", "0xabc"));
        rest = heddle.rest();
        heddle.sweep(DEFAULT);
    }

    @AfterAll
    static void stop() {
        heddle.close();
    }

    @Test
    void kubernetesAddsAndRemovesAVirtualFunctionThatIsNotInTheFabric() {
        assertThat(rest.get("/ufmRest/app/ufm_version")
                        .json()
                        .get("ufm_release_version")
                        .isString())
                .isTrue();

        rest.post(PKEYS, """
                {"pkey": "0x000A", "index0": true, "ip_over_ib": true, "membership": "full", "guids": ["0200000000000001"]}""").json();

        assertThat(rest.get(PKEYS + "/?guids_data=true").json().get("0xa")).isEqualTo(json("""
                {"partition": "api_pkey_0xa", "ip_over_ib": true,
                 "guids": [{"guid": "0200000000000001", "index0": true, "membership": "full"}]}"""));
        assertThat(rest.get(DEFAULT + "/partitions/0xa")
                        .json()
                        .get("unappliedMemberCount")
                        .asInt())
                .isEqualTo(1);

        for (int attempt = 0; attempt < 2; attempt++) {
            rest.post(
                            "/ufmRest/actions/remove_guids_from_pkey",
                            "{\"pkey\": \"0x000A\", \"guids\": [\"0200000000000001\"]}")
                    .json();
        }
        assertThat(rest.get(PKEYS + "/0xa").json()).isEmpty();
    }

    @Test
    void theInfraControllerBindsAPortAndSetsQos() {
        String pkeys = "/ufmRestV3/resources/pkeys";
        JsonNode port =
                rest.get("/ufmRestV3/resources/ports?sys_type=Computer").json().get(1);

        rest.post(pkeys, """
                {"pkey":"0x31a","ip_over_ib":false,"membership":"limited","index0":false,"guids":[%s]}""".formatted(port.get("guid"))).json();
        rest.send(
                        "PUT",
                        pkeys + "/qos_conf",
                        "{\"pkey\":\"0x31a\",\"mtu_limit\":4,\"service_level\":3,\"rate_limit\":2.5}")
                .json();

        assertThat(port).isEqualTo(json("""
                {"guid": "0002c90300000021", "name": "0002c90300000021_1", "systemID": "0002c90300000020", "lid": %s,
                 "dname": "mlx5_0/1", "system_name": "node00001", "physical_state": "Link Up", "logical_state": "Active"}""".formatted(
                        rest.get(DEFAULT + "/nodes:lookup?q=node00001").json().get("lid"))));
        assertThat(rest.get(pkeys + "/0x31a?guids_data=true&qos_conf=true").json())
                .isEqualTo(json("""
                {"partition": "api_pkey_0x31a", "ip_over_ib": false,
                 "guids": [{"guid": "0002c90300000021", "index0": false, "membership": "limited"}],
                 "qos_conf": {"mtu_limit": 4, "rate_limit": 2.5, "service_level": 3}}"""));
        assertThat(keysOf("0002c90300000020")).contains(new PKey(0x031a));
    }

    @Test
    void theInfraControllerReadsTheManagersSettings() {
        assertThat(rest.get("/ufmRestV3/app/smconf").json()).isEqualTo(json("""
                {"subnet_prefix": "0xfe80000000000000", "m_key": "0x0000000000000abc", "sm_key": "0x0000000000000001",
                 "sa_key": "0x0000000000000001", "m_key_per_port": false}"""));
        JsonNode management = rest.get(PKEYS + "?qos_conf=true").json().get("0x7fff");
        assertThat(management.get("partition").asString()).isEqualTo("management");
        assertThat(management.get("membership").asString()).isEqualTo("full");
    }

    @Test
    void slurmsPrologAndEpilogNameTheJobsHosts() {
        Rest slurm = rest.withHeader("Content-Type", "application/json; charset=utf-8");

        slurm.post(PKEYS + "/hosts", """
                {"hosts_names": "node[00002-00003],node00005", "pkey": "0x12", "ip_over_ib": true, "index0": false}""").json();

        assertThat(rest.get(PKEYS + "/0x12?guids_data=true").json().get("guids"))
                .hasSize(3);
        assertThat(keysOf("0002c90300000040")).contains(new PKey(0x8012));

        simulator().controls().describe(Guid.parse("0002c90300000040"), "renamed mlx5_0");
        heddle.sweep(DEFAULT);
        slurm.delete(PKEYS + "/0x12/hosts/node%5B00002-00003%5D,node00005").json();

        assertThat(keysOf("0002c90300000040")).doesNotContain(new PKey(0x8012));
        assertThat(rest.get(PKEYS).text()).contains("0x7fff").doesNotContain("0x12");
    }

    @Test
    void aHostIsNamedWithOrWithoutItsDomain() {
        simulator().controls().describe(Guid.parse("0002c90300000050"), "gpu7.example.org mlx5_0");
        simulator().controls().describe(Guid.parse("0002c90300000070"), "twin.a.example.org mlx5_0");
        simulator().controls().describe(Guid.parse("0002c90300000080"), "twin.b.example.org mlx5_0");
        heddle.sweep(DEFAULT);
        assertThat(rest.get(DEFAULT + "/exports/slurm").text()).contains("gpu7").doesNotContain("example");

        for (String name : List.of("gpu7", "GPU7.example.org")) {
            rest.post(PKEYS + "/hosts", "{\"hosts_names\": \"" + name + "\", \"pkey\": \"0x13\"}")
                    .json();
            assertThat(keysOf("0002c90300000050")).contains(new PKey(0x8013));
            rest.delete(PKEYS + "/0x13/hosts/gpu7").json();
            assertThat(keysOf("0002c90300000050")).doesNotContain(new PKey(0x8013));
        }
        assertThat(rest.post(PKEYS + "/hosts", "{\"hosts_names\": \"twin\", \"pkey\": \"0x13\"}")
                        .problem(400)
                        .toString())
                .contains("give its domain");
        rest.post(PKEYS + "/hosts", "{\"hosts_names\": \"gpu7.example.com\", \"pkey\": \"0x13\"}")
                .problem(404);
    }

    @Test
    void theConfigManagerSetsAllMembersInOneChange() {
        put("{'pkey': '0x0014', 'ip_over_ib': true, 'guids': ['0002c90300000011', '0002c90300000021'], 'memberships': ['full', 'limited']}")
                .json();
        assertThat(keysOf("0002c90300000020")).contains(new PKey(0x0014));
        int changes = changes().size();

        for (int attempt = 0; attempt < 2; attempt++) {
            put("{'pkey': '0x14', 'ip_over_ib': false, 'guids': ['0x0002c90300000021', '0002c90300000031'], 'memberships': ['full', 'limited']}")
                    .json();
        }

        assertThat(rest.get(PKEYS + "/0x14?guids_data=true").json()).isEqualTo(json("""
                {"partition": "api_pkey_0x14", "ip_over_ib": false,
                 "guids": [{"guid": "0002c90300000021", "index0": false, "membership": "full"},
                           {"guid": "0002c90300000031", "index0": false, "membership": "limited"}]}"""));
        assertThat(keysOf("0002c90300000010")).doesNotContain(new PKey(0x8014));
        assertThat(changes()).hasSize(changes + 1);
        assertThat(changes().get(0)).contains("lost node00000", "gained node00002", "through the UFM routes");
    }

    @Test
    void sendingBackAListingChangesNothingThatItCannotShow() {
        rest.post(DEFAULT + "/partitions", """
                {"pkey": "0x15", "members": [{"ports": "ALL_SWITCHES"},
                 {"ports": "0x0200000000000015", "membership": "BOTH", "index0": true}]}""").json();
        JsonNode etag = rest.get(DEFAULT + "/partitions/0x15").json().get("etag");

        put("{'pkey': '0x15', 'guids': ['0200000000000015'], 'memberships': ['full']}")
                .json();

        assertThat(rest.get(DEFAULT + "/partitions/0x15").json().get("etag")).isEqualTo(etag);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'guids': ['0a', '0b'], 'memberships': ['limited']                    | memberships
            'guids': ['0a'], 'memberships': []                                   | memberships
            'guids': ['0a'], 'memberships': 'limited'                            | memberships
            'guids': ['0a'], 'memberships': ['full'], 'membership': 'limited'    | memberships
            'guids': ['0a', '0b'], 'memberships': ['full', 'both']               | memberships[1]
            'guids': ['0a', '0A'], 'memberships': ['limited', 'full']            | guids[1]
            'memberships': []                                                    | guids
            """)
    void aBadListOfMembersChangesNothing(String fields, String blamed) {
        assertThat(put("{'pkey': '0x99', " + fields + "}").blamedField(400)).isEqualTo(blamed);
        assertThat(rest.get(PKEYS + "/0x99").json()).isEmpty();
    }

    /** The values are those of infra-controller's IBMtu and IBRateLimit. */
    @Test
    void noPartitionHasAValueThatTheInfraControllerRefuses() {
        List<Double> known = DoubleStream.of(2.5, 10, 30, 5, 20, 40, 60, 80, 120, 14, 56, 112, 168, 25, 100, 200, 300)
                .boxed()
                .toList();
        for (Rate rate : Rate.values()) {
            for (Mtu mtu : Mtu.values()) {
                Partition plain = Partition.of(new PKey(1), "");
                for (Partition partition :
                        List.of(plain.withQos(mtu, rate, 0), plain.withLimits(new PathLimits(mtu, rate)))) {
                    JsonNode qos = UfmJson.partition(partition, false, true).get("qos_conf");

                    assertThat(qos.get("mtu_limit").asInt()).isEqualTo(mtu == Mtu.BYTES_4096 ? 4 : 2);
                    assertThat(qos.get("rate_limit").asDouble())
                            .isIn(known)
                            .isLessThanOrEqualTo(rate.gbps())
                            .matches(listed -> listed == rate.gbps() || !known.contains(rate.gbps()));
                }
            }
        }
    }

    @Test
    void aPartitionThatWasMadeOnPurposeOutlivesItsMembers() {
        rest.post(PKEYS + "/add", """
                {"pkey": "0x20", "index0": false, "ip_over_ib": true, "mtu_limit": 4, "service_level": 0, "rate_limit": 100}""").json();
        rest.post(
                        PKEYS,
                        "{\"pkey\": \"0x20\", \"ip_over_ib\": false, \"guids\": [\"0002c90300000071\", \"0002c90300000081\"]}")
                .json();

        rest.delete(PKEYS + "/0x20/guids/0002c90300000071,0002c90300000081").json();

        assertThat(rest.get(PKEYS + "/0x20?guids_data=true&qos_conf=true").json())
                .isEqualTo(json("""
                {"partition": "pkey_0x20", "ip_over_ib": true, "guids": [],
                 "qos_conf": {"mtu_limit": 4, "rate_limit": 100.0, "service_level": 0}}"""));
        rest.delete(PKEYS + "/0x20").json();
        rest.delete(PKEYS + "/0x20").problem(404);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "``     | {'guids': []}                                                | 400 | pkey",
                "``     | {'pkey': 99, 'guids': []}                                    | 400 | pkey",
                "``     | {'pkey': '0x8000', 'guids': []}                              | 400 | pkey",
                "``     | {'pkey': '0x99'}                                             | 400 | guids",
                "``     | {'pkey': '0x99', 'guids': ['0002c90300000071', '0']}         | 400 | guids[1]",
                "``     | {'pkey': '0x99', 'guids': [], 'membership': 'both'}          | 400 | membership",
                "``     | {'pkey': '0x99', 'guids': [], 'memberships': ['limited']}    | 400 | memberships",
                "``     | {'pkey': '0x99', 'guids': [], 'ip_over_ib': {}}              | 400 | ip_over_ib",
                "/add   | {'pkey': '0x99', 'mtu_limit': 4096}                          | 400 | mtu_limit",
                "/add   | {'pkey': '0x99', 'rate_limit': [1e999]}                      | 400 | rate_limit",
                "/add   | {'pkey': '0x99', 'service_level': 16}                        | 400 | service_level",
                "/add   | {'pkey': '0x7fff'}                                           | 409 | pkey",
                "/hosts | {'pkey': '0x99', 'hosts_names': 'node00001,nobody'}          | 404 | hosts_names",
                "/hosts | {'pkey': '0x99', 'hosts_names': 'ALL'}                       | 404 | hosts_names",
                "/hosts | {'pkey': '0x99', 'hosts_names': 'node[1'}                    | 400 | hosts_names",
                "/hosts | {                                                            | 400 | body"
            })
    void aBadRequestNamesItsFieldAndChangesNothing(String path, String body, int status, String field) {
        assertThat(rest.post(PKEYS + path, body.replace('\'', '"')).blamedField(status))
                .isEqualTo(field);
        assertThat(rest.get(PKEYS + "/0x99").json()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"pkeys?guids_data=perhaps, guids_data", "pkeys/nonesuch, pkey", "ports?sys_type=Toaster, sys_type"})
    void aBadQueryNamesItsParameter(String path, String field) {
        assertThat(rest.get("/ufmRest/resources/" + path).blamedField(400)).isEqualTo(field);
    }

    private static Rest.Answer put(String body) {
        return rest.send("PUT", PKEYS + "/", body.replace('\'', '"'));
    }

    private static List<String> changes() {
        return rest.get(DEFAULT + "/events?types=CHANGE").json().findValuesAsString("message").stream()
                .filter(message -> message.startsWith("partition"))
                .toList();
    }

    /** What the simulated adapter itself holds, once the change has been applied. */
    private static List<PKey> keysOf(String node) {
        heddle.sweep(DEFAULT);
        return simulator().keys(new PortId(Guid.parse(node), 1));
    }

    private static Simulator simulator() {
        return heddle.server().bean(Subnets.class).simulator("default").orElseThrow();
    }

    private static JsonNode json(String text) {
        return JsonMapper.shared().readTree(text);
    }
}
