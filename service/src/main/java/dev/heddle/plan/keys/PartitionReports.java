package dev.heddle.plan.keys;

import dev.heddle.ib.PKey;
import dev.heddle.model.fabric.Fabric;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.Topology;
import dev.heddle.policy.partition.PartitionPolicy;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Says how far a policy is in effect. Asking again about the same fabric and policy costs nothing. Any thread may ask. */
public final class PartitionReports {
    private record Reported(Fabric fabric, @Nullable PortId master, Set<PKey> inherited, PartitionReport report) {}

    private final LastKeys lastKeys;
    private volatile @Nullable Reported last;

    public PartitionReports(LastKeys lastKeys) {
        this.lastKeys = lastKeys;
    }

    @SuppressWarnings("ReferenceEquality") // Both are immutable, and comparing their content costs as much as planning.
    public PartitionReport of(Fabric fabric, Topology topology, @Nullable PortId master, PartitionPolicy policy) {
        Reported known = last;
        Set<PKey> inherited = lastKeys.inheritedPartitions(policy);
        if (known == null
                || known.fabric != fabric
                || !Objects.equals(known.master, master)
                || known.report.policy() != policy
                || !known.inherited.equals(inherited)) {
            PartitionReport report =
                    new PartitionReport(topology, master, policy, inherited, id -> PortKeys.in(fabric, id));
            report.noteLeftOut(fabric, topology);
            known = new Reported(fabric, master, inherited, report);
            last = known;
        }
        return known.report;
    }
}
