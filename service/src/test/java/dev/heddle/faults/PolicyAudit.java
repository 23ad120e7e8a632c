package dev.heddle.faults;

import com.google.common.collect.Sets;
import dev.heddle.ib.Gid;
import dev.heddle.ib.Guid;
import dev.heddle.ib.PKey;
import dev.heddle.manager.state.PolicyProblem;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.model.topology.EndPort;
import dev.heddle.policy.drain.Drain;
import dev.heddle.policy.groups.Group;
import dev.heddle.policy.groups.GroupDefinition;
import dev.heddle.policy.groups.GroupMember;
import dev.heddle.policy.partition.Partition;
import dev.heddle.policy.services.Service;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Compares the end of a scenario with what was acknowledged: no change is undone, and none that was refused is made. */
record PolicyAudit(Scenario scenario, Subnet master) {

    List<String> differences() {
        // A storm may store a QoS policy that the engine leaves no room for, which QosChanges judges.
        if (master.policyStatus().problems().stream()
                .anyMatch(problem -> problem.kind() != PolicyProblem.Kind.QOS_POLICY_UNMET)) {
            return List.of("problems: " + master.policyStatus().problems());
        }
        Policy policy = scenario.operator.policy();
        List<String> wrong = new ArrayList<>();
        compare(wrong, "groups", operatorsGroups(), policy.groups());
        compare(
                wrong,
                "drains",
                master.drains().all().stream().map(Drain::place).collect(Collectors.toSet()),
                policy.drains());
        compare(
                wrong,
                "services",
                master.directory().services().all().stream().map(Service::port).collect(Collectors.toSet()),
                policy.services());
        compare(
                wrong,
                "partitions",
                Sets.difference(master.partitions().policy().partitions().keySet(), Set.of(Partition.DEFAULT_KEY)),
                policy.tenants().keySet());
        policy.mtus()
                .forEach((key, mtu) -> compare(
                        wrong,
                        "the MTUs of " + key,
                        master.membership()
                                .groups()
                                .find(Gid.ipoibBroadcast(key))
                                .map(group -> group.parameters().mtu()),
                        Optional.of(mtu)));
        scenario.sim.topology().endPorts().forEach(port -> compareKeys(wrong, port, policy));
        return wrong;
    }

    /** They are compared with the master, whose trees the audit of the hardware checks. */
    private Map<Gid, Set<Guid>> operatorsGroups() {
        return master.membership().groups().all().stream()
                .filter(group -> group.origin() == GroupDefinition.Origin.OPERATOR)
                .collect(Collectors.toMap(
                        Group::mgid,
                        group -> group.members().stream().map(GroupMember::port).collect(Collectors.toSet())));
    }

    private void compareKeys(List<String> wrong, EndPort port, Policy policy) {
        Set<PKey> held = scenario.sim.keys(port.id()).stream()
                .filter(key -> key.isValid() && !scenario.grants.mayHaveForeignKey(port, key))
                .collect(Collectors.toCollection(TreeSet::new));
        Set<PKey> granted = policy.keysOf(port.guid());
        // A port that was once master's stays full for as long as the default partition is another manager's.
        boolean mayBeFull =
                scenario.foreign != null && scenario.grants.hasShownAManagersGuid(port) && held.contains(PKey.DEFAULT);
        if (mayBeFull || port.guid().equals(master.localPort().guid())) {
            granted.remove(PKey.DEFAULT.limited());
            granted.add(PKey.DEFAULT);
        }
        compare(wrong, "the keys of " + port.id(), held, granted);
    }

    private static void compare(List<String> wrong, String what, Object found, Object acknowledged) {
        if (!found.equals(acknowledged)) {
            wrong.add("acknowledged: " + what + " are " + found + ", not " + acknowledged);
        }
    }
}
