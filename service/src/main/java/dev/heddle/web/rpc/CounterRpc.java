package dev.heddle.web.rpc;

import static dev.heddle.web.rpc.Replies.reply;

import com.google.common.collect.Lists;
import dev.heddle.api.v1.CounterServiceGrpc.CounterServiceImplBase;
import dev.heddle.api.v1.GetPortCountersRequest;
import dev.heddle.api.v1.GetTrafficHistoryRequest;
import dev.heddle.api.v1.ListLinkTrafficRequest;
import dev.heddle.api.v1.ListLinkTrafficResponse;
import dev.heddle.api.v1.ListPortCountersRequest;
import dev.heddle.api.v1.ListPortCountersResponse;
import dev.heddle.api.v1.ListUnhealthyLinksRequest;
import dev.heddle.api.v1.ListUnhealthyLinksResponse;
import dev.heddle.api.v1.PortCounters;
import dev.heddle.manager.counters.LinkHealth;
import dev.heddle.model.topology.Labels;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.PortId;
import dev.heddle.web.rpc.CounterMessages.LinkFigures;
import io.grpc.stub.StreamObserver;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.springframework.stereotype.Component;

/** Port counters, the traffic on links, and their health. */
@Component
final class CounterRpc extends CounterServiceImplBase {
    private final Views views;

    CounterRpc(Views views) {
        this.views = views;
    }

    @Override
    public void getPortCounters(GetPortCountersRequest request, StreamObserver<PortCounters> caller) {
        ResourceName name = ResourceName.of("name", request.getName(), "portCounters");
        View view = views.of(name);
        PortId port = view.names().portById("name", name.id());
        if (view.topology().peerOf(port) == null
                && view.subnet().links().counters().of(port).isEmpty()) {
            throw Errors.notFound("name", "port " + port + " has no link, so its counters are not polled");
        }
        reply(caller, new CounterMessages(view).counters(port));
    }

    @Override
    public void listPortCounters(ListPortCountersRequest request, StreamObserver<ListPortCountersResponse> caller) {
        View view = views.of(ResourceName.parent(request.getParent()));
        List<Node> nodes = request.getNode().isEmpty()
                ? view.topology().nodes()
                : view.names().nodes("node", request.getNode()).stream()
                        .sorted(Comparator.comparing(Node::guid))
                        .toList();
        List<PortId> ports = nodes.stream()
                .flatMap(node -> node.ports().stream()
                        .filter(port -> port.peer() != null)
                        .map(port -> new PortId(node.guid(), port.number())))
                .toList();
        // Counters change with every poll, so a token holds as long as the same ports are listed.
        Page<PortId> page = Page.ofKeys(request, ports, port -> port);
        reply(
                caller,
                page.into(ListPortCountersResponse.newBuilder(), new CounterMessages(view)::counters)
                        .build());
    }

    @Override
    public void listLinkTraffic(ListLinkTrafficRequest request, StreamObserver<ListLinkTrafficResponse> caller) {
        View view = views.of(ResourceName.parent(request.getParent()));
        CounterMessages messages = new CounterMessages(view);
        Comparator<LinkFigures> order = OrderBy.of(
                request.getOrderBy(),
                Map.of(
                        "utilization",
                                Comparator.comparingDouble(
                                        link -> link.utilization().orElse(-1)),
                        "wait_ticks_per_second",
                                Comparator.comparingDouble(
                                        link -> link.rates().waitTicks().orElse(-1)),
                        "recent_error_count", Comparator.comparingInt(LinkFigures::recentErrors),
                        "name", Comparator.comparing(LinkFigures::link, byName(view))));
        List<Link> links = view.links().stream()
                .filter(atNodes(view, request.getNodesList()))
                .toList();
        // Polls go on meanwhile, so what is sorted is read once.
        List<LinkFigures> sorted = request.getOrderBy().isBlank()
                ? Lists.transform(links, messages::figures)
                : links.stream().map(messages::figures).sorted(order).toList();
        long revision = request.getOrderBy().isBlank()
                ? links.hashCode()
                : Lists.transform(sorted, LinkFigures::link).hashCode();
        reply(
                caller,
                Page.of(request, revision, sorted)
                        .into(ListLinkTrafficResponse.newBuilder(), messages::traffic)
                        .build());
    }

    @Override
    public void getTrafficHistory(
            GetTrafficHistoryRequest request, StreamObserver<dev.heddle.api.v1.TrafficHistory> caller) {
        ResourceName name = ResourceName.matching("name", request.getName(), "subnets/*/links/*/trafficHistory");
        View view = views.of(name);
        PortId end = view.namesWithMissing().portById("name", name.id());
        Link link = view.lastLinkAt(end).orElseThrow(() -> Errors.notFound("name", "port " + end + " has no link"));
        reply(caller, new CounterMessages(view).history(link));
    }

    @Override
    public void listUnhealthyLinks(
            ListUnhealthyLinksRequest request, StreamObserver<ListUnhealthyLinksResponse> caller) {
        View view = views.of(ResourceName.parent(request.getParent()));
        Comparator<LinkHealth> order = OrderBy.of(
                request.getOrderBy(),
                Map.of(
                        "severity", LinkHealth.WORST_FIRST.reversed(),
                        "start_time", Comparator.comparing(link -> link.start().orElse(Instant.MIN)),
                        "name", Comparator.comparing(LinkHealth::link, byName(view))));
        Predicate<Link> atNodes = atNodes(view, request.getNodesList());
        List<LinkHealth> links = view.subnet().links().unhealthy(view.snapshot()).stream()
                .filter(link -> atNodes.test(link.link()))
                .filter(link ->
                        link.symptoms().stream().anyMatch(symptom -> Enums.admits(request.getKind(), symptom.kind())))
                .sorted(order)
                .toList();
        reply(
                caller,
                Page.ofKeys(request, links, LinkHealth::link)
                        .into(ListUnhealthyLinksResponse.newBuilder(), new CounterMessages(view)::health)
                        .build());
    }

    private static Predicate<Link> atNodes(View view, List<String> names) {
        return view.namesWithMissing().selection("nodes", names)::admits;
    }

    private static Comparator<Link> byName(View view) {
        Labels labels = view.topology().labels();
        return Comparator.<Link, String>comparing(link -> labels.of(link.a().node()))
                .thenComparing(Comparator.naturalOrder());
    }
}
