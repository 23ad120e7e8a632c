package dev.heddle.web.rpc;

import static dev.heddle.web.rpc.Replies.reply;

import dev.heddle.api.v1.ForgetMissingRequest;
import dev.heddle.api.v1.ForgetMissingResponse;
import dev.heddle.api.v1.HistoryServiceGrpc.HistoryServiceImplBase;
import dev.heddle.api.v1.ListLinkRecordsRequest;
import dev.heddle.api.v1.ListLinkRecordsResponse;
import dev.heddle.api.v1.ListMissingRequest;
import dev.heddle.api.v1.ListMissingResponse;
import dev.heddle.ib.Guid;
import dev.heddle.manager.history.History;
import dev.heddle.manager.history.LinkHistory;
import dev.heddle.manager.history.Missing;
import dev.heddle.model.topology.PortId;
import dev.heddle.web.rpc.MissingMessages.Item;
import io.grpc.stub.StreamObserver;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/** What is missing from the fabric, and the records of links. */
@Component
final class HistoryRpc extends HistoryServiceImplBase {
    private static final int FORGOTTEN_SHOWN = 1000;

    private final Views views;

    HistoryRpc(Views views) {
        this.views = views;
    }

    @Override
    public void listMissing(ListMissingRequest request, StreamObserver<ListMissingResponse> caller) {
        View view = views.of(ResourceName.parent(request.getParent()));
        Selection named = new HistoryFilters(view).selection(request.getNodesList());
        List<Item> items = new MissingMessages(view.refs())
                .items(view.subnet().history().missing()).stream()
                        .filter(item -> Enums.admits(request.getKind(), item.kind())
                                && Enums.admits(request.getState(), item.state()))
                        .filter(item -> named.places().isEmpty()
                                || (item.key() instanceof Guid node
                                        && named.places().contains(new PortId(node, 0)))
                                || item.links().stream().anyMatch(named::admits))
                        .toList();
        reply(
                caller,
                Page.ofKeys(request, items, Item::key)
                        .into(
                                ListMissingResponse.newBuilder(),
                                item -> item.message().get())
                        .build());
    }

    @Override
    public void forgetMissing(ForgetMissingRequest request, StreamObserver<ForgetMissingResponse> caller) {
        View view = views.of(ResourceName.parent(request.getParent()));
        History history = view.subnet().history();
        if (!history.recordsFabric()) {
            view.subnet().requireMaster();
        }
        if (request.getAll() == (request.getNodesCount() + request.getLinksCount() > 0)) {
            throw Errors.invalid("all", "must be set, or else nodes or links named, but not both");
        }
        Missing chosen = request.getAll() ? history.missing() : choose(request, view);
        // The answer needs the names that are about to go.
        ForgetMissingResponse answer = ForgetMissingResponse.newBuilder()
                .addAllItems(new MissingMessages(view.refs())
                        .items(chosen).stream()
                                .limit(FORGOTTEN_SHOWN)
                                .map(item -> item.message().get())
                                .toList())
                .setNodeCount(chosen.nodes().size())
                .setLinkCount(chosen.links().size())
                .build();
        if (!request.getValidateOnly() && answer.getItemsCount() > 0) {
            history.forget(chosen, Caller.name());
        }
        reply(caller, answer);
    }

    private static Missing choose(ForgetMissingRequest request, View view) {
        Missing missing = view.subnet().history().missing();
        Set<PortId> gone = Stream.concat(
                        missing.nodes().stream()
                                .map(one -> new PortId(one.node().guid(), 0)),
                        missing.links().stream()
                                .flatMap(one ->
                                        Stream.of(one.link().a(), one.link().b())))
                .collect(Collectors.toSet());
        Names names = view.namesWithMissing();
        HistoryFilters filters = new HistoryFilters(view);
        // Each name is read alone, so that none of a list is passed over.
        Set<PortId> chosen = new HashSet<>(names.each(
                "nodes",
                request.getNodesList(),
                (field, name) -> among(gone, filters.selection(List.of(name)).places(), field, name)));
        chosen.addAll(names.each(
                "links",
                request.getLinksList(),
                (field, name) -> among(gone, filters.linkEnds(List.of(name)), field, name)));
        return missing.only(
                chosen.stream()
                        .filter(place -> place.number() == 0)
                        .map(PortId::node)
                        .collect(Collectors.toSet()),
                chosen);
    }

    private static <T> List<T> among(Set<T> gone, Set<T> named, String field, String name) {
        List<T> chosen = named.stream().filter(gone::contains).toList();
        if (chosen.isEmpty()) {
            throw Errors.notFound(field, "'" + name + "' is not missing");
        }
        return chosen;
    }

    @Override
    public void listLinkRecords(ListLinkRecordsRequest request, StreamObserver<ListLinkRecordsResponse> caller) {
        View view = views.of(ResourceName.parent(request.getParent()));
        HistoryFilters filters = new HistoryFilters(view);
        Selection named = filters.selection(request.getNodesList());
        Selection ends = filters.linksOf(request.getLinksList());
        Instant start = Fields.time("start_time", request.hasStartTime(), request.getStartTime())
                .orElse(Instant.MIN);
        List<LinkHistory> records = view.subnet().history().linkRecords().stream()
                .filter(record -> named.admits(record.link()))
                .filter(record -> ends.admits(record.link()))
                .filter(record -> record.episodes().stream().anyMatch(episode -> episode.lastedUntil(start)))
                .sorted(Comparator.comparing(LinkHistory::link))
                .toList();
        reply(
                caller,
                Page.ofKeys(request, records, LinkHistory::link)
                        .into(ListLinkRecordsResponse.newBuilder(), record -> message(record, start, view.refs()))
                        .build());
    }

    private static dev.heddle.api.v1.LinkRecord message(LinkHistory record, Instant start, Refs refs) {
        var message = dev.heddle.api.v1.LinkRecord.newBuilder()
                .setLink(refs.link(record.link()))
                .setDownCount(record.downs());
        record.episodes().stream().filter(episode -> episode.lastedUntil(start)).forEach(episode -> {
            var shown = message.addEpisodesBuilder()
                    .setKind(Enums.like(episode.kind(), dev.heddle.api.v1.LinkRecord.Episode.Kind.class))
                    .setStartTime(Replies.timestamp(episode.start()))
                    .setAmount(episode.amount())
                    .setDetail(episode.detail())
                    .addAllJobs(episode.jobs());
            if (episode.over()) {
                shown.setEndTime(Replies.timestamp(episode.last()));
            }
        });
        return message.build();
    }
}
