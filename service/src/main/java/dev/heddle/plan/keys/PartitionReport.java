package dev.heddle.plan.keys;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multiset;
import dev.heddle.ib.NodeType;
import dev.heddle.ib.PKey;
import dev.heddle.model.fabric.Fabric;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.Topology;
import dev.heddle.plan.keys.Grants.Grant;
import dev.heddle.plan.keys.MemberStatus.State;
import dev.heddle.plan.keys.PKeyPlan.Difference;
import dev.heddle.policy.partition.Member;
import dev.heddle.policy.partition.Partition;
import dev.heddle.policy.partition.PartitionPolicy;
import dev.heddle.policy.partition.PortSelector;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How far a policy is in effect on a fabric, going by the tables that ports have acknowledged. */
public final class PartitionReport {
    private record MemberId(PKey partition, PortSelector ports) {}

    /** One port's place in a partition: the member that decides it, and how far that is in effect on this port. */
    public record Placement(PKey partition, Member member, MemberStatus status) {}

    private final Topology topology;
    private final @Nullable PortId manager;
    private final Function<PortId, Optional<PortKeys>> present;
    private final PartitionPolicy policy;
    private final Grants grants;
    private final PKeyPlan plan;
    private final Map<MemberId, MemberStatus> statuses = new HashMap<>();
    private final Map<PortId, Difference> differences = new HashMap<>();
    private final Multiset<PKey> appliedMembers = HashMultiset.create();
    private final ListMultimap<PKey, PortId> pendingRemovals = ArrayListMultimap.create();

    public PartitionReport(
            Topology topology,
            @Nullable PortId manager,
            PartitionPolicy policy,
            Set<PKey> inherited,
            Function<PortId, Optional<PortKeys>> present) {
        this.topology = topology;
        this.manager = manager;
        this.present = present;
        this.policy = policy;
        plan = PKeyPlanner.plan(topology, manager, policy, inherited, Set.of(), present);
        plan.kept().forEach(difference -> differences.put(difference.port(), difference));
        grants = new Grants(policy, topology);
        for (EndPort port : topology.endPorts()) {
            List<Grant> granted = grants.of(port, port.id().equals(manager));
            noteRemovals(port, granted);
            for (Placement place : placements(port, granted)) {
                statuses.merge(new MemberId(place.partition, place.member.ports()), place.status, MemberStatus::plus);
            }
        }
        statuses.forEach((member, status) -> {
            if (status.state() == State.APPLIED
                    && policy.find(member.partition())
                            .flatMap(partition -> partition.members().find(member.ports()))
                            .isPresent()) {
                appliedMembers.add(member.partition());
            }
        });
    }

    private List<Placement> placements(EndPort port, List<Grant> granted) {
        PortId peer = port.port().peer();
        boolean facesSwitch = peer != null
                && topology.node(peer.node()).filter(Node::isSwitch).isPresent();
        boolean enforced = plan.enforcing().contains(peer)
                && PortKeys.facing(port, topology, present)
                        .filter(PortKeys::canEnforce)
                        .isPresent();
        int unenforced = facesSwitch && !enforced ? 1 : 0;
        List<PKey> held = present.apply(port.id()).map(PortKeys::table).orElse(List.of());
        boolean switchIsReady = peer == null || isReady(peer, present.apply(peer));
        return granted.stream()
                .map(grant -> {
                    State state = state(port.id(), grant, held, switchIsReady);
                    int applied = state == State.APPLIED || state == State.INDEX0_TAKEN ? 1 : 0;
                    return new Placement(
                            grant.partition(), grant.member(), new MemberStatus(state, 1, applied, unenforced));
                })
                .toList();
    }

    /** The partitions that a port is in. One that is not in the fabric counts as being of this type. */
    public List<Placement> placementsOf(PortSelector.Port port, NodeType typeIfAbsent) {
        return topology.endPort(port.guid())
                .map(end -> placements(end, grants.of(end, end.id().equals(manager))))
                .orElseGet(() -> grants.ofAbsent(policy, port, typeIfAbsent).stream()
                        .map(grant -> new Placement(grant.partition(), grant.member(), MemberStatus.ABSENT))
                        .toList());
    }

    /** Adds the keys that links to left-out nodes still pass. It is called before the report is shared. */
    void noteLeftOut(Fabric fabric, Topology topology) {
        for (LeftOutPort port : LeftOutPort.in(fabric, topology)) {
            port.pendingRemovals(fabric, policy, topology).forEach(key -> pendingRemovals.put(key, port.id()));
        }
    }

    /** A host can write its own table, so a key is not gone while its switch port passes it. */
    private void noteRemovals(EndPort port, List<Grant> granted) {
        Optional<PortKeys> facing = PortKeys.facing(port, topology, present);
        Stream.concat(present.apply(port.id()).stream(), facing.filter(PortKeys::enforcing).stream())
                .flatMap(keys -> keys.table().stream())
                .filter(key -> key.isValid() && policy.claimed().contains(key.limited()))
                .filter(key -> granted.stream().noneMatch(grant -> covers(grant, key)))
                .map(PKey::limited)
                .distinct()
                .forEach(partition -> pendingRemovals.put(partition, port.id()));
    }

    /** A member that has yet to become limited is pending itself. A port that has left the default partition is no member. */
    private boolean covers(Grant grant, PKey key) {
        return grant.partition().equals(key.limited())
                && (!key.isFull()
                        || grant.keys().contains(key)
                        || policy.find(key)
                                .flatMap(partition ->
                                        partition.members().find(grant.member().ports()))
                                .isPresent());
    }

    private boolean isReady(PortId switchPort, Optional<PortKeys> keys) {
        return !plan.enforcing().contains(switchPort)
                || keys.map(found -> Slots.normalized(found.table()))
                        .equals(Optional.ofNullable(plan.tables().get(switchPort)));
    }

    private State state(PortId port, Grant grant, List<PKey> held, boolean switchIsReady) {
        List<PKey> planned = plan.tables().get(port);
        if (planned == null) {
            return State.PENDING;
        }
        if (!planned.containsAll(grant.keys())) {
            Difference difference = differences.get(port);
            return difference != null && difference.wanted().containsAll(grant.keys()) ? State.KEPT : State.TABLE_FULL;
        }
        if (!switchIsReady || !Slots.normalized(held).equals(planned)) {
            return State.PENDING;
        }
        return grant.member().index0() && !grant.keys().contains(planned.get(0)) ? State.INDEX0_TAKEN : State.APPLIED;
    }

    public PartitionPolicy policy() {
        return policy;
    }

    public PKeyPlan plan() {
        return plan;
    }

    public MemberStatus status(Partition partition, Member member) {
        return statuses.getOrDefault(new MemberId(partition.key(), member.ports()), MemberStatus.ABSENT);
    }

    public int unappliedMembers(Partition partition) {
        return partition.members().size() - appliedMembers.count(partition.key());
    }

    /** The ports that still hold a key of this partition, or whose switch port does, though the policy gives them none. */
    public List<PortId> pendingRemovals(PKey partition) {
        return Collections.unmodifiableList(pendingRemovals.get(partition.limited()));
    }

    /** Over all partitions, deleted ones too. */
    public int pendingRemovalCount() {
        return pendingRemovals.size();
    }
}
