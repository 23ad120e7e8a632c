package dev.heddle.web.rpc;

import static dev.heddle.web.rpc.Replies.reply;

import dev.heddle.api.v1.GetLinkRequest;
import dev.heddle.api.v1.GetNodeRequest;
import dev.heddle.api.v1.GetPortRequest;
import dev.heddle.api.v1.GetSwitchRequest;
import dev.heddle.api.v1.InventoryServiceGrpc.InventoryServiceImplBase;
import dev.heddle.api.v1.ListLinksRequest;
import dev.heddle.api.v1.ListLinksResponse;
import dev.heddle.api.v1.ListNodesRequest;
import dev.heddle.api.v1.ListNodesResponse;
import dev.heddle.api.v1.ListPortsRequest;
import dev.heddle.api.v1.ListPortsResponse;
import dev.heddle.api.v1.ListSwitchesRequest;
import dev.heddle.api.v1.ListSwitchesResponse;
import dev.heddle.api.v1.LookupNodeRequest;
import dev.heddle.api.v1.Port;
import dev.heddle.api.v1.Switch;
import dev.heddle.ib.Guid;
import dev.heddle.model.fabric.FabricNode;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.PortId;
import io.grpc.stub.StreamObserver;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/** Nodes, switches, ports and links. */
@Component
final class InventoryRpc extends InventoryServiceImplBase {
    private final Views views;

    InventoryRpc(Views views) {
        this.views = views;
    }

    @Override
    public void listNodes(ListNodesRequest request, StreamObserver<ListNodesResponse> caller) {
        View view = views.of(ResourceName.parent(request.getParent()));
        Predicate<Guid> named = view.names().nodeFilter("nodes", request.getNodesList());
        List<Node> nodes = NodeSearch.among(
                view.topology().nodes().stream()
                        .filter(node -> named.test(node.guid()) && Enums.admits(request.getType(), node.type())),
                view,
                request.getQ());
        InventoryMessages messages = new InventoryMessages(view);
        Page<Node> page = Page.ofContent(request, view, nodes, messages::node);
        reply(caller, page.into(ListNodesResponse.newBuilder(), messages::node).build());
    }

    @Override
    public void getNode(GetNodeRequest request, StreamObserver<dev.heddle.api.v1.Node> caller) {
        ResourceName name = ResourceName.of("name", request.getName(), "nodes");
        View view = views.of(name);
        reply(caller, new InventoryMessages(view).node(view.names().nodeById("name", name.id())));
    }

    @Override
    public void lookupNode(LookupNodeRequest request, StreamObserver<dev.heddle.api.v1.Node> caller) {
        View view = views.of(ResourceName.parent(request.getParent()));
        reply(caller, new InventoryMessages(view).node(view.names().node("q", request.getQ())));
    }

    @Override
    public void listSwitches(ListSwitchesRequest request, StreamObserver<ListSwitchesResponse> caller) {
        View view = views.of(ResourceName.parent(request.getParent()));
        Predicate<Guid> named = view.names().nodeFilter("nodes", request.getNodesList());
        Stream<Node> chosen = view.topology().switches().stream().filter(node -> named.test(node.guid()));
        List<FabricNode> switches = NodeSearch.among(chosen, view, request.getQ()).stream()
                .map(view::device)
                .toList();
        InventoryMessages messages = new InventoryMessages(view);
        Page<FabricNode> page = Page.ofContent(request, view, switches, messages::aSwitch);
        reply(
                caller,
                page.into(ListSwitchesResponse.newBuilder(), messages::aSwitch).build());
    }

    @Override
    public void getSwitch(GetSwitchRequest request, StreamObserver<Switch> caller) {
        ResourceName name = ResourceName.of("name", request.getName(), "switches");
        View view = views.of(name);
        reply(caller, new InventoryMessages(view).aSwitch(view.aSwitch(name)));
    }

    @Override
    public void listPorts(ListPortsRequest request, StreamObserver<ListPortsResponse> caller) {
        View view = views.of(ResourceName.parent(request.getParent()));
        InventoryMessages messages = new InventoryMessages(view);
        Predicate<Guid> named = view.names().nodeFilter("node", request.getNode());
        Set<Guid> aliased = view.aliases().ports();
        List<PortId> ports = view.topology().nodes().stream()
                .filter(node -> named.test(node.guid()))
                .filter(node -> Enums.admits(request.getNodeType(), node.type()))
                .map(view::device)
                .flatMap(node -> node.ports().stream()
                        .filter(port -> Enums.admits(request.getState(), port.state()))
                        .filter(port ->
                                !request.getAliasedOnly() || (node.isEndPort(port) && aliased.contains(port.guid())))
                        .map(node::idOf))
                .toList();
        // Aliases change between snapshots, so a list that they choose cannot be remembered with one.
        Page<PortId> page = request.getAliasedOnly()
                ? Page.ofKeys(request, ports, port -> port)
                : Page.ofContent(request, view, ports, messages::port);
        reply(caller, page.into(ListPortsResponse.newBuilder(), messages::port).build());
    }

    @Override
    public void getPort(GetPortRequest request, StreamObserver<Port> caller) {
        ResourceName name = ResourceName.of("name", request.getName(), "ports");
        View view = views.of(name);
        PortId port = view.names().portById("name", name.id());
        if (view.snapshot().fabric().port(port).isEmpty()) {
            throw Errors.notFound("name", "port " + port + " cannot be reached from this subnet");
        }
        reply(caller, new InventoryMessages(view).port(port));
    }

    @Override
    public void listLinks(ListLinksRequest request, StreamObserver<ListLinksResponse> caller) {
        View view = views.of(ResourceName.parent(request.getParent()));
        InventoryMessages messages = new InventoryMessages(view);
        List<Link> links = view.links().stream()
                .filter(view.names().selection("node", request.getNode())::admits)
                .filter(link -> !request.getBetweenSwitchesOnly()
                        || (messages.isOnSwitch(link.a()) && messages.isOnSwitch(link.b())))
                .filter(link -> request.getState() == Port.State.STATE_UNSPECIFIED
                        || Enums.admits(request.getState(), view.state(link)))
                .toList();
        Page<Link> page = Page.ofContent(request, view, links, messages::link);
        reply(caller, page.into(ListLinksResponse.newBuilder(), messages::link).build());
    }

    @Override
    public void getLink(GetLinkRequest request, StreamObserver<dev.heddle.api.v1.Link> caller) {
        ResourceName name = ResourceName.of("name", request.getName(), "links");
        View view = views.of(name);
        reply(caller, new InventoryMessages(view).link(view.names().linkById("name", name.id())));
    }
}
