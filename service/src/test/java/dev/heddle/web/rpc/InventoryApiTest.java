package dev.heddle.web.rpc;

import static dev.heddle.rig.LocalHeddle.DEFAULT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.util.JsonFormat;
import com.google.rpc.BadRequest;
import dev.heddle.api.v1.GetNodeRequest;
import dev.heddle.api.v1.InventoryServiceGrpc;
import dev.heddle.api.v1.ListPortsRequest;
import dev.heddle.api.v1.ListPortsResponse;
import dev.heddle.rig.LocalHeddle;
import dev.heddle.rig.Rest;
import io.grpc.Status.Code;
import io.grpc.protobuf.StatusProto;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class InventoryApiTest {
    private static final String LEAF = "0x0002c90200000010";

    private final LocalHeddle heddle = LocalHeddle.shared();
    private final Rest rest = heddle.rest();

    @Test
    void theSubnetSumsItselfUp() {
        JsonNode subnet = rest.get(DEFAULT).json();

        assertThat(subnet.get("state").asString()).isEqualTo("MASTER");
        assertThat(subnet.get("up").asBoolean()).isTrue();
        assertThat(subnet.get("simulated").asBoolean()).isTrue();
        assertThat(subnet.get("verdict").asString()).isEqualTo("SOUND");
        assertThat(subnet.get("subnetPrefix").asString()).isEqualTo("0xfe80000000000000");
        assertThat(subnet.get("counts").toString())
                .startsWith("{\"switches\":12,\"adapters\":32,\"routers\":0,\"links\":64,\"activeLinks\":64,");
        assertThat(rest.list("/v1/subnets?pageSize=1", "subnets"))
                .extracting(item -> item.get("name").asString())
                .contains("subnets/default", "subnets/scratch");
    }

    @Test
    void weAreTheOnlyManager() {
        assertThat(rest.list(DEFAULT + "/managers", "managers")).singleElement().satisfies(manager -> {
            assertThat(manager.get("local").asBoolean()).isTrue();
            assertThat(manager.at("/port/description").asString()).isEqualTo("node00000 mlx5_0");
        });
    }

    @ParameterizedTest
    @CsvSource({
        "nodes, '', 44",
        "nodes, type=switch, 12",
        "nodes, q=SPINE, 4",
        "nodes, q=2c90200000010, 1",
        "switches, q=leaf, 8",
        "ports, nodeType=ADAPTER, 32",
        "ports, node=leaf0, 9",
        "ports, state=DOWN, 0",
        "links, '', 64",
        "links, betweenSwitchesOnly=true, 32",
        "links, node=spine0, 8",
        "links, state=INIT, 0"
    })
    void filtersHoldAcrossPages(String collection, String filter, int count) {
        List<JsonNode> items = rest.list(DEFAULT + "/" + collection + "?pageSize=7&" + filter, collection);

        assertThat(items).hasSize(count).doesNotHaveDuplicates();
        items.stream()
                .limit(3)
                .forEach(item -> assertThat(
                                rest.get("/v1/" + item.get("name").asString()).json())
                        .isEqualTo(item));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "nodes/0x0002c90300000010",
                "nodes/0002C90300000010",
                "nodes/2c90300000011",
                "nodes:lookup?q=node00000",
                "nodes:lookup?q=NODE00000+mlx5_0",
                "nodes:lookup?q=0x2c90300000011"
            })
    void aNodeHasManyNames(String path) {
        assertThat(rest.get(DEFAULT + "/" + path).json().get("guid").asString()).isEqualTo("0x0002c90300000010");
    }

    @Test
    void aLinkIsTheSameFromEitherEnd() {
        JsonNode port = rest.get(DEFAULT + "/ports/" + LEAF + "-5").json();
        JsonNode link = rest.get(DEFAULT + "/links/" + LEAF + "-5").json();

        assertThat(port.get("state").asString()).isEqualTo("ACTIVE");
        assertThat(port.get("rateGbps").asDouble()).isEqualTo(100);
        assertThat(link.get("b")).isEqualTo(port.get("peer"));
        assertThat(rest.get(DEFAULT + "/links/" + link.at("/b/nodeGuid").asString() + "-" + link.at("/b/port"))
                        .json())
                .isEqualTo(link);
    }

    @Test
    void restAndGrpcGiveTheSameAnswer() throws InvalidProtocolBufferException {
        ListPortsResponse.Builder overRest = ListPortsResponse.newBuilder();
        JsonFormat.parser().merge(rest.get(DEFAULT + "/ports?pageSize=50").text(), overRest);

        ListPortsResponse overGrpc = InventoryServiceGrpc.newBlockingStub(heddle.channel())
                .listPorts(ListPortsRequest.newBuilder()
                        .setParent("subnets/default")
                        .setPageSize(50)
                        .build());

        assertThat(overGrpc.getPortsList()).hasSize(50);
        assertThat(overGrpc).isEqualTo(overRest.build());
    }

    @Test
    void aGrpcErrorNamesTheField() throws InvalidProtocolBufferException {
        com.google.rpc.Status status =
                StatusProto.fromThrowable(catchThrowable(() -> InventoryServiceGrpc.newBlockingStub(heddle.channel())
                        .getNode(GetNodeRequest.newBuilder().setName("nodes/1").build())));

        assertThat(status.getCode()).isEqualTo(Code.INVALID_ARGUMENT.value());
        assertThat(status.getDetails(1)
                        .unpack(BadRequest.class)
                        .getFieldViolations(0)
                        .getField())
                .isEqualTo("name");
    }

    @Test
    void aQuietSweepSpoilsNoPageToken() {
        String token = rest.get(DEFAULT + "/nodes?pageSize=1")
                .json()
                .get("nextPageToken")
                .asString();

        rest.post(DEFAULT + "/sweeps", "{\"kind\": \"LIGHT\", \"wait\": true}").json();

        assertThat(rest.get(DEFAULT + "/nodes?pageToken=" + token).json().get("nodes"))
                .hasSize(43);
    }
}
