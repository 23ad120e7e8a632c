package dev.heddle.web.rpc;

import static dev.heddle.rig.LocalHeddle.DEFAULT;
import static dev.heddle.rig.LocalHeddle.SCRATCH;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.api.v1.Event;
import dev.heddle.api.v1.EventServiceGrpc;
import dev.heddle.api.v1.GetSweepRequest;
import dev.heddle.api.v1.StartSweepRequest;
import dev.heddle.api.v1.Sweep;
import dev.heddle.api.v1.SweepServiceGrpc;
import dev.heddle.api.v1.WatchEventsRequest;
import dev.heddle.ib.Guid;
import dev.heddle.manager.subnet.Subnets;
import dev.heddle.model.topology.PortId;
import dev.heddle.rig.LocalHeddle;
import dev.heddle.rig.Rest;
import dev.heddle.sim.Controls;
import io.grpc.Context;
import java.net.http.HttpResponse;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

@Timeout(120)
class SweepApiTest {
    private final LocalHeddle heddle = LocalHeddle.shared();
    private final Rest rest = heddle.rest();

    @Test
    void theFirstSweepTellsWhatItDid() {
        JsonNode sweep = rest.get(DEFAULT + "/sweeps/1").json();

        assertThat(sweep.get("state").asString()).isEqualTo("SUCCEEDED");
        assertThat(sweep.get("phases").findValuesAsString("phase"))
                .contains("DISCOVER", "PLAN", "WRITE_TABLES", "ACTIVATE");
        assertThat(sweep.get("setCount").asInt()).isPositive();
        assertThat(sweep.at("/changes/addedNodeCount").asInt()).isEqualTo(44);
        assertThat(sweep.at("/changes/addedLinks")).hasSize(64);
    }

    @Test
    void aSweepCanBeWaitedForLater() {
        var sweeps = SweepServiceGrpc.newBlockingStub(heddle.channel());
        Sweep started = sweeps.startSweep(
                StartSweepRequest.newBuilder().setParent("subnets/default").build());

        Sweep ended = sweeps.getSweep(GetSweepRequest.newBuilder()
                .setName(started.getName())
                .setWait(true)
                .build());

        assertThat(ended.getKind()).isEqualTo(Sweep.Kind.HEAVY);
        assertThat(ended.getState()).isEqualTo(Sweep.State.SUCCEEDED);
        assertThat(ended.getSetCount()).isZero();
        assertThat(rest.get(DEFAULT + "/sweeps?kind=HEAVY&pageSize=1")
                        .json()
                        .at("/sweeps/0/name")
                        .asString())
                .isEqualTo(started.getName());
    }

    @Test
    void aCutLinkIsStreamedRoutedAroundAndSpoilsPageTokens() {
        Controls controls = heddle.server()
                .bean(Subnets.class)
                .simulator("scratch")
                .orElseThrow()
                .controls();
        PortId uplink = new PortId(Guid.parse("2c90200000010"), 5);
        String token = rest.get(SCRATCH + "/links?pageSize=1")
                .json()
                .get("nextPageToken")
                .asString();
        HttpResponse<Stream<String>> stream = rest.stream(SCRATCH + "/events:watch?types=link_down");
        try (Stream<String> lines = stream.body()) {
            controls.cut(uplink);

            JsonNode event = data(lines).findFirst().orElseThrow();
            heddle.sweep(SCRATCH);

            assertThat(stream.headers().firstValue("Content-Type")).hasValue("text/event-stream");
            assertThat(event.get("ports").findValuesAsString("description"))
                    .containsExactlyInAnyOrder("leaf0", "spine0");
            assertThat(rest.list(SCRATCH + "/switches/2c90200000010/lft?port=5", "entries"))
                    .isEmpty();
            assertThat(rest.get(SCRATCH + "/links?pageToken=" + token).blamedField(409))
                    .isEqualTo("pageToken");
        } finally {
            controls.restore(uplink);
        }
    }

    @Test
    void aStreamResumesAfterTheLastEventId() {
        try (Stream<String> lines = rest.withHeader("Last-Event-ID", "1").stream(DEFAULT + "/events:watch?afterId=0")
                .body()) {
            assertThat(lines.filter(line -> line.startsWith("id:")).limit(2)).containsExactly("id: 2", "id: 3");
        }
    }

    @Test
    void grpcStreamsWhatRestLists() throws Exception {
        List<JsonNode> listed = rest.list(DEFAULT + "/events?types=SUBNET_UP", "events");
        try (Context.CancellableContext context = Context.current().withCancellation()) {
            Iterator<Event> events = context.call(() -> EventServiceGrpc.newBlockingStub(heddle.channel())
                    .watchEvents(WatchEventsRequest.newBuilder()
                            .setParent("subnets/default")
                            .setAfterId(0)
                            .addTypes("SUBNET_UP")
                            .build()));

            assertThat(listed).hasSize(1);
            assertThat(events.next().getId()).isEqualTo(listed.get(0).get("id").asLong());
        }
    }

    private static Stream<JsonNode> data(Stream<String> lines) {
        return lines.filter(line -> line.startsWith("data: "))
                .map(line -> JsonMapper.shared().readTree(line.substring(6)));
    }
}
