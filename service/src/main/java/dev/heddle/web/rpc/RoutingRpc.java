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
import dev.heddle.ib.Lid;
import dev.heddle.ib.PKey;
import dev.heddle.manager.snapshot.Reach;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.SwitchGraph;
import io.grpc.stub.StreamObserver;
import java.util.List;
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
        PKey partition = Reach.sharedKeys(view.snapshot(), source.guid(), destination.guid()).stream()
                .findFirst()
                .orElse(PKey.NONE);
        reply(caller, new RoutingMessages(view).path(source, destination, lid, partition));
    }

    @Override
    public void listLinkLoads(ListLinkLoadsRequest request, StreamObserver<ListLinkLoadsResponse> caller) {
        View view = views.of(ResourceName.parent(request.getParent()));
        SwitchGraph graph = view.snapshot().graph();
        List<Link> links = view.links().stream()
                .filter(link -> channel(graph, link.a()) != SwitchGraph.NONE)
                .toList();
        Page<Link> page = Page.ofContent(request, view, links, link -> load(view, link));
        reply(
                caller,
                page.into(ListLinkLoadsResponse.newBuilder(), link -> load(view, link))
                        .build());
    }

    private static LinkLoad load(View view, Link link) {
        SwitchGraph graph = view.snapshot().graph();
        ChannelLoads loads = view.snapshot().load().channels();
        int forth = channel(graph, link.a());
        int back = channel(graph, link.b());
        return LinkLoad.newBuilder()
                .setLink(view.nameOf(link))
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
