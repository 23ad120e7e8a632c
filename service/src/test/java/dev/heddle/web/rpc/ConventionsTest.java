package dev.heddle.web.rpc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.protobuf.DescriptorProtos.MethodOptions.IdempotencyLevel;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.rpc.ErrorInfo;
import dev.heddle.api.v1.GetSubnetRequest;
import dev.heddle.api.v1.SubnetServiceGrpc;
import dev.heddle.rig.LocalHeddle;
import dev.heddle.rig.Rest;
import dev.heddle.web.rest.Route;
import dev.heddle.web.rest.RouteTable;
import io.grpc.protobuf.StatusProto;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** What a client's author may assume of every call, having seen one. */
class ConventionsTest {
    /** The short names of a switch's tables. */
    private static final Set<String> TABLES = Set.of("lft", "hops", "mft");

    private final LocalHeddle heddle = LocalHeddle.shared();
    private final Rest rest = heddle.rest();
    private final List<Route> routes = heddle.server().bean(RouteTable.class).all();

    @Test
    void aListIsPagedAndItsRouteIsNamedLikeItsItems() {
        assertThat(routes)
                .filteredOn(route -> route.rpc().getName().startsWith("List"))
                .isNotEmpty()
                .allSatisfy(route -> {
                    assertThat(fields(route.rpc().getInputType())).contains("pageSize", "pageToken");
                    String collection = route.path().toString().replaceFirst(".*/", "");
                    assertThat(fields(route.rpc().getOutputType()))
                            .startsWith(
                                    TABLES.contains(collection) ? "entries" : collection, "nextPageToken", "totalSize");
                });
    }

    @Test
    void aCustomVerbBeginsTheNameOfItsMethod() {
        assertThat(routes)
                .filteredOn(route -> route.path().toString().contains(":"))
                .isNotEmpty()
                .allSatisfy(route -> {
                    String firstWord = route.path().toString().replaceFirst(".*:([a-z]+).*", "$1");
                    assertThat(route.rpc().getName()).startsWithIgnoringCase(firstWord);
                });
    }

    @Test
    void everyChangeButASweepCanBeValidated() {
        assertThat(changes())
                .filteredOn(route -> !fields(route.rpc().getInputType()).contains("validateOnly"))
                .extracting(route -> route.rpc().getName())
                // A backup and a key file change nothing, and are POSTs so that they need an operator.
                .containsExactlyInAnyOrder("StartSweep", "DownloadBackup", "DownloadKeyFile");
    }

    @Test
    void whatCanBeDeletedHasAnEtagThatEachOfItsChangesTakes() {
        assertThat(changes())
                .filteredOn(route -> route.httpMethod().equals("DELETE"))
                .isNotEmpty()
                .allSatisfy(deletion -> {
                    List<Route> atResource = routes.stream()
                            .filter(route -> route.path()
                                    .toString()
                                    .replaceFirst(":.*", "")
                                    .equals(deletion.path().toString()))
                            .toList();
                    assertThat(atResource)
                            .allSatisfy(route -> assertThat(fields(
                                            switch (route.httpMethod()) {
                                                case "GET" -> route.rpc().getOutputType();
                                                case "PATCH" -> route.bodyType();
                                                default -> route.rpc().getInputType();
                                            }))
                                    .contains("etag"));
                });
    }

    @ParameterizedTest
    @CsvSource({
        "GET, /nodes?pageSize=-1, 400, INVALID_ARGUMENT, INVALID_REQUEST",
        "GET, /nothing, 404, NOT_FOUND, NOT_FOUND",
        "PUT, /nodes, 405, UNIMPLEMENTED, WRONG_METHOD",
        "DELETE, /partitions/0x7fff, 400, FAILED_PRECONDITION, NOT_ALLOWED",
        "DELETE, /multicastGroups/0xc000?etag=old, 409, ABORTED, STALE_ETAG"
    })
    void aProblemHasACodeAndAReason(String method, String path, int status, String code, String reason) {
        JsonNode problem = rest.send(method, LocalHeddle.SCRATCH + path, "").problem(status);

        assertThat(problem.get("code").asString()).isEqualTo(code);
        assertThat(problem.get("reason").asString()).isEqualTo(reason);
    }

    @Test
    void aStatusCarriesItsReasonAsErrorInfo() throws InvalidProtocolBufferException {
        Throwable error = catchThrowable(() -> SubnetServiceGrpc.newBlockingStub(heddle.channel())
                .getSubnet(GetSubnetRequest.newBuilder().setName("subnets/none").build()));

        assertThat(StatusProto.fromThrowable(error).getDetails(0).unpack(ErrorInfo.class))
                .isEqualTo(ErrorInfo.newBuilder()
                        .setReason("NOT_FOUND")
                        .setDomain("heddle")
                        .build());
    }

    @Test
    void aManagerThatIsNotMasterSaysSoInTheReason() {
        try (LocalHeddle observer = new LocalHeddle(Map.of("heddle.observe", "true"))) {
            JsonNode problem = observer.rest()
                    .post(LocalHeddle.DEFAULT + "/partitions", "{}")
                    .problem(400);

            assertThat(problem.get("reason").asString()).isEqualTo("NOT_MASTER");
        }
    }

    private List<Route> changes() {
        return routes.stream()
                .filter(route -> !route.httpMethod().equals("GET"))
                .filter(route -> route.rpc().getOptions().getIdempotencyLevel() != IdempotencyLevel.NO_SIDE_EFFECTS)
                .toList();
    }

    private static List<String> fields(Descriptor message) {
        return message.getFields().stream().map(FieldDescriptor::getJsonName).toList();
    }
}
