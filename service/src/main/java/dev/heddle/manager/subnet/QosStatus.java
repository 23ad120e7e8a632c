package dev.heddle.manager.subnet;

import dev.heddle.format.Place;
import dev.heddle.ib.NodeType;
import dev.heddle.manager.snapshot.Snapshot;
import dev.heddle.manager.state.PolicyProblem;
import dev.heddle.manager.sweep.SweepSettings;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.PortId;
import dev.heddle.plan.SlConflicts;
import dev.heddle.plan.SubnetPlan;
import dev.heddle.policy.audit.ChangeOptions;
import dev.heddle.policy.partition.Partition;
import dev.heddle.policy.qos.MatchRule;
import dev.heddle.policy.qos.PortGroup;
import dev.heddle.policy.qos.QosLevel;
import dev.heddle.policy.qos.QosRules;
import dev.heddle.policy.qos.QosTables;
import dev.heddle.policy.qos.StoredQosRules;
import dev.heddle.util.change.RefusedException;
import dev.heddle.verify.CarriedSls;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Holds a QoS policy against a subnet's routing, settings, tables and partitions. */
public record QosStatus(Subnet subnet) {
    private static final int MAX_WARNINGS = 100;

    /**
     * A routing that is being planned meanwhile does no harm: the sweep that takes the policy refuses it.
     *
     * @throws RefusedException if the settings or the routes in force leave no room for the policy's SLs
     */
    public StoredQosRules.Version replace(QosRules rules, ChangeOptions options) {
        Optional<String> conflict = conflict(rules, subnet.settings())
                .or(() -> subnet.snapshot().plan().flatMap(plan -> SlConflicts.withRouting(rules, plan.routing())));
        if (conflict.isPresent()) {
            throw new RefusedException(RefusedException.Reason.NOT_ALLOWED, conflict.get());
        }
        return subnet.qosRules().replace(rules, options);
    }

    /** Why a reload cannot take these settings. A conflict that is there already must not hold up a new token. */
    public Optional<String> objectionTo(SubnetSettings wanted) {
        QosRules rules = subnet.qosRules().lastRead().rules();
        return conflict(rules, wanted)
                .filter(reason -> !conflict(rules, subnet.settings()).equals(Optional.of(reason)));
    }

    private static Optional<String> conflict(QosRules rules, SubnetSettings settings) {
        SweepSettings sweeps = settings.sweeps();
        return SlConflicts.withSettings(rules, sweeps.routing(), sweeps.qos());
    }

    /** Whether hosts are answered by these rules. */
    public boolean isApplied(QosRules rules) {
        return subnet.snapshot()
                .subnetPlan()
                .map(SubnetPlan::qosRules)
                .filter(subnet.withPartitionKeys(rules)::equals)
                .isPresent();
    }

    List<PolicyProblem> problems() {
        return unmet(subnet.qosRules().lastRead().rules())
                .map(detail -> new PolicyProblem(PolicyProblem.Kind.QOS_POLICY_UNMET, detail))
                .toList();
    }

    /** The problems that these rules would have, and what else may not be as they were meant. */
    public List<String> warnings(QosRules rules) {
        return Stream.of(unmet(rules), tables(rules), partitionSls(), partitions(rules), portNames(rules))
                .flatMap(Function.identity())
                .limit(MAX_WARNINGS)
                .toList();
    }

    private Stream<String> unmet(QosRules rules) {
        if (!rules.needsSls()) {
            return Stream.empty();
        }
        Snapshot snapshot = subnet.snapshot();
        Stream<String> discarded = snapshot.plan().isEmpty() || !snapshot.vls().isSingle()
                ? Stream.empty()
                : serviceLevels(rules)
                        .flatMap(sl -> snapshot.pathQos().carried().anyDiscarding(sl).stream()
                                .map(port -> "the QoS policy gives SL " + sl + ", but the SL2VL table of "
                                        + name(snapshot, port) + " discards it or could not be read:"
                                        + " paths on that SL through such ports are not given out"));
        return Stream.concat(conflict(rules, subnet.settings()).stream(), discarded);
    }

    private static String name(Snapshot snapshot, PortId port) {
        return snapshot.topology()
                .node(port.node())
                .map(node -> Place.quote(node.description()) + " port " + port.number())
                .orElseGet(port::toString);
    }

    private static Stream<Integer> serviceLevels(QosRules rules) {
        return rules.levelsInUse().stream().map(QosLevel::sl).distinct().sorted();
    }

    private Stream<String> tables(QosRules rules) {
        if (!rules.needsSls() || !subnet.snapshot().vls().isSingle()) {
            return Stream.empty();
        }
        Map<NodeType, QosTables> settings = subnet.settings().sweeps().qos().tables();
        return Stream.concat(
                tables(rules, settings.get(NodeType.SWITCH), "switches"),
                tables(rules, settings.get(NodeType.ADAPTER), "adapters"));
    }

    private static Stream<String> tables(QosRules rules, @Nullable QosTables tables, String nodes) {
        if (tables == null) {
            return Stream.of("no qos setting gives " + nodes
                    + " their SL2VL and arbitration tables, so those that they hold decide whether SLs are kept apart");
        }
        return serviceLevels(rules)
                .filter(sl -> tables.starves(tables.slToVl().get(sl)))
                .map(sl -> nodes + " map SL " + sl + " to VL " + tables.slToVl().get(sl)
                        + ", which has no weight in their arbitration tables");
    }

    /** A partition's SL makes no sweep read a table, so it is held against those that are known. */
    private Stream<String> partitionSls() {
        Snapshot snapshot = subnet.snapshot();
        List<Partition> withSl = subnet.partitions().policy().partitions().values().stream()
                .filter(partition -> partition.serviceLevel() != 0)
                .toList();
        if (withSl.isEmpty() || snapshot.plan().isEmpty() || !snapshot.vls().isSingle()) {
            return Stream.empty();
        }
        CarriedSls known = new CarriedSls(snapshot.fabric(), true);
        CarriedSls proved = new CarriedSls(snapshot.fabric(), false);
        return withSl.stream().flatMap(partition -> {
            int sl = partition.serviceLevel();
            return known
                    .anyDiscarding(sl)
                    .map(port -> name(snapshot, port) + " discards it")
                    .or(() -> proved.anyDiscarding(sl)
                            .map(port -> name(snapshot, port)
                                    + " is not known and may discard it; qos.all.sl2vl has Heddle write every table"))
                    .map(fault ->
                            "partition " + partition.title() + " has SL " + sl + ", but the SL2VL table of " + fault)
                    .stream();
        });
    }

    private Stream<String> partitions(QosRules rules) {
        Collection<Partition> partitions =
                subnet.partitions().policy().partitions().values();
        Set<String> names = partitions.stream().map(Partition::name).collect(Collectors.toSet());
        Stream<String> unknown = rules.groups().stream()
                .flatMap(group -> group.partitions().stream()
                        .filter(name -> !names.contains(name))
                        .map(name -> lacks(group, "the partition " + Place.quote(name) + ", which does not exist")));
        List<MatchRule> byKeyAlone =
                rules.allRules().stream().filter(MatchRule::asksForKeyAlone).toList();
        Stream<String> multicast = partitions.stream()
                .filter(Partition::hasIpoib)
                .flatMap(partition -> byKeyAlone.stream()
                        .filter(rule -> rule.pKeys().contains(partition.key().partition()))
                        .limit(1)
                        .filter(rule -> rule.level().sl() != partition.serviceLevel())
                        .map(rule -> "paths in partition " + partition.title() + " get SL "
                                + rule.level().sl() + ", while its multicast groups keep SL "
                                + partition.serviceLevel()));
        return Stream.concat(unknown, multicast);
    }

    private Stream<String> portNames(QosRules rules) {
        if (rules.groups().stream().allMatch(group -> group.portNames().isEmpty())) {
            return Stream.empty();
        }
        Set<String> descriptions = subnet.snapshot().topology().nodes().stream()
                .map(Node::description)
                .map(String::strip)
                .collect(Collectors.toSet());
        return rules.groups().stream()
                .flatMap(group -> group.portNames().stream()
                        .filter(port -> !descriptions.contains(port.description()))
                        .map(port -> lacks(group, Place.quote(port.toString()) + ", but no node is described so")));
    }

    private static String lacks(PortGroup group, String what) {
        return "port group " + Place.quote(group.name()) + " names " + what;
    }
}
