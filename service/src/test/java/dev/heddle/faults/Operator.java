package dev.heddle.faults;

import dev.heddle.change.ChangeOptions;
import dev.heddle.change.RefusedException;
import dev.heddle.change.StoreException;
import dev.heddle.ib.Gid;
import dev.heddle.ib.Guid;
import dev.heddle.ib.Mtu;
import dev.heddle.ib.PKey;
import dev.heddle.ib.Rate;
import dev.heddle.membership.Applicant;
import dev.heddle.membership.GroupParameters;
import dev.heddle.membership.JoinState;
import dev.heddle.partition.Access;
import dev.heddle.partition.Member;
import dev.heddle.subnet.Subnet;
import dev.heddle.topology.EndPort;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Changes groups and partitions through whichever manager accepts, and remembers what was acknowledged. */
final class Operator {
    private static final int MOST_PARTITIONS = 4;

    private final Scenario scenario;
    private final Random random;
    private final List<EndPort> hosts;
    /** The members that each must have; empty for one that was deleted. */
    private final Map<Gid, Set<Guid>> groups = new TreeMap<>();

    private final Map<PKey, Set<Guid>> partitions = new TreeMap<>();

    Operator(Scenario scenario, Random random) {
        this.scenario = scenario;
        this.random = random;
        this.hosts = scenario.sim.topology().endPorts().stream()
                .filter(port -> !port.node().isSwitch())
                .toList();
    }

    void changeSomething() {
        pick(scenario.managers).subnet().ifPresent(subnet -> {
            try {
                subnet.requireMaster();
                scenario.note(random.nextBoolean() ? changeGroup(subnet) : changePartition(subnet));
            } catch (RefusedException | StoreException refused) {
                scenario.note("a change is refused: " + refused.getMessage());
            }
        });
    }

    private String changeGroup(Subnet subnet) {
        Gid mgid = new Gid(0xFF12_0000_0000_0000L, 1 + random.nextInt(groups.size() + 1));
        Guid member = pick(hosts).guid();
        List<Applicant> applicant = List.of(new Applicant(member, Mtu.BYTES_2048, Rate.GBPS_10, List.of(PKey.DEFAULT)));
        if (subnet.membership().groups().find(mgid).isEmpty()) {
            subnet.membership().create(mgid, GroupParameters.DEFAULT, applicant, ChangeOptions.APPLY);
        } else if (random.nextInt(4) > 0) {
            subnet.membership().join(mgid, applicant, JoinState.FULL, ChangeOptions.APPLY);
        } else {
            subnet.membership().delete(mgid, ChangeOptions.APPLY);
            groups.put(mgid, new TreeSet<>());
            return subnet.name() + " deletes group " + mgid;
        }
        groups.computeIfAbsent(mgid, key -> new TreeSet<>()).add(member);
        return subnet.name() + " adds " + member + " to group " + mgid;
    }

    private String changePartition(Subnet subnet) {
        PKey key = new PKey(1 + random.nextInt(Math.min(partitions.size() + 1, MOST_PARTITIONS)));
        if (partitions.containsKey(key) && random.nextInt(4) == 0) {
            subnet.partitions().delete(key, ChangeOptions.APPLY);
            partitions.put(key, new TreeSet<>());
            return subnet.name() + " deletes partition " + key;
        }
        Guid member = pick(hosts).guid();
        subnet.partitions().createOrUpdate(key, old -> old.plus(List.of(Member.of(member, Access.FULL))), Set.of());
        partitions.computeIfAbsent(key, unused -> new TreeSet<>()).add(member);
        return subnet.name() + " adds " + member + " to partition " + key;
    }

    /** What was acknowledged and is not so. Groups are compared with the master, whose trees the audit checks. */
    List<String> losses(Subnet master) {
        List<String> losses = new ArrayList<>();
        groups.forEach((mgid, members) -> {
            Set<Guid> found = master.membership().groups().find(mgid).stream()
                    .flatMap(group -> group.members().stream().map(member -> member.port()))
                    .collect(Collectors.toSet());
            if (!found.equals(members)) {
                losses.add("acknowledged: group " + mgid + " has " + found + ", not " + members);
            }
        });
        partitions.forEach((key, members) -> {
            Set<Guid> found = hosts.stream()
                    .filter(host -> scenario.sim.keys(host.id()).contains(key.full()))
                    .map(EndPort::guid)
                    .collect(Collectors.toSet());
            if (!found.equals(members)) {
                losses.add("acknowledged: key " + key + " is in " + found + ", not " + members);
            }
        });
        return losses;
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
