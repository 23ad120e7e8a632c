package dev.heddle.sweep;

import dev.heddle.fabric.Fabric;
import dev.heddle.fabric.FabricNode;
import dev.heddle.fabric.Problem;
import dev.heddle.ib.PKey;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.lid.LidAssigner;
import dev.heddle.lid.LidMap;
import dev.heddle.partition.LastKeys;
import dev.heddle.partition.PKeyPlan;
import dev.heddle.partition.PKeyPlanner;
import dev.heddle.partition.PartitionPolicy;
import dev.heddle.partition.PortKeys;
import dev.heddle.topology.EndPort;
import dev.heddle.topology.Node;
import dev.heddle.topology.PortId;
import dev.heddle.topology.SwitchTraits;
import dev.heddle.topology.Topology;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Plans the LIDs and P_Keys of end ports. Most repairs are of links between switches, and keep the last result. */
final class EndPortPlanner {
    /** @param newLids how many ports have yet to be given theirs */
    record Result(LidMap lids, PKeyPlan pKeys, int newLids) {}

    /** @param complete whether every port has a LID */
    private record Planned(LidMap lids, PKeyPlan pKeys, PartitionPolicy partitions, boolean complete) {}

    private final SweepContext context;
    private final LastKeys lastKeys;
    private @Nullable Planned last;

    /** As the last sweep left it, if that gave every end port all that was planned. */
    private @Nullable Fabric served;

    EndPortPlanner(SweepContext context, LastKeys lastKeys) {
        this.context = context;
        this.lastKeys = lastKeys;
    }

    /** @param withStore whether what is stored has been read */
    Result plan(Run run, Fabric fabric, Topology topology, boolean withStore) {
        PartitionPolicy partitions = context.partitions().get();
        Fabric earlier = served;
        served = null;
        if (last != null
                && last.complete()
                && earlier != null
                && withStore
                && last.partitions().equals(partitions)
                && fabric.differsOnlyBetweenSwitchesFrom(earlier)) {
            return new Result(last.lids(), last.pKeys(), 0);
        }
        limitMlids(topology);
        LidMap lids = assignLids(run, topology);
        context.stored().remember(lids);
        Map<PortId, List<PKey>> lost = lastKeys.lostIn(fabric);
        PKeyPlan pKeys = withStore
                ? PKeyPlanner.plan(topology, fabric.local(), partitions, id -> keysOf(id, fabric, lost))
                : asFound(fabric, lost);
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

    private static Optional<PortKeys> keysOf(PortId id, Fabric fabric, Map<PortId, List<PKey>> lost) {
        List<PKey> former = lost.get(id);
        return PortKeys.in(fabric, id).map(keys -> former == null ? keys : keys.holding(former));
    }

    private LidMap assignLids(Run run, Topology topology) {
        LidMap lids = LidAssigner.assign(
                topology, context.settings().routing().lmc(), context.stored().lids());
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

    /** While the stored partitions cannot be read, those that we hold may be out of date, and every port stays as it was. */
    private static PKeyPlan asFound(Fabric fabric, Map<PortId, List<PKey>> lost) {
        Set<PortId> enforcing = new HashSet<>();
        for (FabricNode node : fabric.nodes().values()) {
            node.ports().stream()
                    .filter(port -> port.info().isSet(PortInfo.PARTITION_ENFORCEMENT_INBOUND)
                            || port.info().isSet(PortInfo.PARTITION_ENFORCEMENT_OUTBOUND))
                    .filter(port -> port.peer() != null
                            && !fabric.node(port.peer().node()).orElseThrow().isSwitch())
                    .forEach(port -> enforcing.add(node.idOf(port)));
        }
        return new PKeyPlan(lost, enforcing, List.of());
    }
}
