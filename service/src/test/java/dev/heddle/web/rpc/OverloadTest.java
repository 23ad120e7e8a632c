package dev.heddle.web.rpc;

import static dev.heddle.rig.LocalHeddle.DEFAULT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.api.HttpBody;
import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.ListenableFuture;
import com.google.protobuf.ByteString;
import dev.heddle.api.v1.InventoryServiceGrpc;
import dev.heddle.api.v1.ListPortsRequest;
import dev.heddle.api.v1.ListPortsResponse;
import dev.heddle.api.v1.TwinServiceGrpc;
import dev.heddle.api.v1.UploadTwinRequest;
import dev.heddle.rig.Daemon;
import dev.heddle.rig.LocalHeddle;
import dev.heddle.rig.RawHttp;
import dev.heddle.rig.Rest;
import dev.heddle.rig.StallingRelay;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.ClientInterceptors;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.health.v1.HealthCheckRequest;
import io.grpc.health.v1.HealthCheckResponse.ServingStatus;
import io.grpc.health.v1.HealthGrpc;
import io.grpc.netty.NettyChannelBuilder;
import io.grpc.stub.MetadataUtils;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Clients that ask too much, stall or leave, on 2,048 hosts, and the others who must be served meanwhile. */
@Timeout(300)
class OverloadTest {
    private static final String VIEWER = "Bearer a-viewer-token-for-this-test";
    private static final String OPERATOR = "Bearer an-operator-token-for-this-test";
    private static final String ALL_PORTS = DEFAULT + "/ports?pageSize=10000";
    private static final int UPLOADS = 70;
    private static final int STALLED_AT = 15 << 20;

    private static LocalHeddle heddle;
    private static Rest viewer;
    private static Rest operator;
    private static String hops;

    private final Deque<AutoCloseable> clients = new ArrayDeque<>();

    @BeforeAll
    static void start() {
        heddle = new LocalHeddle(Map.of(
                "heddle.generate", "fattree2:64",
                "heddle.sweep-interval", "1h",
                "heddle.security.tokens.grafana.secret", VIEWER.substring("Bearer ".length()),
                "heddle.security.tokens.night-shift.secret", OPERATOR.substring("Bearer ".length()),
                "heddle.security.tokens.night-shift.role", "operator"));
        viewer = heddle.rest().withHeader("Authorization", VIEWER);
        operator = heddle.rest().withHeader("Authorization", OPERATOR);
        operator.post(DEFAULT + "/sweeps", "{\"wait\": true}").json();
        hops = DEFAULT + "/switches/"
                + viewer.get(DEFAULT + "/nodes:lookup?q=spine0")
                        .json()
                        .get("guid")
                        .asString()
                + "/hops?pageSize=10000";
    }

    @AfterAll
    static void stop() {
        heddle.close();
    }

    /** Whatever the clients did, all that they held comes back when they leave. */
    @AfterEach
    void leave() throws Exception {
        closeClients();
        for (CallClass type : CallClass.values()) {
            await().atMost(Daemon.PATIENCE).untilAsserted(() -> {
                assertThat(budget(type).calls()).isZero();
                assertThat(budget(type).heldBytes()).isZero();
            });
        }
    }

    @Test
    void idleStreamsLeaveRoomForAnOperator() throws IOException {
        for (int i = 0; i < Limits.MAX_OPEN_STREAMS; i++) {
            assertThat(get(DEFAULT + "/events:watch").status()).isEqualTo(200);
        }

        String drain = operator.post(DEFAULT + "/drains", "{\"link\": \"spine1[2]\"}")
                .json()
                .get("name")
                .asString();
        operator.delete("/v1/" + drain).json();
        operator.post("/v1/" + drain.replace("/drains/", "/ports/") + ":enable", "{}")
                .json();
        assertOthersAreServed();
    }

    @ParameterizedTest
    @CsvSource({
        "POST /v1/subnets/default/sweeps, " + OPERATOR + ", 205",
        "POST /ufmRest/resources/pkeys, " + OPERATOR + ", 205",
        "POST /v1/subnets/default/sweeps, " + VIEWER + ", 500",
        "POST /v1/subnets/default/sweeps, Bearer of-a-stranger, 1000",
        "GET /actuator/health, none, 1000"
    })
    void stalledBodiesBlockNobody(String request, String token, int count) throws IOException {
        RawHttp first = stalledBody(request, token);
        for (int i = 1; i < count; i++) {
            stalledBody(request, token);
        }

        assertOthersAreServed();
        assertThat(first.isOpen()).as("others were served without a timeout").isTrue();
    }

    @Test
    void theOldestOfTooManyStalledBodiesIsRefused() throws IOException {
        RawHttp first = stalledBody("POST " + DEFAULT + "/sweeps", OPERATOR);
        for (int i = 0; i < 2 * Limits.MAX_TRANSFERS; i++) {
            stalledBody("POST " + DEFAULT + "/sweeps", OPERATOR);
        }

        assertThat(first.status()).isEqualTo(429);
        assertOthersAreServed();
    }

    @Test
    void aBodyInChunksIsServedWithinItsLimitAndRefusedPastIt() throws IOException {
        assertThat(chunked()
                        .send("8\r\n{\"kind\":\r\n")
                        .send("8\r\n\"LIGHT\"}\r\n0\r\n\r\n")
                        .status())
                .isEqualTo(200);
        assertThat(chunked()
                        .send("7fffff\r\n" + " ".repeat(Limits.MAX_JSON_BYTES + 1))
                        .status())
                .isEqualTo(413);
    }

    @Test
    void slowUploadsAreRefusedBeforeTheyFillTheHeap() throws IOException {
        String most = "#".repeat(STALLED_AT);
        RawHttp upload;
        do {
            assertThat(clients.size()).as("uploads held").isLessThan(UPLOADS);
            upload = connect()
                    .head(
                            "POST /v1/twins:upload?twinId=slow",
                            "Authorization: " + OPERATOR,
                            "Content-Length: " + Limits.MAX_REQUEST_BYTES)
                    .send(most);
        } while (!upload.hasAnswer());

        assertThat(upload.status()).isEqualTo(429);
        assertOthersAreServed();
    }

    @Test
    void stalledGrpcUploadsAreRefusedBeforeTheyFillTheMemory() throws IOException {
        UploadTwinRequest request = UploadTwinRequest.newBuilder()
                .setTwinId("slow")
                .setFile(HttpBody.newBuilder().setData(ByteString.copyFrom(new byte[STALLED_AT])))
                .build();
        CompletableFuture<Status> refusal = new CompletableFuture<>();
        for (int i = 0; !refusal.isDone(); i++) {
            assertThat(i).as("uploads held").isLessThan(UPLOADS);
            StallingRelay relay = keep(new StallingRelay(heddle.server().grpcPort(), STALLED_AT));
            ListenableFuture<?> call = TwinServiceGrpc.newFutureStub(channel(relay.port(), OPERATOR))
                    .uploadTwin(request);
            call.addListener(() -> refusal.complete(statusOf(call)), Runnable::run);
            CompletableFuture.anyOf(relay.stalled(), refusal).join();
        }

        assertThat(refusal.join().getCode()).isEqualTo(Status.Code.RESOURCE_EXHAUSTED);
        assertOthersAreServed();
    }

    @ParameterizedTest
    @CsvSource({"identity", "gzip"})
    void aStrangerCannotUploadToHealth(String compression) {
        HealthCheckRequest large =
                HealthCheckRequest.newBuilder().setService("x".repeat(1 << 20)).build();

        assertThat(statusOf(HealthGrpc.newFutureStub(heddle.channel())
                                .withCompression(compression)
                                .check(large))
                        .getCode())
                .isEqualTo(Status.Code.RESOURCE_EXHAUSTED);
    }

    @ParameterizedTest
    @CsvSource({ALL_PORTS, "/metrics/ports"})
    void answersThatNobodyReadsAreBounded(String path) throws IOException {
        int status;
        do {
            assertThat(clients.size()).as("answers held").isLessThan(150);
            status = get(path).status();
        } while (status == 200);

        assertThat(status).isEqualTo(429);
        assertOthersAreServed();
    }

    @Test
    void grpcAnswersThatNobodyReadsAreBounded() {
        CompletableFuture<Status> refusal = new CompletableFuture<>();
        for (int i = 0; !refusal.isDone(); i++) {
            assertThat(i).as("answers held").isLessThan(300);
            var unused = askWithoutReading().thenAccept(refusal::complete);
        }

        assertThat(refusal.join().getCode()).isEqualTo(Status.Code.RESOURCE_EXHAUSTED);
        assertOthersAreServed();
    }

    @Test
    void aGrpcAnswerThatIsDroppedFreesItsMemory() {
        assertThat(askWithoutReading()).isNotDone();
        await().until(() -> budget(CallClass.READ).heldBytes() > 1 << 20);

        await().atMost(Daemon.PATIENCE).until(() -> {
            for (int i = 0; i < Limits.MAX_TRANSFERS; i++) {
                keep(admission().issue(CallClass.READ, () -> false)).startTransfer();
            }
            return budget(CallClass.READ).heldBytes() == 0;
        });
    }

    @Test
    void aFloodOfLargePagesQueuesApartAndEndsWithItsClients() throws Exception {
        Budget reads = budget(CallClass.READ);
        long refused = reads.refusals(Budget.Refusal.PROCESSORS);
        long gone = reads.refusals(Budget.Refusal.CLIENT_GONE);
        try (AutoCloseable unused = occupyLargeTurns()) {
            for (int i = 0; i < 192; i++) {
                get(hops);
            }
            await().atMost(Daemon.PATIENCE)
                    .until(() ->
                            reads.refusals(Budget.Refusal.PROCESSORS) - refused >= 192 - Limits.MAX_QUEUED_LARGE_CALLS);
            assertOthersAreServed();
            closeClients();
            Thread.sleep(Ticket.HALF_CLOSE_GRACE.toMillis());
        }

        await().atMost(Daemon.PATIENCE).until(() -> reads.calls() == 0);
        assertThat(reads.refusals(Budget.Refusal.PROCESSORS)
                        - refused
                        + reads.refusals(Budget.Refusal.CLIENT_GONE)
                        - gone)
                .as("pages that were not made")
                .isEqualTo(192);
    }

    @Test
    void aPipelinedRequestIsNotTakenForAClientThatLeft() throws Exception {
        RawHttp client;
        try (AutoCloseable unused = occupyLargeTurns()) {
            client = get(hops);
            await().until(() -> budget(CallClass.READ).queuedCalls() == 1);
            client.head("GET " + DEFAULT, "Authorization: " + VIEWER, "Connection: close");
            Thread.sleep(Ticket.HALF_CLOSE_GRACE.toMillis());
        }

        assertThat(client.status()).isEqualTo(200);
        assertThat(client.rest().contains("HTTP/1.1 200")).isTrue();
    }

    @Test
    void readersThatTakeAllTheirRoomLeaveThatOfChangesAndHealth() {
        for (int i = 0; i < Limits.MAX_CALLS; i++) {
            Ticket reader = keep(admission().issue(CallClass.READ, () -> false));
            reader.startWork();
            reader.stopWork();
        }

        for (String path : List.of(DEFAULT, "/ufmRest/app/ufm_version", "/actuator/prometheus", "/metrics/ports")) {
            Rest.Answer answer = viewer.get(path);
            assertThat(answer.problem(429).get("reason").asString()).isEqualTo("BUSY");
            assertThat(answer.header("Retry-After")).isEqualTo("1");
        }
        assertThat(askWithoutReading().join().getCode()).isEqualTo(Status.Code.RESOURCE_EXHAUSTED);
        assertThat(heddle.rest().get("/actuator/health/nonesuch").status()).isEqualTo(404);
        assertChangesAndHealthAreServed();
    }

    @Test
    void ordinaryBurstsAreAllServed() throws Exception {
        assertThat(inParallel(
                        100,
                        i -> operator.post(
                                "/ufmRest/resources/pkeys/hosts",
                                "{\"pkey\": \"0x%x\", \"hosts_names\": \"node%05d\"}".formatted(0x100 + i % 4, i))))
                .containsOnly(200);
        assertThat(inParallel(100, i -> viewer.get(DEFAULT + "/paths?from=node00000&to=node%05d".formatted(i + 1))))
                .containsOnly(200);
        List<String> console = List.of("nodes", "links", "linkLoads", "linkTraffic", "switches", "events");
        assertThat(inParallel(console.size(), i -> viewer.get(DEFAULT + "/" + console.get(i) + "?pageSize=10000")))
                .containsOnly(200);

        var inventory = InventoryServiceGrpc.newFutureStub(signed(heddle.channel(), VIEWER));
        ListPortsRequest page = ListPortsRequest.newBuilder()
                .setParent("subnets/default")
                .setPageSize(500)
                .build();
        assertThat(Futures.allAsList(IntStream.range(0, Limits.MAX_CALLS_PER_CONNECTION)
                                .mapToObj(i -> Futures.transform(
                                        inventory.listPorts(page), ListPortsResponse::getPortsCount, Runnable::run))
                                .toList())
                        .get())
                .containsOnly(500);
    }

    private static void assertOthersAreServed() {
        assertThat(viewer.get(DEFAULT + "/nodes?pageSize=10").json().get("nodes"))
                .hasSize(10);
        assertChangesAndHealthAreServed();
    }

    private static void assertChangesAndHealthAreServed() {
        assertThat(heddle.rest().get("/actuator/health").status()).isEqualTo(200);
        assertThat(HealthGrpc.newBlockingStub(heddle.channel())
                        .check(HealthCheckRequest.getDefaultInstance())
                        .getStatus())
                .isEqualTo(ServingStatus.SERVING);
        operator.post(DEFAULT + "/sweeps", "{\"kind\": \"LIGHT\", \"wait\": true}")
                .json();
    }

    private static Admission admission() {
        return heddle.server().bean(Admission.class);
    }

    private static Budget budget(CallClass type) {
        return admission().budget(type);
    }

    /** Stands for large pages that take long. */
    private static AutoCloseable occupyLargeTurns() throws InterruptedException {
        var turns = budget(CallClass.READ).takeLargeTurn();
        int taken = 1 + turns.drainPermits();
        return () -> turns.release(taken);
    }

    private List<Integer> inParallel(int count, IntFunction<Rest.Answer> request) throws Exception {
        ExecutorService threads = Executors.newFixedThreadPool(count);
        keep(threads::shutdownNow);
        List<Integer> statuses = new ArrayList<>();
        for (Future<Rest.Answer> answer : threads.invokeAll(IntStream.range(0, count)
                .<Callable<Rest.Answer>>mapToObj(i -> () -> request.apply(i))
                .toList())) {
            statuses.add(answer.get().status());
        }
        return statuses;
    }

    /** Returns the call's end, as soon as the server has begun to answer or has refused. */
    private CompletableFuture<Status> askWithoutReading() {
        Channel channel = channel(heddle.server().grpcPort(), VIEWER);
        CompletableFuture<Metadata> begun = new CompletableFuture<>();
        CompletableFuture<Status> outcome = new CompletableFuture<>();
        ClientCall<ListPortsRequest, ListPortsResponse> call =
                channel.newCall(InventoryServiceGrpc.getListPortsMethod(), CallOptions.DEFAULT);
        call.start(
                new ClientCall.Listener<>() {
                    @Override
                    public void onHeaders(Metadata headers) {
                        begun.complete(headers);
                    }

                    @Override
                    public void onClose(Status status, Metadata trailers) {
                        outcome.complete(status);
                    }
                },
                new Metadata());
        call.sendMessage(ListPortsRequest.newBuilder()
                .setParent("subnets/default")
                .setPageSize(Limits.MAX_PAGE_SIZE)
                .build());
        call.halfClose();
        CompletableFuture.anyOf(begun, outcome).join();
        return outcome;
    }

    private static Status statusOf(Future<?> call) {
        try {
            Futures.getUnchecked(call);
            return Status.OK;
        } catch (RuntimeException failure) {
            return Status.fromThrowable(failure);
        }
    }

    private Channel channel(int port, String token) {
        ManagedChannel channel = NettyChannelBuilder.forAddress("127.0.0.1", port)
                .usePlaintext()
                .flowControlWindow(64 << 10)
                .build();
        keep(channel::shutdownNow);
        return signed(channel, token);
    }

    private static Channel signed(Channel channel, String token) {
        Metadata headers = new Metadata();
        headers.put(Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER), token);
        return ClientInterceptors.intercept(channel, MetadataUtils.newAttachHeadersInterceptor(headers));
    }

    private RawHttp get(String path) throws IOException {
        return connect().head("GET " + path, "Authorization: " + VIEWER);
    }

    private RawHttp stalledBody(String request, String token) throws IOException {
        return connect()
                .head(request, "Authorization: " + token, "Content-Type: application/json", "Content-Length: 100")
                .send("{");
    }

    private RawHttp chunked() throws IOException {
        return connect()
                .head(
                        "POST " + DEFAULT + "/sweeps",
                        "Authorization: " + OPERATOR,
                        "Content-Type: application/json",
                        "Transfer-Encoding: chunked");
    }

    private RawHttp connect() throws IOException {
        return keep(new RawHttp(heddle.server().httpPort()));
    }

    private <T extends AutoCloseable> T keep(T client) {
        clients.push(client);
        return client;
    }

    private void closeClients() throws Exception {
        while (!clients.isEmpty()) {
            clients.pop().close();
        }
    }
}
