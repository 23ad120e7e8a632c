package dev.heddle.manager.diagnosis;

import dev.heddle.analysis.PathTrace;
import dev.heddle.ib.PKey;
import dev.heddle.manager.diagnosis.Connectivity.Outcome;
import dev.heddle.manager.diagnosis.PairCheck.Obstacle;
import dev.heddle.manager.snapshot.Snapshot;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.PortId;
import dev.heddle.plan.keys.MemberStatus;
import dev.heddle.plan.keys.PartitionReport;
import dev.heddle.plan.keys.PartitionReport.Placement;
import dev.heddle.plan.keys.PortKeys;
import dev.heddle.policy.partition.Partition;
import dev.heddle.policy.partition.PartitionPolicy;
import dev.heddle.policy.partition.PortSelector;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Holds the keys that two ports have against those that the partitions give them. */
final class KeyCheck {
    private static final String WAIT = "Wait for the next sweep. If it stays so, read the subnet's problems.";

    private final Subnet subnet;
    private final Snapshot snapshot;
    private final PartitionPolicy policy;
    private final PKey wanted;

    /** @param wanted {@link PKey#NONE} if any partition will do */
    KeyCheck(Subnet subnet, Snapshot snapshot, PKey wanted) {
        this.subnet = subnet;
        this.snapshot = snapshot;
        this.policy = subnet.partitions().policy();
        this.wanted = wanted;
    }

    /** For ports whose tables have no key by which they could talk. */
    Obstacle whyNoneShared(EndPort from, EndPort to) {
        List<Placement> theirs = placements(to);
        for (Placement one : placements(from)) {
            for (Placement other : theirs) {
                if (keys(one).stream().anyMatch(key -> keys(other).stream().anyMatch(key::admits))) {
                    return held(from).containsAll(keys(one)) ? notApplied(to, other) : notApplied(from, one);
                }
            }
        }
        List<PKey> ofFrom = partitions(from);
        List<PKey> ofTo = partitions(to);
        String both = label(from.id()) + " and " + label(to.id());
        // Every port is at least a limited member of the default partition, which says nothing about these two.
        return ofFrom.stream()
                .filter(key -> ofTo.contains(key) && (wanted.isValid() || !key.equals(Partition.DEFAULT_KEY)))
                .findFirst()
                .map(key -> new Obstacle(
                        Outcome.BOTH_LIMITED,
                        both + " are both limited members of " + name(key),
                        "Make one of them a full member, if they are meant to talk."))
                .orElseGet(() -> new Obstacle(
                        Outcome.NO_SHARED_PARTITION,
                        membership(from, ofFrom) + ", and " + membership(to, ofTo),
                        "Add both to one partition, with one as a full member, if they are meant to talk."));
    }

    /** A switch's port that enforces partitions drops what its own table lacks. */
    Optional<Obstacle> whyFiltered(PathTrace way, PKey key) {
        return way.hops().stream()
                .flatMap(hop -> Stream.of(hop.from(), hop.to()))
                .filter(port ->
                        snapshot.topology().node(port.node()).orElseThrow().isSwitch())
                .filter(port -> PortKeys.in(snapshot.fabric(), port)
                        .filter(keys -> keys.enforcing() && !hasPartition(keys.table(), key))
                        .isPresent())
                .findFirst()
                .map(
                        port -> hasPartition(report().plan().tables().getOrDefault(port, List.of()), key)
                                ? new Obstacle(
                                        Outcome.KEY_NOT_APPLIED,
                                        label(port) + " does not pass " + name(key) + " yet",
                                        WAIT)
                                : new Obstacle(
                                        Outcome.KEY_FILTERED,
                                        label(port) + " enforces partitions, and does not pass " + name(key),
                                        "A host may have written the key into its own table. If it is meant to have it, make it a member."));
    }

    String name(PKey key) {
        return "partition " + key.limited()
                + policy.find(key)
                        .map(Partition::name)
                        .filter(name -> !name.isEmpty())
                        .map(name -> " (" + name + ")")
                        .orElse("");
    }

    private Obstacle notApplied(EndPort port, Placement place) {
        MemberStatus.State state = place.status().state();
        return new Obstacle(
                Outcome.KEY_NOT_APPLIED,
                label(port.id()) + " is a member of " + name(place.partition()) + ", but does not hold its key",
                state == MemberStatus.State.KEPT
                        ? "Another manager's keys are kept there: import its partitions, or confirm the differences."
                        : state == MemberStatus.State.TABLE_FULL
                                ? "Its P_Key table is full: take it out of another partition."
                                : WAIT);
    }

    private String membership(EndPort port, List<PKey> partitions) {
        if (wanted.isValid()) {
            return label(port.id()) + (partitions.isEmpty() ? " is not in " : " is in ") + name(wanted);
        }
        List<String> names = partitions.stream()
                .filter(key -> !key.equals(Partition.DEFAULT_KEY))
                .map(this::name)
                .toList();
        return label(port.id()) + " is "
                + (names.isEmpty() ? "only a limited member of the default partition" : "in " + Wording.some(names, 4));
    }

    /** Those that it is given, and those that it holds of another manager. */
    private List<PKey> partitions(EndPort port) {
        return Stream.concat(placements(port).stream().map(Placement::partition), held(port).stream())
                .filter(key -> key.isValid() && isWanted(key))
                .map(PKey::limited)
                .distinct()
                .toList();
    }

    private List<Placement> placements(EndPort port) {
        return report()
                .placementsOf(new PortSelector.Port(port.guid()), port.node().type())
                .stream()
                .filter(place -> isWanted(place.partition()))
                .toList();
    }

    private boolean isWanted(PKey key) {
        return !wanted.isValid() || key.partition() == wanted.partition();
    }

    private List<PKey> held(EndPort port) {
        return PortKeys.in(snapshot.fabric(), port.id()).map(PortKeys::table).orElse(List.of());
    }

    private PartitionReport report() {
        return subnet.policyStatus().partitionReport(snapshot, policy);
    }

    private String label(PortId port) {
        return snapshot.topology().labels().of(port);
    }

    private static List<PKey> keys(Placement place) {
        return place.member().access().keys(place.partition());
    }

    private static boolean hasPartition(List<PKey> table, PKey key) {
        return table.stream().anyMatch(held -> held.partition() == key.partition());
    }
}
