package dev.heddle.web.metrics;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.heddle.manager.history.ExpectedFaults;
import dev.heddle.manager.history.Missing;
import dev.heddle.manager.history.SeenNode;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.Topology;
import dev.heddle.plan.keys.MemberStatus;
import dev.heddle.plan.keys.PartitionReport;
import dev.heddle.policy.acknowledgement.Acknowledgements;
import dev.heddle.policy.cabling.CablingCheck;
import dev.heddle.policy.cabling.CablingFault;
import dev.heddle.policy.partition.Member;
import dev.heddle.policy.partition.PartitionPolicy;
import dev.heddle.policy.partition.PortSelector;
import dev.heddle.policy.partition.Replacement;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Counts what waits for an operator: things that are missing, miscabled, unapplied or still drained. */
final class UpkeepMetrics {
    private record Comparison(Topology planned, Topology present, List<CablingFault> faults) {}

    private final Subnet subnet;
    private volatile @Nullable Comparison compared;

    private UpkeepMetrics(Subnet subnet) {
        this.subnet = subnet;
    }

    static void register(Meters meters, Subnet subnet) {
        UpkeepMetrics upkeep = new UpkeepMetrics(subnet);
        missing(meters, Meters.oncePerScrape(subnet.history()::missing));
        Supplier<Multiset<CablingFault.Kind>> faults = Meters.oncePerScrape(upkeep::cablingFaults);
        for (CablingFault.Kind kind : CablingFault.Kind.values()) {
            meters.with("kind", kind)
                    .gauge(
                            "cabling.faults",
                            "Cables that differ from the expected topology, and are neither drained nor acknowledged",
                            () -> faults.get().count(kind));
        }
        Supplier<Multiset<MemberStatus.State>> members = Meters.oncePerScrape(upkeep::members);
        for (MemberStatus.State state : MemberStatus.State.values()) {
            meters.with("state", state)
                    .gauge(
                            "partition.members",
                            "The members of all partitions, but for those on acknowledged hosts",
                            () -> members.get().count(state));
        }
        meters.gauge(
                "partition.members.replaced",
                "Absent members in whose place another adapter is, but for those on acknowledged hosts",
                upkeep::replacedMembers);
        meters.gauge("drains", "Drains", () -> subnet.drains().all().size());
        meters.gauge(
                "drain.oldest.age.seconds",
                "The age of the oldest drain that is not acknowledged",
                upkeep::oldestDrain);
        meters.gauge(
                "acknowledgements",
                "Acknowledgements in force",
                () -> subnet.acknowledgements().all().size());
    }

    private static void missing(Meters meters, Supplier<Missing> missing) {
        String help = "What has been in the fabric and is not now";
        for (Missing.State state : Missing.State.values()) {
            Meters inState = meters.with("state", state);
            Supplier<Stream<Node>> nodes = () -> missing.get().nodes().stream()
                    .filter(gone -> gone.state() == state)
                    .map(Missing.MissingNode::node);
            inState.with("kind", "switch")
                    .gauge(
                            "missing",
                            help,
                            () -> nodes.get().filter(Node::isSwitch).count());
            inState.with("kind", "host")
                    .gauge(
                            "missing",
                            help,
                            () -> nodes.get()
                                    .filter(Node::isHost)
                                    .map(UpkeepMetrics::host)
                                    .distinct()
                                    .count());
            inState.with("kind", "link")
                    .gauge(
                            "missing",
                            help,
                            () -> missing.get().links().stream()
                                    .filter(gone -> gone.state() == state && gone.alone())
                                    .count());
        }
    }

    /** An adapter that names no host stands for itself. */
    private static String host(Node adapter) {
        return adapter.hasFactoryDescription() || adapter.shortHostName().isEmpty()
                ? adapter.guid().toString()
                : adapter.shortHostName();
    }

    @SuppressWarnings(
            "ReferenceEquality") // Both are passed on while unchanged, and comparing them costs as much as the check.
    private Multiset<CablingFault.Kind> cablingFaults() {
        Topology planned = subnet.cabling().lastRead().orElse(null);
        Topology present = subnet.snapshot().topology();
        if (planned == null || present.nodes().isEmpty()) {
            compared = null;
            return HashMultiset.create();
        }
        Comparison last = compared;
        if (last == null || last.planned() != planned || last.present() != present) {
            last = new Comparison(planned, present, CablingCheck.compare(planned, present));
            compared = last;
        }
        ExpectedFaults expected = subnet.history().expectedFaults();
        return last.faults().stream()
                .filter(fault -> Stream.concat(Stream.ofNullable(fault.expected()), Stream.ofNullable(fault.actual()))
                        .noneMatch(cable -> expected.covers(
                                new Link(cable.a().port(), cable.b().port()))))
                .map(CablingFault::kind)
                .collect(Collectors.toCollection(HashMultiset::create));
    }

    private Multiset<MemberStatus.State> members() {
        PartitionPolicy policy = subnet.partitions().policy();
        PartitionReport report = subnet.policyStatus().partitionReport(subnet.snapshot(), policy);
        return policy.partitions().values().stream()
                .flatMap(partition -> partition.members().stream()
                        .filter(member -> !isAcknowledged(member))
                        .map(member -> report.status(partition, member).state()))
                .collect(Collectors.toCollection(HashMultiset::create));
    }

    private long replacedMembers() {
        List<Node> missing = subnet.history().missingNodes().stream()
                .map(SeenNode::node)
                .filter(node -> !subnet.acknowledgements().covers(node.guid()))
                .toList();
        return Replacement.in(subnet.partitions().policy(), subnet.snapshot().topology(), missing)
                .size();
    }

    private boolean isAcknowledged(Member member) {
        return member.ports() instanceof PortSelector.Port port
                && subnet.history()
                        .lastSeen(port.guid())
                        .map(Node::guid)
                        .filter(subnet.acknowledgements()::covers)
                        .isPresent();
    }

    private long oldestDrain() {
        Instant now = subnet.clock().instant();
        return subnet.drains().all().stream()
                .filter(drain -> !isAcknowledged(drain.place()))
                .flatMap(drain -> drain.knownCreateTime().stream())
                .mapToLong(time -> Duration.between(time, now).toSeconds())
                .reduce(0, Math::max);
    }

    private boolean isAcknowledged(PortId place) {
        Acknowledgements known = subnet.acknowledgements();
        return known.at(place).isPresent()
                || known.covers(place.node())
                || subnet.history().names().linkAt(place).filter(known::covers).isPresent();
    }
}
