package dev.heddle.web.rpc;

import static dev.heddle.web.rpc.Replies.reply;

import dev.heddle.api.v1.GetSubnetHealthRequest;
import dev.heddle.api.v1.GetSubnetRequest;
import dev.heddle.api.v1.ListManagersRequest;
import dev.heddle.api.v1.ListManagersResponse;
import dev.heddle.api.v1.ListSubnetsRequest;
import dev.heddle.api.v1.ListSubnetsResponse;
import dev.heddle.api.v1.Manager;
import dev.heddle.api.v1.PortRef;
import dev.heddle.api.v1.Problem;
import dev.heddle.api.v1.Subnet;
import dev.heddle.api.v1.SubnetHealth;
import dev.heddle.api.v1.SubnetServiceGrpc.SubnetServiceImplBase;
import dev.heddle.api.v1.Verdict;
import dev.heddle.ib.Guid;
import dev.heddle.ib.NodeType;
import dev.heddle.ib.mad.PortState;
import dev.heddle.manager.health.FabricHealth;
import dev.heddle.manager.snapshot.Assessment;
import dev.heddle.manager.snapshot.Snapshot;
import dev.heddle.manager.subnet.Subnets;
import dev.heddle.model.topology.PortId;
import io.grpc.stub.StreamObserver;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/** Subnets as a whole, and their managers. */
@Component
final class SubnetRpc extends SubnetServiceImplBase {
    private static final int PROBLEMS_SHOWN = 100;

    private final Subnets subnets;
    private final Views views;

    SubnetRpc(Views views) {
        this.subnets = views.subnets();
        this.views = views;
    }

    @Override
    public void listSubnets(ListSubnetsRequest request, StreamObserver<ListSubnetsResponse> caller) {
        long revision = Page.PROCESS + subnets.revision();
        List<View> all = subnets.all().stream()
                .flatMap(subnet -> views.of(subnet.name()).stream())
                .toList();
        reply(
                caller,
                Page.of(request, revision, all)
                        .into(ListSubnetsResponse.newBuilder(), this::message)
                        .build());
    }

    @Override
    public void getSubnet(GetSubnetRequest request, StreamObserver<Subnet> caller) {
        reply(caller, message(views.of(ResourceName.matching("name", request.getName(), "subnets/*"))));
    }

    @Override
    public void getSubnetHealth(GetSubnetHealthRequest request, StreamObserver<SubnetHealth> caller) {
        var subnet = views.subnet(ResourceName.matching("name", request.getName(), "subnets/*/health"));
        FabricHealth health = views.healthWatch(subnet)
                .of(subnet, subnet.snapshot(), subnets.simulator(subnet.name()).isPresent());
        reply(caller, HealthMessages.health(request.getName(), health));
    }

    @Override
    public void listManagers(ListManagersRequest request, StreamObserver<ListManagersResponse> caller) {
        View view = views.of(ResourceName.parent(request.getParent()));
        List<Manager> managers = new ArrayList<>(List.of(local(view)));
        for (var other : view.subnet().managers()) {
            managers.add(Manager.newBuilder()
                    .setPort(view.refs().port(other.port()).toBuilder()
                            .setPortGuid(other.guid().toString())
                            .setLid(other.lid().value()))
                    .setState(Enums.like(other.state(), Manager.State.class))
                    .setPriority(other.priority())
                    .setTrusted(other.trusted())
                    .build());
        }
        reply(
                caller,
                Page.of(request, managers.hashCode(), managers)
                        .into(ListManagersResponse.newBuilder(), manager -> manager)
                        .build());
    }

    private Subnet message(View view) {
        Snapshot snapshot = view.snapshot();
        Assessment assessment = snapshot.assessment();
        Refs refs = view.refs();
        Subnet.Builder subnet = Subnet.newBuilder()
                .setName(view.name())
                .setState(Enums.like(view.subnet().state(), Manager.State.class))
                .setUp(assessment.up())
                .setSimulated(subnets.simulator(view.subnet().name()).isPresent())
                .setSubnetPrefix(new Guid(snapshot.subnetPrefix()).toString())
                .setCounts(counts(view))
                .setEngine(snapshot.plan().map(plan -> plan.routes().engine()).orElse(""))
                .addAllProblems(com.google.common.collect.Streams.concat(
                                policyProblems(view),
                                KeyRpc.problems(view),
                                assessment.problems().stream().map(refs::problem),
                                new RoutingMessages(view).problems(),
                                view.subnet().tenancyProblems().stream().map(refs::problem),
                                new MissingMessages(refs)
                                        .problems(view.subnet().history().missing()))
                        .limit(PROBLEMS_SHOWN)
                        .toList())
                .addAllHeldLinks(
                        assessment.heldLinks().stream().sorted().map(refs::link).toList())
                .addAllLinkHolds(view.subnet().links().holds().stream()
                        .limit(assessment.heldLinks().size() + (long) PROBLEMS_SHOWN)
                        .map(hold -> CounterMessages.hold(hold, refs))
                        .toList())
                .addAllKeptSettings(assessment.kept().stream().map(refs::kept).toList())
                .addAllPortStandings(view.subnet().links().standings().stream()
                        .map(refs::standing)
                        .toList())
                .setRevision(snapshot.revision());
        PortId local = snapshot.fabric().local();
        if (local != null) {
            subnet.setLocalPort(refs.port(local)).setUpdateTime(Replies.timestamp(snapshot.time()));
        }
        if (assessment.verdict() != null) {
            subnet.setVerdict(Enums.like(assessment.verdict().outcome(), Verdict.Outcome.class));
        }
        return subnet.build();
    }

    /** These problems show at the manager's own port, since clients expect every problem to have one. */
    private static Stream<Problem> policyProblems(View view) {
        PortId local = view.snapshot().fabric().local();
        PortRef port =
                local == null ? PortRef.getDefaultInstance() : view.refs().port(local);
        return view.subnet().policyStatus().problems().stream()
                .map(problem -> Problem.newBuilder()
                        .setKind(problem.kind().name())
                        .setPort(port)
                        .setDetail(problem.detail())
                        .build());
    }

    private static Manager local(View view) {
        Manager.Builder manager = Manager.newBuilder()
                .setState(Enums.like(view.subnet().state(), Manager.State.class))
                .setPriority(view.subnet().settings().candidacy().priority())
                .setLocal(true)
                .setTrusted(true);
        PortId port = view.snapshot().fabric().local();
        return (port == null ? manager : manager.setPort(view.refs().port(port))).build();
    }

    private static Subnet.Counts counts(View view) {
        return Subnet.Counts.newBuilder()
                .setSwitches(view.topology().count(NodeType.SWITCH))
                .setAdapters(view.topology().count(NodeType.ADAPTER))
                .setRouters(view.topology().count(NodeType.ROUTER))
                .setLinks(view.links().size())
                .setActiveLinks(view.linksByState().getOrDefault(PortState.ACTIVE, 0))
                .setMulticastGroups(view.subnet().membership().groups().all().size())
                .build();
    }
}
