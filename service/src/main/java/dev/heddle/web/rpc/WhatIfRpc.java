package dev.heddle.web.rpc;

import static dev.heddle.web.rpc.Replies.reply;

import com.google.common.primitives.Ints;
import dev.heddle.analysis.LinkUsers;
import dev.heddle.analysis.WeakPoint;
import dev.heddle.analysis.WeakPoints;
import dev.heddle.api.v1.Forecast;
import dev.heddle.api.v1.LinkUser;
import dev.heddle.api.v1.ListLinkUsersRequest;
import dev.heddle.api.v1.ListLinkUsersResponse;
import dev.heddle.api.v1.ListWeakPointsRequest;
import dev.heddle.api.v1.ListWeakPointsResponse;
import dev.heddle.api.v1.WhatIfRequest;
import dev.heddle.api.v1.WhatIfServiceGrpc.WhatIfServiceImplBase;
import dev.heddle.ib.Guid;
import dev.heddle.manager.snapshot.JobReport;
import dev.heddle.manager.whatif.Scenario;
import dev.heddle.model.topology.Link;
import dev.heddle.plan.RoutingPolicy;
import dev.heddle.policy.job.Job;
import io.grpc.stub.StreamObserver;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.springframework.stereotype.Component;

/** Forecasts, single points of failure, and who depends on a link. */
@Component
final class WhatIfRpc extends WhatIfServiceImplBase {
    private final Views views;
    private final Streams streams;
    private final Forecasts forecasts;

    WhatIfRpc(Views views, Streams streams, Forecasts forecasts) {
        this.views = views;
        this.streams = streams;
        this.forecasts = forecasts;
    }

    @Override
    public void whatIf(WhatIfRequest request, StreamObserver<Forecast> caller) {
        View view = views.of(ResourceName.matching("name", request.getName(), "subnets/*"));
        view.requireDiscovered();
        Scenario scenario = scenario(request, view);
        streams.open(caller, outlet -> outlet.send(forecasts.run(() -> forecast(scenario, view))));
    }

    private static Scenario scenario(WhatIfRequest request, View view) {
        Names names = view.names();
        Set<Link> links = Set.copyOf(names.links("remove_links", request.getRemoveLinksList()));
        Set<Guid> switches = Set.copyOf(names.switches("remove_switches", request.getRemoveSwitchesList()));
        RoutingPolicy policy = Fields.policy(
                view.subnet().settings().sweeps().routing(),
                "",
                request.getEnginesList(),
                request.hasMaxVls() ? request.getMaxVls() : null);
        if (request.getEnginesCount() > 0 || request.hasMaxVls()) {
            return new Scenario(links, switches, policy);
        }
        RoutingPolicy inForce = view.snapshot()
                .subnetPlan()
                .map(plan -> plan.policy().routes().policy())
                .orElse(policy);
        return new Scenario(links, switches, request.getReroute() ? inForce : null);
    }

    private static Forecast forecast(Scenario scenario, View view) {
        List<Job> jobs = view.subnet().jobs().running();
        var forecast = dev.heddle.manager.whatif.Forecast.of(
                scenario,
                view.snapshot(),
                view.subnet().settings().sweeps(),
                view.subnet().drains(),
                view.subnet().qosRules().lastRead().rules(),
                jobs);
        RoutingMessages messages = new RoutingMessages(view);
        return Forecast.newBuilder()
                .setCutOff(view.refs().cutOff(forecast.cutOff()))
                .setBefore(messages.installed())
                .setAfter(messages.supposed(forecast.plan(), forecast.verdict(), forecast.load()))
                .setChangedLftEntryCount(Ints.saturatedCast(forecast.rewrites().entries()))
                .setChangedAdapterLftEntryCount(
                        Ints.saturatedCast(forecast.rewrites().adapterEntries()))
                .setChangedSwitchCount(forecast.rewrites().switches())
                .setJobGains(new JobMessages(view)
                        .gains(view.snapshot().jobReport(jobs), JobReport.under(forecast.plan(), jobs)))
                .build();
    }

    @Override
    public void listWeakPoints(ListWeakPointsRequest request, StreamObserver<ListWeakPointsResponse> caller) {
        View view = views.of(ResourceName.parent(request.getParent()));
        List<WeakPoint> points = WeakPoints.of(view.snapshot().graph()).stream()
                .filter(point -> !request.getIndirectOnly() || point.hosts() > point.attachedHosts())
                .toList();
        reply(
                caller,
                Page.ofContent(request, view, points, point -> message(point, view.refs()))
                        .into(ListWeakPointsResponse.newBuilder(), point -> message(point, view.refs()))
                        .build());
    }

    private static dev.heddle.api.v1.WeakPoint message(WeakPoint point, Refs refs) {
        var message = dev.heddle.api.v1.WeakPoint.newBuilder()
                .setHostCount(point.hosts())
                .setAttachedHostCount(point.attachedHosts());
        return point.isSwitch()
                ? message.setSwitch(refs.node(point.place().node())).build()
                : message.setLink(refs.link(new Link(
                                point.place(),
                                Objects.requireNonNull(refs.topology().peerOf(point.place())))))
                        .build();
    }

    @Override
    public void listLinkUsers(ListLinkUsersRequest request, StreamObserver<ListLinkUsersResponse> caller) {
        ResourceName parent = ResourceName.of("parent", request.getParent(), "links");
        View view = views.of(parent);
        Refs refs = view.refs();
        Link link = view.names().linkById("parent", parent.id());
        // Even a short page has to search the routes to every adapter.
        Ticket.current().startLargeWork(0);
        List<LinkUsers.Pair> users = LinkUsers.of(view.snapshot().installedTables(), link);
        reply(
                caller,
                Page.ofContent(request, view, users, pair -> message(pair, refs))
                        .into(ListLinkUsersResponse.newBuilder(), pair -> message(pair, refs))
                        .build());
    }

    private static LinkUser message(LinkUsers.Pair pair, Refs refs) {
        return LinkUser.newBuilder()
                .setSource(refs.port(pair.source().id()))
                .setDestination(refs.port(pair.destination().id()))
                .setEntry(refs.port(pair.entry()))
                .build();
    }
}
