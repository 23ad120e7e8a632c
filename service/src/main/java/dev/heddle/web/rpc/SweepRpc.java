package dev.heddle.web.rpc;

import static dev.heddle.web.rpc.Replies.reply;

import com.google.common.primitives.Longs;
import dev.heddle.api.v1.ErrorReason;
import dev.heddle.api.v1.GetSweepRequest;
import dev.heddle.api.v1.ListSweepsRequest;
import dev.heddle.api.v1.ListSweepsResponse;
import dev.heddle.api.v1.StartSweepRequest;
import dev.heddle.api.v1.Sweep;
import dev.heddle.api.v1.SweepServiceGrpc.SweepServiceImplBase;
import dev.heddle.manager.event.Retention;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.manager.sweep.schedule.Changes;
import dev.heddle.manager.sweep.schedule.SweepKind;
import dev.heddle.manager.sweep.schedule.SweepReport;
import dev.heddle.policy.audit.ChangeOptions;
import io.grpc.stub.StreamObserver;
import java.time.Instant;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.springframework.stereotype.Component;

/** Starts sweeps, waits for them, and tells what they did. */
@Component
final class SweepRpc extends SweepServiceImplBase {
    private final Views views;
    private final Streams streams;

    SweepRpc(Views views, Streams streams) {
        this.views = views;
        this.streams = streams;
    }

    @Override
    public void startSweep(StartSweepRequest request, StreamObserver<Sweep> caller) {
        ResourceName parent = ResourceName.parent(request.getParent());
        Subnet subnet = views.subnet(parent);
        SweepKind kind =
                switch (request.getKind()) {
                    case LIGHT -> SweepKind.LIGHT;
                    case HEAVY, KIND_UNSPECIFIED -> SweepKind.HEAVY;
                    case REROUTE -> SweepKind.REROUTE;
                    case OPTIMIZE ->
                        throw Errors.invalid(
                                "kind", "must be one of LIGHT, HEAVY, REROUTE; jobs:optimize starts this one");
                    case REPAIR, UPDATE, UNRECOGNIZED ->
                        throw Errors.invalid(
                                "kind", "must be one of LIGHT, HEAVY, REROUTE; only the manager starts the others");
                };
        answer(parent, request.getWait(), () -> start(subnet, kind), caller);
    }

    @Override
    public void getSweep(GetSweepRequest request, StreamObserver<Sweep> caller) {
        ResourceName name = ResourceName.of("name", request.getName(), "sweeps");
        Subnet subnet = views.subnet(name);
        Long id = Longs.tryParse(name.id());
        if (id == null) {
            throw Errors.invalid("name", "must end in a sweep's number, not '" + name.id() + "'");
        }
        var sweep = subnet.sweeps().find(id);
        if (sweep.isPresent()) {
            answer(name, request.getWait(), sweep::get, caller);
            return;
        }
        SweepReport stored = subnet.history()
                .sweeps()
                .filter(report -> report.id() == id)
                .findFirst()
                .orElseThrow(() -> notKept(subnet, id));
        reply(caller, message(stored, views.of(name)));
    }

    private static RuntimeException notKept(Subnet subnet, long id) {
        if (!subnet.history().isComplete()) {
            return Errors.of(
                    ErrorReason.STORE_FAILED,
                    "sweep " + id + " is not in memory, and the stored sweeps have yet to be read");
        }
        long newest = LongStream.concat(
                        subnet.sweeps().newestFirst().stream().limit(1).mapToLong(sweep -> sweep.id()),
                        subnet.history().sweeps().limit(1).mapToLong(SweepReport::id))
                .max()
                .orElse(0);
        return Errors.notFound(
                "name",
                id < 1 || id > newest
                        ? "there has been no sweep " + id
                        : "sweep " + id
                                + " is no longer kept, if there was one. Sweeps that changed something or did not"
                                + " succeed are kept for up to "
                                + Retention.SWEEPS.maxAge().toDays() + " days");
    }

    @Override
    public void listSweeps(ListSweepsRequest request, StreamObserver<ListSweepsResponse> caller) {
        View view = views.of(ResourceName.parent(request.getParent()));
        Instant start = Fields.time("start_time", request.hasStartTime(), request.getStartTime())
                .orElse(Instant.MIN);
        Instant end = Fields.time("end_time", request.hasEndTime(), request.getEndTime())
                .orElse(Instant.MAX);
        Instant now = view.subnet().clock().instant();
        NavigableMap<Long, SweepReport> byId = new TreeMap<>();
        view.subnet().history().sweeps().forEach(report -> byId.putIfAbsent(report.id(), report));
        view.subnet().sweeps().newestFirst().forEach(sweep -> byId.put(sweep.id(), sweep.report()));
        List<SweepReport> reports = byId.descendingMap().values().stream()
                .filter(report -> {
                    Instant began = Objects.requireNonNullElse(report.startTime(), now);
                    return !began.isBefore(start) && began.isBefore(end);
                })
                .filter(report -> Enums.admits(request.getKind(), report.kind())
                        && Enums.admits(request.getState(), report.state()))
                .toList();
        reply(
                caller,
                Page.ofHistory(request, reports, SweepReport::id)
                        .into(ListSweepsResponse.newBuilder(), report -> message(report, view))
                        .build());
    }

    private static dev.heddle.manager.sweep.schedule.Sweep start(Subnet subnet, SweepKind kind) {
        var sweep = subnet.requestSweep(kind, "a request by " + Caller.name());
        Edits.record(subnet, ChangeOptions.APPLY, "sweep " + sweep.id() + " requested: " + kind, List.of());
        return sweep;
    }

    /** A call that is refused a place to wait has started no sweep. */
    private void answer(
            ResourceName subnet,
            boolean wait,
            Supplier<dev.heddle.manager.sweep.schedule.Sweep> sweep,
            StreamObserver<Sweep> caller) {
        if (wait) {
            streams.open(caller, outlet -> outlet.send(message(Streams.await(sweep.get()), views.of(subnet))));
        } else {
            reply(caller, message(sweep.get().report(), views.of(subnet)));
        }
    }

    private static Sweep message(SweepReport report, View view) {
        Sweep.Builder sweep = Sweep.newBuilder()
                .setName(view.name() + "/sweeps/" + report.id())
                .setId(report.id())
                .setKind(Enums.like(report.kind(), Sweep.Kind.class))
                .addAllCauses(report.causes())
                .setState(Enums.like(report.state(), Sweep.State.class))
                .setSeconds(Replies.seconds(report.duration()))
                .setGetCount(report.gets())
                .setSetCount(report.sets())
                .setChanges(changes(report.changes(), view.refs()))
                .addAllProblems(
                        report.problems().stream().map(view.refs()::problem).toList())
                .setFailure(report.failure());
        if (report.phase() != null) {
            sweep.setPhase(Enums.like(report.phase(), Sweep.Phase.class));
        }
        if (report.startTime() != null) {
            sweep.setStartTime(Replies.timestamp(report.startTime()));
        }
        report.phases()
                .forEach((phase, time) -> sweep.addPhases(Sweep.PhaseTime.newBuilder()
                        .setPhase(Enums.like(phase, Sweep.Phase.class))
                        .setSeconds(Replies.seconds(time))));
        return sweep.build();
    }

    private static Sweep.Changes changes(Changes changes, Refs refs) {
        return Sweep.Changes.newBuilder()
                .setAddedNodeCount(changes.nodesAdded().count())
                .addAllAddedNodes(
                        changes.nodesAdded().first().stream().map(refs::node).toList())
                .setRemovedNodeCount(changes.nodesRemoved().count())
                .addAllRemovedNodes(
                        changes.nodesRemoved().first().stream().map(refs::node).toList())
                .setAddedLinkCount(changes.linksAdded().count())
                .addAllAddedLinks(
                        changes.linksAdded().first().stream().map(refs::link).toList())
                .setRemovedLinkCount(changes.linksRemoved().count())
                .addAllRemovedLinks(
                        changes.linksRemoved().first().stream().map(refs::link).toList())
                .setAssignedLidCount(changes.lidsAssigned())
                .setChangedLftEntryCount(changes.lftEntries())
                .setWrittenMftBlockCount(changes.mftBlocks())
                .build();
    }
}
