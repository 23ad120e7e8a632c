package dev.heddle.web.rpc;

import static dev.heddle.web.rpc.Replies.reply;

import com.google.protobuf.Empty;
import dev.heddle.api.v1.CreateMulticastGroupRequest;
import dev.heddle.api.v1.DeleteMulticastGroupRequest;
import dev.heddle.api.v1.GetMulticastGroupRequest;
import dev.heddle.api.v1.GetMulticastTreeRequest;
import dev.heddle.api.v1.JoinMulticastGroupRequest;
import dev.heddle.api.v1.LeaveMulticastGroupRequest;
import dev.heddle.api.v1.ListMulticastGroupsRequest;
import dev.heddle.api.v1.ListMulticastGroupsResponse;
import dev.heddle.api.v1.ListMulticastMembersRequest;
import dev.heddle.api.v1.ListMulticastMembersResponse;
import dev.heddle.api.v1.MulticastGroup;
import dev.heddle.api.v1.MulticastServiceGrpc.MulticastServiceImplBase;
import dev.heddle.api.v1.MulticastTree;
import dev.heddle.ib.Gid;
import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.model.fabric.FabricNode;
import dev.heddle.model.topology.EndPort;
import dev.heddle.plan.multicast.GroupTree;
import dev.heddle.policy.audit.ChangeOptions;
import dev.heddle.policy.groups.Applicant;
import dev.heddle.policy.groups.Group;
import dev.heddle.policy.groups.GroupMember;
import dev.heddle.policy.groups.GroupParameters;
import dev.heddle.policy.groups.Groups;
import dev.heddle.policy.groups.IpGroups;
import dev.heddle.policy.groups.JoinState;
import io.grpc.stub.StreamObserver;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.springframework.stereotype.Component;

/** Multicast groups. Their members have an owner of their own, and the trees follow in the next snapshot. */
@Component
final class MulticastRpc extends MulticastServiceImplBase {
    private static final String GROUPS = "multicastGroups";

    private final Views views;

    MulticastRpc(Views views) {
        this.views = views;
    }

    @Override
    public void listMulticastGroups(
            ListMulticastGroupsRequest request, StreamObserver<ListMulticastGroupsResponse> caller) {
        View view = views.of(ResourceName.parent(request.getParent()));
        List<EndPort> ports =
                request.getMember().isEmpty() ? List.of() : view.names().endPorts("member", request.getMember());
        List<Group> groups = groups(view).all().stream()
                .filter(group -> ports.isEmpty()
                        || ports.stream()
                                .anyMatch(port -> group.member(port.guid()).isPresent()))
                .toList();
        reply(
                caller,
                Page.ofKeys(request, groups, Group::mgid)
                        .into(ListMulticastGroupsResponse.newBuilder(), new MulticastMessages(view)::group)
                        .build());
    }

    @Override
    public void getMulticastGroup(GetMulticastGroupRequest request, StreamObserver<MulticastGroup> caller) {
        ResourceName name = ResourceName.of("name", request.getName(), GROUPS);
        View view = views.of(name);
        reply(caller, new MulticastMessages(view).group(find(groups(view), name)));
    }

    @Override
    public void createMulticastGroup(CreateMulticastGroupRequest request, StreamObserver<MulticastGroup> caller) {
        View view = views.of(ResourceName.parent(request.getParent()));
        Gid mgid = MulticastMessages.mgidOf(request.getMulticastGroup());
        GroupParameters parameters = new MulticastMessages(view).parametersOf(request.getMulticastGroup());
        Caller.requireScope("multicast_group.pkey", parameters.pKey());
        IpGroups.keyOf(mgid).ifPresent(key -> Caller.requireScope("multicast_group.mgid", key));
        ChangeOptions options = Edits.begin(view.subnet(), request.getValidateOnly(), "");
        Group group = Errors.checking(
                "multicast_group.mgid", () -> view.subnet().membership().create(mgid, parameters, List.of(), options));
        reply(caller, new MulticastMessages(view).group(group));
    }

    @Override
    public void deleteMulticastGroup(DeleteMulticastGroupRequest request, StreamObserver<Empty> caller) {
        ResourceName name = ResourceName.of("name", request.getName(), GROUPS);
        View view = views.of(name);
        ChangeOptions options = Edits.begin(view.subnet(), request.getValidateOnly(), request.getEtag());
        Gid mgid = changeable(view, name).mgid();
        Errors.checking("name", () -> view.subnet().membership().delete(mgid, options));
        reply(caller, Empty.getDefaultInstance());
    }

    @Override
    public void joinMulticastGroup(JoinMulticastGroupRequest request, StreamObserver<MulticastGroup> caller) {
        ResourceName name = ResourceName.of("name", request.getName(), GROUPS);
        View view = views.of(name);
        ChangeOptions options = Edits.begin(view.subnet(), request.getValidateOnly(), request.getEtag());
        Gid mgid = changeable(view, name).mgid();
        List<EndPort> ports = view.names().each("ports", request.getPortsList(), view.names()::endPorts);
        List<Applicant> applicants =
                ports.stream().map(port -> applicant(view, port)).toList();
        JoinState state = MulticastMessages.joinState(request.getJoinState(), JoinState.FULL);
        Group group = Errors.checking("ports", () -> view.subnet().membership().join(mgid, applicants, state, options));
        reply(caller, new MulticastMessages(view).group(group));
    }

    @Override
    public void leaveMulticastGroup(LeaveMulticastGroupRequest request, StreamObserver<MulticastGroup> caller) {
        ResourceName name = ResourceName.of("name", request.getName(), GROUPS);
        View view = views.of(name);
        ChangeOptions options = Edits.begin(view.subnet(), request.getValidateOnly(), request.getEtag());
        Group before = changeable(view, name);
        List<Guid> ports =
                view.names().each("ports", request.getPortsList(), (field, text) -> leaving(view, before, field, text));
        Group group = Errors.checking("ports", () -> view.subnet().membership().leave(before.mgid(), ports, options));
        reply(caller, new MulticastMessages(view).group(group));
    }

    @Override
    public void listMulticastMembers(
            ListMulticastMembersRequest request, StreamObserver<ListMulticastMembersResponse> caller) {
        ResourceName parent = ResourceName.of("parent", request.getParent(), GROUPS);
        View view = views.of(parent);
        List<GroupMember> members = List.copyOf(find(groups(view), parent).members());
        reply(
                caller,
                Page.ofKeys(request, members, GroupMember::port)
                        .into(ListMulticastMembersResponse.newBuilder(), new MulticastMessages(view)::member)
                        .build());
    }

    @Override
    public void getMulticastTree(GetMulticastTreeRequest request, StreamObserver<MulticastTree> caller) {
        ResourceName name = ResourceName.matching("name", request.getName(), "subnets/*/multicastGroups/*/tree");
        View view = views.of(name);
        Groups groups = groups(view);
        Group group = find(groups, name);
        MulticastMessages messages = new MulticastMessages(view);
        Optional<GroupTree> planned =
                view.snapshot().plan().flatMap(plan -> plan.multicast().tree(group.mlid()));
        Set<Guid> members = sharing(groups, group.mlid()).stream()
                .flatMap(sharer -> sharer.members().stream())
                .map(GroupMember::port)
                .collect(Collectors.toSet());
        reply(
                caller,
                planned.map(messages::tree)
                        .orElseGet(MulticastTree::newBuilder)
                        .setName(messages.name(group) + "/tree")
                        .setMlid(group.mlid().toString())
                        .setCurrent(members.equals(
                                planned.map(MulticastRpc::plannedFor).orElse(Set.of())))
                        .build());
    }

    private static Set<Guid> plannedFor(GroupTree tree) {
        Set<Guid> ports = new HashSet<>(tree.unserved());
        ports.addAll(tree.forwarding().receivers());
        ports.addAll(tree.forwarding().sendOnly());
        return ports;
    }

    private static Groups groups(View view) {
        return view.subnet().membership().settledGroups();
    }

    private static Group changeable(View view, ResourceName name) {
        Group group = find(groups(view), name);
        Caller.requireScope(name.field(), group.parameters().pKey());
        return group;
    }

    private static Group find(Groups groups, ResourceName name) {
        List<Group> found = name.id().contains(":")
                ? groups.find(Errors.checking(name.field(), () -> Gid.parse(name.id()))).stream()
                        .toList()
                : sharing(groups, mlid(name));
        if (found.isEmpty()) {
            throw Errors.notFound(name.field(), "there is no multicast group " + name.id());
        }
        if (found.size() > 1) {
            throw Errors.ambiguous(
                    name.field(),
                    found.size() + " groups share this multicast LID; name one by its MGID, such as "
                            + found.get(0).mgid(),
                    found.stream().map(group -> group.mgid().toString()).toList());
        }
        return found.get(0);
    }

    private static Lid mlid(ResourceName name) {
        if (!name.id().matches("(0[xX])?\\p{XDigit}{4}")) {
            throw Errors.invalid(
                    name.field(),
                    "'" + name.id() + "' is neither an MGID such as ff12::1 nor a multicast LID such as 0xc000");
        }
        return new Lid(Integer.parseInt(name.id().substring(name.id().length() - 4), 16));
    }

    private static List<Group> sharing(Groups groups, Lid mlid) {
        return groups.all().stream().filter(group -> group.mlid().equals(mlid)).toList();
    }

    /** Of a host's ports, those that were added through the API. If there is none, all are named, to be refused. */
    private static List<Guid> leaving(View view, Group group, String field, String text) {
        List<Guid> named = Names.asGuid(text)
                .filter(guid -> group.member(guid).isPresent())
                .map(List::of)
                .orElseGet(() -> view.names().endPorts(field, text).stream()
                        .map(EndPort::guid)
                        .toList());
        List<Guid> added = named.stream()
                .filter(port -> group.member(port)
                        .filter(member -> !member.byOperator().isNone())
                        .isPresent())
                .toList();
        return added.isEmpty() ? named : added;
    }

    private static Applicant applicant(View view, EndPort port) {
        FabricNode node = view.device(port.node());
        return Applicant.of(node, node.port(port.port().number()).orElseThrow());
    }
}
