package dev.heddle.web.rpc;

import static dev.heddle.rig.LocalHeddle.DEFAULT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.heddle.api.v1.Event;
import dev.heddle.api.v1.EventServiceGrpc;
import dev.heddle.api.v1.WatchEventsRequest;
import dev.heddle.manager.event.EventLog;
import dev.heddle.manager.event.EventType;
import dev.heddle.manager.subnet.Subnets;
import dev.heddle.rig.Daemon;
import dev.heddle.rig.LocalHeddle;
import dev.heddle.rig.Rest;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class StreamLimitTest {
    private final LocalHeddle heddle = new LocalHeddle(Map.of("heddle.generate", "fattree2:4"));
    private final EventLog log =
            heddle.server().bean(Subnets.class).all().get(0).events();

    @AfterEach
    void stop() {
        heddle.close();
    }

    @Test
    void restAndGrpcShareOneLimitAndAReaderThatLeavesFreesItsPlace() {
        Rest rest = heddle.rest();
        List<Stream<String>> open = new ArrayList<>();
        for (int i = 0; i < Limits.MAX_OPEN_STREAMS; i++) {
            open.add(rest.stream(DEFAULT + "/events:watch").body());
        }

        rest.get(DEFAULT + "/exports/lfts").problem(429);
        assertThatThrownBy(() -> watch().next()).hasMessageStartingWith("RESOURCE_EXHAUSTED");
        assertThat(rest.get(DEFAULT).status()).isEqualTo(200);

        open.forEach(Stream::close);
        await().atMost(Daemon.PATIENCE).until(() -> {
            log.add(EventType.SWEEP_STARTED, "a write finds out that the readers have left");
            return rest.get(DEFAULT + "/exports/lfts").status() == 200;
        });
    }

    @Test
    void aReaderThatWouldMissEventsIsDroppedInstead() {
        log.add(EventType.SWEEP_STARTED, "the first");
        Iterator<Event> events = watch();
        List<Long> ids = new ArrayList<>(List.of(events.next().getId()));

        // Far more than the transport's windows hold.
        for (int i = 0; i < 100_000; i++) {
            log.add(EventType.SWEEP_STARTED, "x".repeat(1000));
        }

        assertThatThrownBy(() -> events.forEachRemaining(event -> ids.add(event.getId())))
                .hasMessageContainingAll("RESOURCE_EXHAUSTED", "fell behind");
        assertThat(ids.get(ids.size() - 1)).isEqualTo(ids.size());
    }

    private Iterator<Event> watch() {
        return EventServiceGrpc.newBlockingStub(heddle.channel())
                .watchEvents(WatchEventsRequest.newBuilder()
                        .setParent("subnets/default")
                        .setAfterId(0)
                        .build());
    }
}
