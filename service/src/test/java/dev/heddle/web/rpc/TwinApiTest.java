package dev.heddle.web.rpc;

import static dev.heddle.rig.LocalHeddle.DEFAULT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.format.generate.FabricSpec;
import dev.heddle.manager.state.SubnetStores;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.manager.subnet.SubnetSettings;
import dev.heddle.manager.subnet.Subnets;
import dev.heddle.manager.subnet.Timing;
import dev.heddle.manager.whatif.TwinSize;
import dev.heddle.policy.qos.QosSamples;
import dev.heddle.rig.LocalHeddle;
import dev.heddle.rig.Rest;
import dev.heddle.rig.ScratchTwin;
import dev.heddle.sim.SimSettings;
import dev.heddle.sim.Simulator;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class TwinApiTest {
    private final Rest rest = LocalHeddle.shared().rest();
    private final Rest files = rest.withHeader("Content-Type", "text/plain");

    private Rest.Answer create(String id, String json) {
        return rest.post("/v1/twins?twinId=" + id, json.replace('\'', '"'));
    }

    private String topology(String subnet) {
        return rest.get(subnet + "/exports/ibnetdiscover").text();
    }

    @Test
    void aCopyHasTheSameCablesAndLidsButALifeOfItsOwn() {
        String original = topology(DEFAULT);
        create("copy", "{'copyOf': 'subnets/default'}").json();
        try (ScratchTwin twin = new ScratchTwin(rest, "copy")) {
            assertThat(topology(twin.path())).isEqualTo(original);

            rest.post("/v1/twins/copy:cutLink", "{\"link\": \"node00008\", \"validateOnly\": true}")
                    .json();
            rest.delete("/v1/twins/copy?validateOnly=true").json();
            assertThat(twin.cut("node00009").get("cutLinks")).hasSize(1);
            assertThat(twin.get("").at("/counts/adapters").asInt()).isEqualTo(31);
            assertThat(topology(DEFAULT)).isEqualTo(original);

            assertThat(twin.restore("node00009").get("cutLinks")).isEmpty();
            assertThat(topology(twin.path())).isEqualTo(original);
            assertThat(rest.list("/v1/twins", "twins")).hasSize(1);
        }
        rest.get("/v1/subnets/copy").problem(404);
        rest.get("/v1/twins/copy").problem(404);
    }

    @Test
    void aCopyHasTheQosPolicyAndSoRefusesTheSameEngines() {
        try (ScratchTwin source = ScratchTwin.generate("source", "torus:5x5:1")) {
            String policy = QosSamples.ulps("default : 0", "iser : 1");
            files.post(source.path() + "/qosPolicy:import", policy).json();

            create("copy", "{'copyOf': 'subnets/source', 'engines': ['lash']}").json();

            try (ScratchTwin copy = new ScratchTwin(rest, "copy")) {
                assertThat(copy.get("/qosPolicy").get("rules")).hasSize(1);
                assertThat(copy.get("/routing").at("/refusals/0/reason").asString())
                        .contains("gives SL 1", "lash needs the SL");
            }
        }
    }

    @Test
    void anUploadIsRoutedByTheEngineAskedFor() {
        files.post(
                        "/v1/twins:upload?twinId=upload&engines=updn",
                        "\uFEFF" + topology(DEFAULT).replace("\n", "\r\n"))
                .json();
        try (ScratchTwin twin = new ScratchTwin(rest, "upload")) {
            assertThat(twin.get("/routing").get("engine").asString()).isEqualTo("updn");
            assertThat(twin.get("/paths?from=node00000&to=node00031").get("hops"))
                    .hasSize(4);
        }
    }

    @Test
    void aFileCutShortIsRefused() {
        String whole = topology(DEFAULT);

        Rest.Answer answer = files.post("/v1/twins:upload?twinId=half", whole.substring(0, whole.length() / 2));

        assertThat(answer.blamedField(400)).isEqualTo("file");
        rest.get("/v1/subnets/half").problem(404);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "default | {'generate': 'fattree2:4'}                   | 409 | twinId",
                "Big     | {'generate': 'fattree2:4'}                   | 400 | twinId",
                "t       | {'generate': 'blob'}                         | 400 | twin.generate",
                "t       | {'generate': 'fattree2:4', 'engines': ['x']} | 400 | twin.engines",
                "t       | {'copyOf': 'subnets/none'}                   | 404 | twin.copyOf",
                "t       | {'maxVls': 2}                                | 400 | twin",
                "t       | {'generate': 'fattree3:48'}                  | 429 | ``"
            })
    void aBadOrderMakesNothing(String id, String json, int status, String field) {
        assertThat(create(id, json).blamedField(status)).isEqualTo(field);
        assertThat(rest.list("/v1/twins", "twins")).isEmpty();
    }

    @Test
    void validatingMakesNothing() {
        JsonNode twin = create("dry&validateOnly=true", "{'generate': 'demo'}").json();

        assertThat(twin.get("subnet").asString()).isEqualTo("subnets/dry");
        rest.get("/v1/subnets/dry").problem(404);
    }

    @Test
    void aConfiguredSubnetIsNeitherListedNorDeletedAsATwin() {
        assertThat(rest.get("/v1/twins/default").json().get("subnet").asString())
                .isEqualTo("subnets/default");
        assertThat(rest.list("/v1/twins", "twins")).isEmpty();
        rest.delete("/v1/twins/default").problem(404);
    }

    @Test
    void aSubnetWithoutASimulatorHasNoCablesToCut() {
        Subnets subnets = LocalHeddle.shared().server().bean(Subnets.class);
        Simulator hardware =
                new Simulator(FabricSpec.parse("fattree2:4").generate().topology(), SimSettings.REAL_TIME);
        subnets.add(
                Subnet.open("real", hardware.opener(), SubnetSettings.DEFAULT, SubnetStores.none(), Timing.REAL), null);
        try {
            for (String verb : List.of("cutLink", "slowLink", "restoreLink")) {
                JsonNode problem = rest.post("/v1/twins/real:" + verb, "{\"link\": \"node00001\"}")
                        .problem(400);
                assertThat(problem.get("reason").asString()).isEqualTo("NOT_ALLOWED");
            }
            assertThat(hardware.controls().cuts()).isEmpty();
        } finally {
            subnets.remove("real");
        }
    }

    @Test
    void twinsAreLimitedInNumber() {
        List<ScratchTwin> twins = IntStream.range(0, TwinSize.ALLOWED.twins())
                .mapToObj(i -> ScratchTwin.generate("t" + i, "mesh:2:1"))
                .toList();
        try {
            assertThat(create("more", "{'generate': 'mesh:2:1'}")
                            .problem(429)
                            .get("detail")
                            .asString())
                    .contains("the limit is 8");
        } finally {
            twins.forEach(ScratchTwin::close);
        }
    }

    @ParameterizedTest
    @CsvSource({"updn, 3", "torus-2QoS, 0"})
    void groupsAndPathsShowTheLevelThatTheSaGives(String engine, int level) {
        create("levels", "{'generate': 'torus:5x4:1', 'engines': ['" + engine + "']}")
                .json();
        try (ScratchTwin twin = new ScratchTwin(rest, "levels")) {
            rest.send("PATCH", twin.path() + "/partitions/0x7fff", "{\"serviceLevel\": 3}")
                    .json();

            assertThat(twin.post("/multicastGroups", "{'serviceLevel': 3}")
                            .json()
                            .get("serviceLevel")
                            .asInt())
                    .isEqualTo(level);
            assertThat(twin.get("/paths?from=node00001&to=node00002")
                            .get("serviceLevel")
                            .asInt())
                    .isEqualTo(level);
        }
    }

    @Test
    void aStaleEtagChangesNothing() {
        String path = "/v1/twins/tagged";
        String first;
        try (ScratchTwin twin = ScratchTwin.generate("tagged", "fattree2:4")) {
            first = rest.get(path).json().get("etag").asString();
            String cut = "{\"link\": \"node00003\", \"etag\": \"" + first + "\"}";
            JsonNode changed = rest.post(path + ":cutLink", cut).json();

            assertThat(rest.post(path + ":cutLink", cut).blamedField(409)).isEqualTo("etag");
            assertThat(rest.post(path + ":restoreLink", cut).blamedField(409)).isEqualTo("etag");
            assertThat(rest.delete(path + "?etag=" + first).blamedField(409)).isEqualTo("etag");
            assertThat(rest.get(path).json().get("etag")).isEqualTo(changed.get("etag"));
            assertThat(twin.get("").at("/counts/adapters").asInt()).isEqualTo(7);
        }
        try (ScratchTwin namesake = ScratchTwin.generate("tagged", "fattree2:4")) {
            assertThat(namesake.rest().delete(path + "?etag=" + first).blamedField(409))
                    .isEqualTo("etag");
        }
    }

    @Test
    void aValidatedCutIsShownButNotMade() {
        try (ScratchTwin twin = ScratchTwin.generate("dry-cut", "fattree2:4")) {
            JsonNode supposed = rest.post(
                            "/v1/twins/dry-cut:cutLink", "{\"link\": \"node00003\", \"validateOnly\": true}")
                    .json();

            assertThat(rest.get("/v1/twins/dry-cut").json().get("cutLinks")).isEmpty();
            assertThat(supposed).isEqualTo(twin.cut("node00003"));
        }
    }
}
