package dev.heddle.web.rpc;

import static dev.heddle.web.rpc.Replies.reply;

import com.google.common.primitives.Ints;
import dev.heddle.analysis.ChannelLoads;
import dev.heddle.api.v1.GetRoutingRequest;
import dev.heddle.api.v1.LinkLoad;
import dev.heddle.api.v1.ListLinkLoadsRequest;
import dev.heddle.api.v1.ListLinkLoadsResponse;
import dev.heddle.api.v1.Path;
import dev.heddle.api.v1.Routing;
import dev.heddle.api.v1.RoutingServiceGrpc.RoutingServiceImplBase;
import dev.heddle.api.v1.TracePathRequest;
import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.policy.qos.PathDemand;
import dev.heddle.policy.services.ServiceId;
import io.grpc.stub.StreamObserver;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.IntToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/** The routing report, path traces and the loads of links. */
@Component
final class RoutingRpc extends RoutingServiceImplBase {
    private final Views views;

    RoutingRpc(Views views) {
        this.views = views;
    }

    @Override
    public void getRouting(GetRoutingRequest request, StreamObserver<Routing> caller) {
        View view = views.of(ResourceName.matching("name", request.getName(), "subnets/*/routing"));
        reply(caller, new RoutingMessages(view).installed());
    }

    @Override
    public void tracePath(TracePathRequest request, StreamObserver<Path> caller) {
        View view = views.of(ResourceName.parent(request.getParent()));
        EndPort source = view.names().endPort("from", request.getFrom());
        EndPort destination = view.names().endPort("to", request.getTo());
        Lid lid = view.names().lidOf(destination, request.getTo());
        reply(caller, new PathMessages(view).path(source, destination, lid, demand(view, request)));
    }

    private static PathDemand demand(View view, TracePathRequest request) {
        return new PathDemand(
                request.getServiceId().isEmpty()
                        ? null
                        : Errors.checking("service_id", () -> ServiceId.parse(request.getServiceId())),
                request.hasQosClass()
                        ? OptionalInt.of(
                                Errors.inRange("qos_class", request.getQosClass(), 0, PathDemand.MAX_QOS_CLASS))
                        : OptionalInt.empty(),
                request.getPkey().isEmpty() ? null : PartitionNames.key(view.subnet(), "pkey", request.getPkey()));
    }

    @Override
    public void listLinkLoads(ListLinkLoadsRequest request, StreamObserver<ListLinkLoadsResponse> caller) {
        View view = views.of(ResourceName.parent(request.getParent()));
        SwitchGraph graph = view.snapshot().graph();
        ChannelLoads loads = view.snapshot().load().channels();
        Set<Guid> switches = switchesOf(view.names().nodes("nodes", request.getNodesList()));
        List<Link> links = view.links().stream()
                .filter(link -> channel(graph, link.a()) != SwitchGraph.NONE)
                .filter(link -> request.getNodesCount() == 0
                        || switches.contains(link.a().node())
                        || switches.contains(link.b().node()))
                .sorted(OrderBy.of(
                        request.getOrderBy(),
                        Map.of(
                                "path_count", byBusierDirection(graph, loads::paths),
                                "rate_load", byBusierDirection(graph, loads::load))))
                .toList();
        Page<Link> page = Page.ofContent(request, view, links, link -> load(view, link));
        reply(
                caller,
                page.into(ListLinkLoadsResponse.newBuilder(), link -> load(view, link))
                        .build());
    }

    /** An adapter has no link between switches, so it stands for the switches that it hangs on. */
    private static Set<Guid> switchesOf(List<Node> nodes) {
        return nodes.stream()
                .flatMap(node -> node.isSwitch()
                        ? Stream.of(node.guid())
                        : node.ports().stream()
                                .flatMap(port -> Stream.ofNullable(port.peer()))
                                .map(PortId::node))
                .collect(Collectors.toSet());
    }

    private static Comparator<Link> byBusierDirection(SwitchGraph graph, IntToLongFunction figure) {
        return Comparator.comparingLong(link ->
                Math.max(figure.applyAsLong(channel(graph, link.a())), figure.applyAsLong(channel(graph, link.b()))));
    }

    private static LinkLoad load(View view, Link link) {
        SwitchGraph graph = view.snapshot().graph();
        ChannelLoads loads = view.snapshot().load().channels();
        int forth = channel(graph, link.a());
        int back = channel(graph, link.b());
        return LinkLoad.newBuilder()
                .setLink(view.nameOf(link))
                .setA(view.refs().port(link.a()))
                .setB(view.refs().port(link.b()))
                .setAToBPathCount(Ints.saturatedCast(loads.paths(forth)))
                .setBToAPathCount(Ints.saturatedCast(loads.paths(back)))
                .setAToBRateLoad(Ints.saturatedCast(loads.load(forth)))
                .setBToARateLoad(Ints.saturatedCast(loads.load(back)))
                .build();
    }

    private static int channel(SwitchGraph graph, PortId from) {
        int sw = graph.indexOf(from.node());
        return sw == SwitchGraph.NONE ? SwitchGraph.NONE : graph.channel(sw, from.number());
    }
}
