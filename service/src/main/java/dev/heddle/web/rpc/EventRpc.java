package dev.heddle.web.rpc;

import static dev.heddle.web.rpc.Replies.reply;

import com.google.common.collect.Lists;
import dev.heddle.api.v1.ErrorReason;
import dev.heddle.api.v1.Event.Severity;
import dev.heddle.api.v1.EventServiceGrpc.EventServiceImplBase;
import dev.heddle.api.v1.ListEventsRequest;
import dev.heddle.api.v1.ListEventsResponse;
import dev.heddle.api.v1.WatchEventsRequest;
import dev.heddle.manager.event.Event;
import dev.heddle.manager.event.EventLog;
import dev.heddle.manager.event.EventType;
import io.grpc.stub.StreamObserver;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.springframework.stereotype.Component;

/** Past events and the stream of new ones. A watcher holds only its place in the log, so it buffers nothing. */
@Component
final class EventRpc extends EventServiceImplBase {
    private static final int BATCH = 256;

    /** How soon a quiet stream notices that its subnet was deleted. */
    private static final int RECHECK_SECONDS = 5;

    private final Views views;
    private final Streams streams;

    EventRpc(Views views, Streams streams) {
        this.views = views;
        this.streams = streams;
    }

    @Override
    public void listEvents(ListEventsRequest request, StreamObserver<ListEventsResponse> caller) {
        View view = views.of(ResourceName.parent(request.getParent()));
        List<Event> events = view.subnet().events().after(0, EventLog.CAPACITY).stream()
                .filter(filter(request.getTypesList(), request.getMinSeverity()))
                .toList();
        Page<Event> page = Page.ofHistory(request, Lists.reverse(events), Event::sequence);
        reply(
                caller,
                page.into(ListEventsResponse.newBuilder(), event -> message(event, view.refs()))
                        .build());
    }

    @Override
    public void watchEvents(WatchEventsRequest request, StreamObserver<dev.heddle.api.v1.Event> caller) {
        ResourceName parent = ResourceName.parent(request.getParent());
        EventLog log = views.subnet(parent).events();
        Predicate<Event> wanted = filter(request.getTypesList(), request.getMinSeverity());
        long start = start(request, log);
        streams.open(caller, outlet -> {
            Semaphore news = new Semaphore(0);
            Runnable watcher = () -> release(news);
            log.watch(watcher);
            try {
                for (long seen = start; views.subnet(parent).events().equals(log); ) {
                    news.drainPermits();
                    List<Event> batch = log.after(seen, BATCH);
                    if (batch.isEmpty()) {
                        boolean unused = news.tryAcquire(RECHECK_SECONDS, TimeUnit.SECONDS);
                        continue;
                    }
                    requireNoGap(seen, batch.get(0));
                    Ticket.current().resumeWork();
                    Refs refs = views.of(parent).refs();
                    for (Event event : batch) {
                        if (wanted.test(event)) {
                            outlet.send(message(event, refs));
                        }
                        seen = event.sequence();
                    }
                    Ticket.current().stopWork();
                }
            } finally {
                log.unwatch(watcher);
            }
        });
    }

    /** One permit is enough to wake the reader, however many events come. */
    private static void release(Semaphore news) {
        if (news.availablePermits() == 0) {
            news.release();
        }
    }

    private static long start(WatchEventsRequest request, EventLog log) {
        long last = log.last();
        if (!request.hasAfterId()) {
            return last;
        }
        if (request.getAfterId() < 0) {
            throw Errors.invalid("after_id", "must not be negative");
        }
        boolean kept = request.getAfterId() <= last && request.getAfterId() >= last - EventLog.CAPACITY;
        return kept ? request.getAfterId() : 0;
    }

    private static void requireNoGap(long seen, Event next) {
        if (seen != 0 && next.sequence() != seen + 1) {
            throw Errors.of(
                    ErrorReason.SLOW_READER,
                    "the stream was dropped because its reader fell behind: events after " + seen
                            + " are no longer kept");
        }
    }

    private static Predicate<Event> filter(List<String> names, Severity least) {
        Set<EventType> types = names.isEmpty() ? EnumSet.allOf(EventType.class) : EnumSet.noneOf(EventType.class);
        for (String name : names) {
            types.add(Arrays.stream(EventType.values())
                    .filter(type -> type.name().equalsIgnoreCase(name))
                    .findFirst()
                    .orElseThrow(() -> Errors.invalid(
                            "types", "must be among " + Arrays.toString(EventType.values()) + ", not '" + name + "'")));
        }
        types.removeIf(type -> severity(type).compareTo(least) < 0);
        return event -> types.contains(event.type());
    }

    private static Severity severity(EventType type) {
        return Enums.like(type.severity(), Severity.class);
    }

    private static dev.heddle.api.v1.Event message(Event event, Refs refs) {
        return dev.heddle.api.v1.Event.newBuilder()
                .setId(event.sequence())
                .setTime(Replies.timestamp(event.time()))
                .setType(event.type().name())
                .setSeverity(severity(event.type()))
                .setMessage(event.message())
                .addAllPorts(event.ports().stream().map(refs::port).toList())
                .setActor(event.actor())
                .build();
    }
}
