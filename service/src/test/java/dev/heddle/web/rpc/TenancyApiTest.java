package dev.heddle.web.rpc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.heddle.ib.Guid;
import dev.heddle.ib.PKey;
import dev.heddle.manager.subnet.Subnets;
import dev.heddle.model.topology.EndPort;
import dev.heddle.rig.Daemon;
import dev.heddle.rig.LocalHeddle;
import dev.heddle.rig.Rest;
import dev.heddle.sim.Controls;
import dev.heddle.sim.Simulator;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** Tenants through the API. Each test that changes the hardware has hosts of its own. */
class TenancyApiTest {
    private static final String SUBNET = LocalHeddle.DEFAULT;

    private static LocalHeddle heddle;
    private static Rest rest;
    private static Simulator sim;
    private static Controls controls;

    @BeforeAll
    static void start() {
        heddle = new LocalHeddle(Map.of("heddle.generate", "fattree2:8", "heddle.sweep-interval", "1h"));
        rest = heddle.rest();
        sim = heddle.server().bean(Subnets.class).simulator(Subnets.FIRST).orElseThrow();
        controls = sim.controls();
        controls.describe(node(9), "node00001 mlx5_1");
        heddle.sweep(SUBNET);
    }

    @AfterAll
    static void stop() {
        heddle.close();
    }

    @BeforeEach
    void makeTwoTenantsAndStorage() {
        load("Default : ALL=limited ;").json();
        call("POST /partitions {'pkey': '0x10', 'displayName': 'blue', 'exclusive': true, 'members': [{'ports': 'node0000[1-3]'}]}")
                .json();
        call("POST /partitions {'pkey': '0x20', 'displayName': 'red', 'exclusive': true}")
                .json();
        call("POST /partitions?wait=true {'pkey': '0x30', 'displayName': 'storage', 'members': [{'ports': 'ALL_CAS', 'membership': 'LIMITED'}, {'ports': 'node00002'}]}")
                .json();
    }

    private static EndPort host(int number) {
        return sim.topology().endPorts().stream()
                .filter(port -> port.node().isHost())
                .toList()
                .get(number);
    }

    private static Guid node(int number) {
        return host(number).node().guid();
    }

    /** A method, a path under the subnet or UFM's, and a body with single quotes. */
    private static Rest.Answer call(String request) {
        String[] words = (request + " ").split(" ", 3);
        String path = words[1].startsWith("/ufm") ? words[1] : SUBNET + words[1];
        return rest.send(words[0], path, words[2].strip().replace('\'', '"'));
    }

    private static Rest.Answer load(String file) {
        return rest.withHeader("Content-Type", "text/plain").post(SUBNET + "/partitions:import", file);
    }

    private static List<String> changes(String filter) {
        return rest.list(SUBNET + "/events?types=CHANGE" + filter, "events").stream()
                .map(event -> event.get("message").asString())
                .toList();
    }

    private static String lastChange() {
        return changes("").get(0);
    }

    private static List<String> placesOf(String member) {
        return rest.list(SUBNET + "/partitions?member=" + member, "partitions").stream()
                .flatMap(partition -> partition
                        .get("matchingMembers")
                        .valueStream()
                        .map(place -> String.join(
                                " ",
                                partition.get("displayName").asString(),
                                place.get("ports").asString().replaceFirst("0x.*", "GUID"),
                                place.get("membership").asString(),
                                place.get("state").asString())))
                .toList();
    }

    private static List<JsonNode> problems(String kind) {
        return call("GET ")
                .json()
                .get("problems")
                .valueStream()
                .filter(problem -> problem.get("kind").asString().equals(kind))
                .toList();
    }

    private static void powerOff(int number) {
        controls.powerOff(node(number));
        heddle.sweep(SUBNET);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            POST /partitions {'exclusive': true, 'members': [{'ports': 'node00001'}]}
            PATCH /partitions/red {'members': [{'ports': 'node00001 mlx5_1'}]}
            POST /partitions/RED:addMembers {'members': [{'ports': 'node00004,node00001'}], 'validateOnly': true}
            POST /partitions/blue:moveMembers {'ports': ['node00001 mlx5_1'], 'destination': 'red'}
            POST /ufmRest/resources/pkeys/hosts {'pkey': '0x20', 'hosts_names': 'node00001'}
            POST /ufmRest/resources/pkeys {'pkey': '0x20', 'guids': ['PORT']}
            PUT /ufmRest/resources/pkeys/ {'pkey': '0x20', 'guids': ['02c90300beef0001', 'PORT'], 'memberships': ['full', 'limited']}
            """)
    void noRoutePutsAHostIntoASecondTenant(String request) {
        JsonNode problem =
                call(request.replace("PORT", host(9).guid().digits())).problem(400);

        assertThat(problem.get("reason").asString()).isEqualTo("NOT_ALLOWED");
        assertThat(problem.get("detail").asString()).contains("host node00001", "exclusive partition 0x0010 (blue)");
        assertThat(call("GET /partitions/red").json().get("memberCount").asInt())
                .isZero();
    }

    @Test
    void aClientThatKnowsNoFlagDoesNotClearIt() {
        assertThat(call("PATCH /partitions/red?updateMask=* {}")
                        .json()
                        .get("exclusive")
                        .asBoolean())
                .isTrue();
        assertThat(call("PATCH /partitions/0x20 {'exclusive': false}")
                        .json()
                        .get("exclusive")
                        .asBoolean())
                .isFalse();
    }

    @Test
    void aMoveIsOneChangeThatIsFoundByEitherPartitionAndByItsHosts() {
        int before = changes("").size();
        String move = "POST /partitions/blue:moveMembers {'ports': ['node0000[1-2]'], 'destination': 'red', ";
        assertThat(call(move + "'validateOnly': true}")
                        .json()
                        .at("/destination/memberCount")
                        .asInt())
                .isEqualTo(3);
        assertThat(call(move + "'destinationEtag': 'old'}").blamedField(409)).isEqualTo("destinationEtag");

        JsonNode moved = call(move + "'wait': true}").json();

        assertThat(List.of("/source/memberCount", "/source/unappliedMemberCount", "/destination/unappliedMemberCount"))
                .map(field -> moved.at(field).asInt())
                .containsExactly(1, 0, 0);
        assertThat(sim.keys(host(9).id())).contains(new PKey(0x8020)).doesNotContain(new PKey(0x8010));
        assertThat(changes("")).hasSize(before + 1);
        assertThat(List.of("&partitions=blue", "&partitions=0x20", "&nodes=node00002"))
                .map(filter -> changes(filter).get(0))
                .containsOnly("node[00001-00002] (3 ports) moved from partition 0x0010 (blue) to 0x0020 (red)");
    }

    @ParameterizedTest
    @CsvSource({
        "storage, node00002, red, would stay in partition 0x0030 (storage) by ALL_CAS",
        "storage, ALL_CAS, red, hosts and ports move",
        "blue, node00002, Default, every port stays in the default partition",
        "blue, node00002, blue, already",
        "blue, node00004, red, is not a member",
        "blue, node00002, green, no partition is called 'green'",
        "blue, node00002, 0x99, there is no partition 0x0099"
    })
    void aMoveThatWouldNotBeOneIsRefused(String from, String host, String to, String reason) {
        Rest.Answer answer = call(
                "POST /partitions/" + from + ":moveMembers {'ports': ['" + host + "'], 'destination': '" + to + "'}");

        assertThat(answer.status()).isIn(400, 404);
        assertThat(answer.body()).contains(reason);
    }

    @Test
    void theManagersHostCannotLeaveAPartitionThatHasSelf() {
        call("POST /partitions {'pkey': '0x40', 'members': [{'ports': 'SELF'}, {'ports': 'node00000'}]}")
                .json();

        assertThat(call("POST /partitions/0x40:moveMembers {'ports': ['node00000'], 'destination': 'red'}")
                        .body())
                .contains("would stay in partition 0x0040 by SELF");
    }

    @Test
    void aHostsPartitionsShowHowItIsAMemberOfEach() {
        assertThat(placesOf("node00002"))
                .containsExactly("blue GUID FULL APPLIED", "storage GUID FULL APPLIED", "Default ALL LIMITED APPLIED");
        assertThat(placesOf("node00004"))
                .containsExactly("storage ALL_CAS LIMITED APPLIED", "Default ALL LIMITED APPLIED");
        assertThat(placesOf("node00001")).hasSize(6);
        assertThat(call("GET /partitions?member=nobody").blamedField(404)).isEqualTo("member");
    }

    @Test
    void aHostThatIsOffIsKnownByItsLastNameEvenIfAFileAddedIt() {
        load("# heddle: exclusive 0x10\nblue=0x10 : " + host(12).guid() + "=full ; red=0x20 : ;")
                .json();
        powerOff(12);

        assertThat(placesOf("node00012")).containsExactly("blue GUID FULL ABSENT", "Default ALL LIMITED ABSENT");
        assertThat(call("POST /partitions/red:addMembers {'members': [{'ports': 'node00012'}]}")
                        .problem(400)
                        .toString())
                .contains("host node00012", "(blue)");
        call("POST /partitions/blue:moveMembers {'ports': ['node00012'], 'destination': 'red'}")
                .json();
        call("POST /partitions/red:removeMembers {'ports': ['node00012']}").json();
        assertThat(lastChange())
                .isEqualTo("partition 0x0020 (red): lost node00012 (" + host(12).guid() + "), which was full");
    }

    @Test
    void aHostCannotGoInAnothersPlaceByTakingItsName() {
        call("POST /partitions/blue:addMembers {'members': [{'ports': 'node00013,node00014'}]}")
                .json();
        call("POST /partitions {'pkey': '0x40'}").json();
        controls.describe(node(14), "node00013 mlx5_1");
        heddle.sweep(SUBNET);

        call("POST /partitions/blue:moveMembers {'ports': ['node00013'], 'destination': '0x40'}")
                .json();

        assertThat(lastChange()).startsWith("node00013 (" + host(13).guid() + ") moved");
    }

    @Test
    void aHostThatTurnsOutToBeInTwoTenantsIsAProblem() {
        call("POST /partitions/blue:addMembers {'members': [{'ports': 'node00015'}]}")
                .json();
        call("POST /partitions/red:addMembers {'members': [{'ports': 'node00016'}]}")
                .json();
        assertThat(problems("HOST_IN_TWO_TENANTS")).isEmpty();

        controls.describe(node(16), "node00015 mlx5_1");
        heddle.sweep(SUBNET);

        assertThat(problems("HOST_IN_TWO_TENANTS")).singleElement().asString().contains("(blue)", "(red)");
    }

    @Test
    void aReplacedAdapterIsKnownByItsPlaceAndMendedByOneCall() {
        call("POST /partitions/blue:addMembers {'members': [{'ports': 'node00020', 'index0': true}]}")
                .json();
        call("POST /partitions/storage:addMembers {'members': [{'ports': 'node00020', 'membership': 'BOTH'}]}")
                .json();
        powerOff(20);
        controls.describe(node(22), "node00020 mlx5_0");
        powerOff(21);
        String replace = "POST /partitions:replaceAdapters {'ports': ['node00020'], ";
        assertThat(problems("ADAPTER_REPLACED")).isEmpty();
        assertThat(call(replace + "'wait': true}").blamedField(404)).isEqualTo("ports[0]");

        controls.describe(node(20), "MT4129 ConnectX7 Mellanox Technologies");
        controls.duplicateGuids(node(20), node(21));
        controls.powerOn(node(20));
        await().atMost(Daemon.PATIENCE)
                .until(() -> !problems("ADAPTER_REPLACED").isEmpty());
        String spare = host(21).guid().toString();
        await().atMost(Daemon.PATIENCE)
                .until(() -> call("GET /events?types=FABRIC_PROBLEM&partitions=storage")
                        .text()
                        .contains(spare));
        assertThat(rest.get("/actuator/prometheus").text())
                .containsPattern("heddle_fabric_problems\\{.*kind=\"adapter_replaced\".*} 1");

        assertThat(rest.list(SUBNET + "/partitions/blue/members", "members"))
                .filteredOn(member -> member.get("state").asString().equals("REPLACED"))
                .map(member -> member.at("/replacement/portGuid").asString())
                .containsExactly(spare);
        JsonNode forecast = call(replace + "'validateOnly': true}").json().at("/replacements/0");
        assertThat(forecast.get("pkeys")).map(JsonNode::asString).containsExactly("0x0010", "0x0030");
        assertThat(forecast.at("/newPort/portGuid").asString()).isEqualTo(spare);
        assertThat(call(replace + "'newPortGuids': ['" + host(22).guid() + "']}")
                        .blamedField(400))
                .isEqualTo("newPortGuids");
        call("POST /partitions/red:addMembers {'members': [{'ports': '" + spare + "'}]}")
                .json();
        assertThat(call(replace + "'wait': true}").problem(400).toString()).contains("(red)");
        call("POST /partitions/red:removeMembers {'ports': ['" + spare + "'], 'wait': true}")
                .json();
        assertThat(sim.keys(host(20).id())).doesNotContain(new PKey(0x8010));

        call(replace + "'newPortGuids': ['" + spare + "'], 'wait': true}").json();

        assertThat(sim.keys(host(20).id())).startsWith(new PKey(0x8010)).contains(new PKey(0x8030), new PKey(0x30));
        assertThat(problems("ADAPTER_REPLACED")).isEmpty();
        assertThat(lastChange()).contains(host(20).guid() + " of node00020 at ", "replaced by " + spare, "(storage)");
    }

    @Test
    void aNameThatTwoPartitionsHaveNamesNeither() {
        call("POST /partitions {'pkey': '0x40', 'displayName': 'Blue'}").json();
        call("POST /partitions {'pkey': '0x50', 'displayName': '0x20'}").json();

        assertThat(call("DELETE /partitions/blue").problem(400).toString())
                .contains("AMBIGUOUS_NAME", "0x0010, 0x0040");
        assertThat(call("GET /partitions/0x20").json().get("displayName").asString())
                .isEqualTo("red");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            PATCH /partitions/red {'displayName': 'pink', 'mtu': 4096} | partition 0x0020 (pink): name from 'red' to 'pink'; MTU from 2048 to 4096
            POST /partitions/blue:addMembers {'members': [{'ports': 'node0000[1-2]', 'membership': 'LIMITED'}]} | partition 0x0010 (blue): node[00001-00002] (3 ports) from full to limited
            PATCH /partitions/default {'members': [{'ports': 'ALL'}]} | partition 0x7fff (Default): ALL from limited to full
            DELETE /partitions/blue | partition 0x0010 (blue) deleted: exclusive was true; lost node[00001-00003] (4 ports), which was full
            POST /ufmRest/resources/pkeys/hosts {'pkey': '0x40', 'hosts_names': 'node0000[4-7]'} | partition 0x0040 (api_pkey_0x40) created: IPoIB true; gained node[00004-00007] (4 ports) as full, through the UFM routes
            """)
    void anAuditEntrySaysFromWhatToWhat(String request, String entry) {
        call(request).json();

        assertThat(lastChange()).isEqualTo(entry);
    }

    @Test
    void anImportsEntryHasOnlyWhatDiffers() {
        String export = call("GET /exports/partitions").text();

        load(export.replace(host(3).guid() + "=full", host(3).guid() + "=limited"))
                .json();

        assertThat(changes("&nodes=node00003").get(0))
                .isEqualTo("partitions replaced by those of a file: partition 0x0010 (blue): node00003 ("
                        + host(3).guid() + ") from full to limited");
        assertThat(changes("&partitions=red").get(0)).contains("created");
    }

    @Test
    void aPartitionsNameFindsNoEventOfAnotherThatHadItsKey() {
        for (String name : List.of("earlier", "later")) {
            rest.post(SUBNET + "/partitions", "{\"pkey\": \"0x77\", \"displayName\": \"" + name + "\"}")
                    .json();
            assertThat(changes("&partitions=" + name))
                    .singleElement()
                    .asString()
                    .contains(name);
            rest.delete(SUBNET + "/partitions/0x77").json();
        }

        assertThat(changes("&partitions=earlier")).hasSize(2).allMatch(entry -> entry.contains("(earlier)"));
        assertThat(changes("&partitions=later")).hasSize(2).allMatch(entry -> entry.contains("(later)"));
        assertThat(changes("&partitions=earlier,later")).hasSize(4).isEqualTo(changes("&partitions=0x77"));
    }
}
