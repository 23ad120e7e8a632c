package dev.heddle.manager.sweep;

import dev.heddle.model.fabric.Fabric;
import dev.heddle.model.fabric.Problem;
import dev.heddle.model.lid.LidMap;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.SwitchTraits;
import dev.heddle.model.topology.Topology;
import dev.heddle.plan.keys.LastKeys;
import dev.heddle.plan.keys.PKeyPlan;
import dev.heddle.plan.keys.PKeyPlanner;
import dev.heddle.plan.keys.ProvisionalKeys;
import dev.heddle.plan.lid.LidAssigner;
import dev.heddle.policy.partition.PartitionPolicy;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Plans the LIDs and P_Keys of end ports. Most repairs are of links between switches, and keep the last result. */
final class EndPortPlanner {
    /** @param newLids how many ports have yet to be given theirs */
    record Result(LidMap lids, PKeyPlan pKeys, int newLids) {}

    /** @param complete whether every port has a LID */
    private record Planned(
            LidMap lids, PKeyPlan pKeys, @Nullable PartitionPolicy partitions, boolean complete) {}

    private final SweepContext context;
    private final LastKeys lastKeys;
    private @Nullable Planned last;

    /** As the last sweep left it, if that gave every end port all that was planned. */
    private @Nullable Fabric served;

    EndPortPlanner(SweepContext context) {
        this.context = context;
        lastKeys = context.stored().lastKeys();
    }

    /** @param partitions absent while the policy is in doubt */
    Result plan(SweepRun run, Fabric fabric, Topology topology, @Nullable PartitionPolicy partitions) {
        Fabric earlier = served;
        served = null;
        if (last != null
                && last.complete()
                && earlier != null
                && Objects.equals(last.partitions(), partitions)
                && fabric.differsOnlyBetweenSwitchesFrom(earlier)) {
            return new Result(last.lids(), last.pKeys(), 0);
        }
        limitMlids(topology);
        LidMap lids = assignLids(run, topology);
        context.stored().takeover().remember(lids);
        PKeyPlan pKeys = partitions == null
                ? ProvisionalKeys.plan(topology, fabric, lastKeys)
                : PKeyPlanner.plan(
                        topology,
                        fabric.local(),
                        partitions,
                        lastKeys.inheritedPartitions(partitions),
                        lastKeys.restoredIn(fabric));
        last = new Planned(
                lids,
                pKeys,
                partitions,
                lids.ranges().size() == topology.endPorts().size());
        long newLids = topology.endPorts().stream()
                .filter(endPort ->
                        !lids.lidOf(endPort.guid()).equals(endPort.port().lid()))
                .count();
        return new Result(lids, pKeys, (int) newLids);
    }

    /** Notes that the end ports of this fabric hold all that was last planned. */
    void noteServed(Fabric fabric) {
        served = fabric;
    }

    private LidMap assignLids(SweepRun run, Topology topology) {
        LidMap lids = LidAssigner.assign(
                topology,
                context.settings().routing().lmc(),
                context.stored().takeover().lids());
        for (EndPort endPort : topology.endPorts()) {
            if (!lids.lidOf(endPort.guid()).isUnicast()) {
                run.note(new Problem(
                        Problem.Kind.NO_LID,
                        endPort.id(),
                        "all " + LidAssigner.lastLid(topology) + " LIDs that the switches can forward are taken"));
            }
        }
        return lids;
    }

    private void limitMlids(Topology topology) {
        topology.nodes().stream()
                .map(Node::switchTraits)
                .filter(Objects::nonNull)
                .mapToInt(SwitchTraits::multicastCapacity)
                .filter(capacity -> capacity > 0)
                .min()
                .ifPresent(context.membership()::limitMlids);
    }
}
