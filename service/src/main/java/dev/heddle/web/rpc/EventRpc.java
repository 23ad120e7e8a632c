package dev.heddle.web.rpc;

import static dev.heddle.web.rpc.Replies.reply;

import dev.heddle.api.v1.ErrorReason;
import dev.heddle.api.v1.Event.Severity;
import dev.heddle.api.v1.EventServiceGrpc.EventServiceImplBase;
import dev.heddle.api.v1.ListEventsRequest;
import dev.heddle.api.v1.ListEventsResponse;
import dev.heddle.api.v1.WatchEventsRequest;
import dev.heddle.ib.PKey;
import dev.heddle.manager.event.Event;
import dev.heddle.manager.event.EventCursor;
import dev.heddle.manager.event.EventFilter;
import dev.heddle.manager.event.EventLog;
import io.grpc.stub.StreamObserver;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.springframework.stereotype.Component;

/** Past events and the stream of new ones. A watcher holds only its place in the log, so it buffers nothing. */
@Component
final class EventRpc extends EventServiceImplBase {
    private static final int BATCH = 256;
    private static final int PORTS_SHOWN = 16;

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
        boolean partial = !view.subnet().history().isComplete();
        List<Event> events = view.subnet()
                .events()
                .newestFirst()
                .filter(new HistoryFilters(view).events(request))
                .toList();
        reply(
                caller,
                Page.ofHistory(request, events, Event::sequence)
                        .into(ListEventsResponse.newBuilder(), event -> message(event, view.refs()))
                        .setPartial(partial)
                        .build());
    }

    @Override
    public void watchEvents(WatchEventsRequest request, StreamObserver<dev.heddle.api.v1.Event> caller) {
        ResourceName parent = ResourceName.parent(request.getParent());
        View view = views.of(parent);
        EventLog log = view.subnet().events();
        EventFilter wanted = new HistoryFilters(view).events(asList(request));
        if (request.getAfterId() < 0) {
            throw Errors.invalid("after_id", "must not be negative");
        }
        boolean resumes = request.hasAfterId() || request.hasStartTime();
        EventCursor fromNow = log.follow();
        streams.open(caller, outlet -> {
            if (resumes) {
                view.subnet().history().awaitComplete();
            }
            EventCursor cursor = resumes ? log.followAfter(request.getAfterId()) : fromNow;
            Semaphore news = new Semaphore(0);
            Runnable watcher = () -> release(news);
            log.watch(watcher);
            try {
                while (views.subnet(parent).events().equals(log)) {
                    news.drainPermits();
                    List<Event> batch = cursor.next(BATCH);
                    if (batch.isEmpty()) {
                        requireNoGap(cursor);
                        boolean unused = news.tryAcquire(RECHECK_SECONDS, TimeUnit.SECONDS);
                        continue;
                    }
                    Ticket.current().resumeWork();
                    Refs refs = views.of(parent).refs();
                    for (Event event : batch) {
                        if (wanted.test(event)) {
                            outlet.send(message(event, refs));
                        }
                    }
                    Ticket.current().stopWork();
                }
            } finally {
                log.unwatch(watcher);
            }
        });
    }

    private static ListEventsRequest asList(WatchEventsRequest request) {
        ListEventsRequest.Builder list = ListEventsRequest.newBuilder()
                .addAllTypes(request.getTypesList())
                .setMinSeverityValue(request.getMinSeverityValue())
                .addAllActors(request.getActorsList())
                .addAllNodes(request.getNodesList())
                .addAllLinks(request.getLinksList())
                .addAllPartitions(request.getPartitionsList())
                .addAllJobs(request.getJobsList());
        return (request.hasStartTime() ? list.setStartTime(request.getStartTime()) : list).build();
    }

    /** One permit is enough to wake the reader, however many events come. */
    private static void release(Semaphore news) {
        if (news.availablePermits() == 0) {
            news.release();
        }
    }

    private static void requireNoGap(EventCursor cursor) {
        if (cursor.hasMissedEvents()) {
            throw Errors.of(
                    ErrorReason.SLOW_READER,
                    "the stream was dropped because its reader fell behind: some events that it had yet to get are no longer kept");
        }
    }

    static dev.heddle.api.v1.Event message(Event event, Refs refs) {
        return dev.heddle.api.v1.Event.newBuilder()
                .setId(event.sequence())
                .setTime(Replies.timestamp(event.time()))
                .setType(event.type().name())
                .setSeverity(Enums.like(event.severity(), Severity.class))
                .setMessage(event.message())
                .addAllPorts(event.ports().stream()
                        .limit(PORTS_SHOWN)
                        .map(refs::port)
                        .toList())
                .setActor(event.actor())
                .addAllPartitions(event.subject().partitions().stream()
                        .sorted()
                        .map(PKey::toString)
                        .toList())
                .setJob(event.subject().job())
                .setManager(event.manager().toString())
                .build();
    }
}
