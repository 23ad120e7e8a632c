package dev.heddle.web.rpc;

import static dev.heddle.web.rpc.Replies.reply;

import dev.heddle.api.v1.CounterServiceGrpc.CounterServiceImplBase;
import dev.heddle.api.v1.GetPortCountersRequest;
import dev.heddle.api.v1.ListLinkTrafficRequest;
import dev.heddle.api.v1.ListLinkTrafficResponse;
import dev.heddle.api.v1.ListPortCountersRequest;
import dev.heddle.api.v1.ListPortCountersResponse;
import dev.heddle.api.v1.ListUnhealthyLinksRequest;
import dev.heddle.api.v1.ListUnhealthyLinksResponse;
import dev.heddle.api.v1.PortCounters;
import dev.heddle.manager.counters.LinkHealth;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.PortId;
import io.grpc.stub.StreamObserver;
import java.util.List;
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
                && view.subnet().portCounters().of(port).isEmpty()) {
            throw Errors.notFound("name", "port " + port + " has no link, so its counters are not polled");
        }
        reply(caller, new CounterMessages(view).counters(port));
    }

    @Override
    public void listPortCounters(ListPortCountersRequest request, StreamObserver<ListPortCountersResponse> caller) {
        View view = views.of(ResourceName.parent(request.getParent()));
        List<Node> nodes = request.getNode().isEmpty()
                ? view.topology().nodes()
                : List.of(view.names().node("node", request.getNode()));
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
        Page<Link> page = Page.ofKeys(request, view.links(), link -> link);
        reply(
                caller,
                page.into(ListLinkTrafficResponse.newBuilder(), new CounterMessages(view)::traffic)
                        .build());
    }

    @Override
    public void listUnhealthyLinks(
            ListUnhealthyLinksRequest request, StreamObserver<ListUnhealthyLinksResponse> caller) {
        View view = views.of(ResourceName.parent(request.getParent()));
        List<LinkHealth> links = LinkHealth.survey(
                        view.snapshot(), view.subnet().portCounters())
                .stream()
                .filter(link ->
                        link.symptoms().stream().anyMatch(symptom -> Enums.admits(request.getKind(), symptom.kind())))
                .toList();
        long order = links.stream().map(LinkHealth::link).toList().hashCode();
        Page<LinkHealth> page = Page.of(request, order, links);
        reply(
                caller,
                page.into(ListUnhealthyLinksResponse.newBuilder(), new CounterMessages(view)::health)
                        .build());
    }
}
