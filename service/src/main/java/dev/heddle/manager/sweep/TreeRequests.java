package dev.heddle.manager.sweep;

import dev.heddle.ib.Guid;
import dev.heddle.plan.multicast.TreeRequest;
import dev.heddle.policy.groups.Group;
import dev.heddle.policy.groups.GroupMember;
import dev.heddle.policy.groups.Groups;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/** Puts groups in the multicast planner's terms. An unchanged group keeps its request, which costs the planner nothing. */
final class TreeRequests {
    private IdentityHashMap<Group, TreeRequest> known = new IdentityHashMap<>();

    List<TreeRequest> of(Groups groups) {
        IdentityHashMap<Group, TreeRequest> current = new IdentityHashMap<>();
        List<TreeRequest> requests = new ArrayList<>();
        for (Group group : groups.all()) {
            TreeRequest request = known.get(group);
            request = request == null ? describe(group) : request;
            current.put(group, request);
            requests.add(request);
        }
        known = current;
        return requests;
    }

    private static TreeRequest describe(Group group) {
        Set<Guid> receivers = new HashSet<>();
        Set<Guid> sendOnly = new HashSet<>();
        for (GroupMember member : group.members()) {
            (member.state().receives() ? receivers : sendOnly).add(member.port());
        }
        return new TreeRequest(group.mlid(), group.parameters().sl(), receivers, sendOnly);
    }
}
