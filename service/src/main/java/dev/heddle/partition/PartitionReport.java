package dev.heddle.partition;

import dev.heddle.ib.PKey;
import dev.heddle.partition.Grants.Grant;
import dev.heddle.partition.MemberStatus.State;
import dev.heddle.partition.PKeyPlan.Difference;
import dev.heddle.topology.EndPort;
import dev.heddle.topology.Node;
import dev.heddle.topology.PortId;
import dev.heddle.topology.Topology;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** How far a policy is in effect on a fabric, going by the tables that ports have acknowledged. */
public final class PartitionReport {
    private record MemberId(PKey partition, Selector ports) {}

    private final PartitionPolicy policy;
    private final PKeyPlan plan;
    private final Map<MemberId, MemberStatus> statuses = new HashMap<>();
    private final Map<PortId, Difference> differences = new HashMap<>();

    public PartitionReport(
            Topology topology,
            @Nullable PortId manager,
            PartitionPolicy policy,
            Function<PortId, Optional<PortKeys>> present) {
        this.policy = policy;
        plan = PKeyPlanner.plan(topology, manager, policy, present);
        plan.kept().forEach(difference -> differences.put(difference.port(), difference));
        Grants grants = new Grants(policy);
        for (EndPort port : topology.endPorts()) {
            PortId peer = port.port().peer();
            boolean facesSwitch = peer != null
                    && topology.node(peer.node()).filter(Node::isSwitch).isPresent();
            int unenforced = facesSwitch && !plan.enforcing().contains(peer) ? 1 : 0;
            List<PKey> held = present.apply(port.id()).map(PortKeys::table).orElse(List.of());
            boolean switchIsReady = peer == null || isReady(peer, present.apply(peer));
            for (Grant grant : grants.of(port, port.id().equals(manager))) {
                State state = state(port.id(), grant, held, switchIsReady);
                int applied = state == State.APPLIED || state == State.INDEX0_TAKEN ? 1 : 0;
                statuses.merge(
                        new MemberId(grant.partition(), grant.member().ports()),
                        new MemberStatus(state, 1, applied, unenforced),
                        MemberStatus::plus);
            }
        }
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
}
