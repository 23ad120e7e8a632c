package dev.heddle.faults;

import dev.heddle.ib.Gid;
import dev.heddle.ib.Guid;
import dev.heddle.ib.Mtu;
import dev.heddle.ib.PKey;
import dev.heddle.ib.Rate;
import dev.heddle.manager.election.ManagerState;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.model.Values;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.model.topology.Topology;
import dev.heddle.policy.audit.ChangeOptions;
import dev.heddle.policy.drain.Drain;
import dev.heddle.policy.groups.Applicant;
import dev.heddle.policy.groups.GroupParameters;
import dev.heddle.policy.groups.JoinState;
import dev.heddle.policy.groups.Membership;
import dev.heddle.policy.partition.Access;
import dev.heddle.policy.partition.Member;
import dev.heddle.policy.partition.MemberEdits;
import dev.heddle.policy.partition.Partition;
import dev.heddle.policy.partition.Partitions;
import dev.heddle.policy.partition.PortSelector;
import dev.heddle.policy.services.ServiceId;
import dev.heddle.util.change.RefusedException;
import dev.heddle.util.change.StoreException;
import dev.heddle.util.change.UnknownOutcomeException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** Changes stored resources through whichever manager accepts, and remembers what was acknowledged. */
final class Operator {
    private static final int MAX_PARTITIONS = 4;

    /** A change of the manager, and the same change of a copy of the policy. */
    private record Change(String what, Runnable make, UnaryOperator<Policy> after) {}

    private final Scenario scenario;
    private final Random random;
    private final List<EndPort> hosts;
    private final NavigableMap<Long, Policy> history = new TreeMap<>();
    private Policy policy = Policy.open();

    /** The change whose outcome was reported as not known. */
    private UnaryOperator<Policy> undecided;

    Operator(Scenario scenario, Random random) {
        this.scenario = scenario;
        this.random = random;
        this.hosts = scenario.sim.topology().endPorts().stream()
                .filter(port -> !port.node().isSwitch())
                .toList();
        acknowledge(policy);
    }

    Policy policy() {
        return policy;
    }

    /** The policies that have been the last acknowledged one at some time since then. */
    Collection<Policy> policiesSince(long nanos) {
        return history.tailMap(Objects.requireNonNullElse(history.lowerKey(nanos), Long.MIN_VALUE), true)
                .values();
    }

    void acknowledge(Policy next) {
        policy = next;
        // Of several changes in one instant, a Set may have been sent between any two.
        history.put(Math.max(scenario.sim.ticker().nanos(), history.isEmpty() ? 0 : history.lastKey() + 1), next);
    }

    /** The database has decided a commit that had stalled. */
    void settle(boolean committed) {
        scenario.history.settle(committed);
        if (undecided != null && committed) {
            acknowledge(undecided.apply(policy));
        }
        undecided = null;
    }

    void changeSomething() {
        pick(scenario.managers).subnet().ifPresent(this::changeThrough);
    }

    void changeThrough(Subnet subnet) {
        if (subnet.state() != ManagerState.MASTER) {
            return;
        }
        Change change = choose(subnet);
        try {
            change.make().run();
            scenario.note(subnet.name() + " " + change.what());
            acknowledge(change.after().apply(policy));
        } catch (UnknownOutcomeException unknown) {
            scenario.note(subnet.name() + " perhaps " + change.what());
            undecided = change.after();
        } catch (RefusedException | StoreException refused) {
            scenario.note("refused: " + subnet.name() + " " + change.what() + ": " + refused.getMessage());
        }
    }

    private Change choose(Subnet subnet) {
        return switch (random.nextInt(10)) {
            case 0, 1 -> changeGroup(subnet);
            case 2 -> changeDrain(subnet);
            case 3 -> changeService(subnet);
            case 4 -> changeDefault(subnet);
            case 5 -> changeMtu(subnet);
            default -> changeTenant(subnet);
        };
    }

    private static Change change(String what, Runnable make, Consumer<Policy> effect) {
        return new Change(what, make, before -> {
            Policy after = before.with(before.others());
            effect.accept(after);
            return after;
        });
    }

    private Change changeGroup(Subnet subnet) {
        Gid mgid = new Gid(
                0xFF12_0000_0000_0000L, 1 + random.nextInt(policy.groups().size() + 1));
        Guid member = pick(hosts).guid();
        List<Applicant> applicant = List.of(new Applicant(member, Mtu.BYTES_2048, Rate.GBPS_10, List.of(PKey.DEFAULT)));
        Membership owner = subnet.membership();
        boolean exists = policy.groups().containsKey(mgid);
        if (exists && random.nextInt(4) == 0) {
            return change(
                    "deletes group " + mgid,
                    () -> owner.delete(mgid, audited(subnet)),
                    after -> after.groups().remove(mgid));
        }
        return change(
                "adds " + member + " to group " + mgid,
                exists
                        ? () -> owner.join(mgid, applicant, JoinState.FULL, audited(subnet))
                        : () -> owner.create(mgid, GroupParameters.DEFAULT, applicant, audited(subnet)),
                after -> after.groups()
                        .computeIfAbsent(mgid, key -> new TreeSet<>())
                        .add(member));
    }

    private Change changeDrain(Subnet subnet) {
        Topology topology = subnet.snapshot().topology();
        if (!policy.drains().isEmpty() && random.nextBoolean()) {
            PortId place = pick(List.copyOf(policy.drains()));
            return change(
                    "ends the drain of " + place,
                    () -> subnet.drains().remove(place, Topology.EMPTY, audited(subnet)),
                    after -> after.drains().remove(place));
        }
        SwitchGraph graph = subnet.snapshot().graph();
        if (graph.channelCount() == 0) {
            return changeTenant(subnet);
        }
        PortId place = graph.sourcePort(random.nextInt(graph.channelCount()));
        PortId manager = subnet.snapshot().fabric().local();
        return change(
                "drains " + place,
                () -> subnet.drains().add(Drain.unnamed(place, false), topology, manager, audited(subnet)),
                after -> after.drains().add(place));
    }

    private Change changeService(Subnet subnet) {
        Guid port = pick(hosts).guid();
        ServiceId id = new ServiceId(1);
        return policy.services().contains(port)
                ? change(
                        "deletes the service of " + port,
                        () -> subnet.directory().unregister(port, id, "ops", audited(subnet)),
                        after -> after.services().remove(port))
                : change(
                        "registers a service of " + port,
                        () -> subnet.directory().register(port, id, PKey.NONE, "", "ops", null, audited(subnet)),
                        after -> after.services().add(port));
    }

    private Change changeDefault(Subnet subnet) {
        Access others = random.nextInt(4) == 0 ? Access.FULL : Access.LIMITED;
        Guid server = pick(hosts).guid();
        List<Member> members = List.of(Member.of(PortSelector.Keyword.ALL, others), Values.member(server, Access.FULL));
        return new Change(
                "makes the default partition " + others + " but for " + server,
                () -> subnet.partitions()
                        .update(PKey.DEFAULT, old -> old.withMembers(members), Set.of(), audited(subnet)),
                before -> {
                    Policy after = before.with(others);
                    after.fullByDefault().clear();
                    after.fullByDefault().add(server);
                    return after;
                });
    }

    /** Every simulated link can carry both. */
    private Change changeMtu(Subnet subnet) {
        PKey key = new PKey(1 + random.nextInt(MAX_PARTITIONS));
        PKey changed = policy.tenants().containsKey(key) || scenario.foreign != null ? key : Partition.DEFAULT_KEY;
        Mtu mtu = random.nextBoolean() ? Mtu.BYTES_1024 : Mtu.BYTES_2048;
        Rate rate = random.nextBoolean() ? Rate.GBPS_5 : Rate.GBPS_10;
        return change(
                "gives partition " + changed + " " + mtu + " and " + rate,
                () -> subnet.partitions().update(changed, old -> old.withQos(mtu, rate, 0), Set.of(), audited(subnet)),
                after -> after.mtus().put(changed, mtu));
    }

    private Change changeTenant(Subnet subnet) {
        PKey key = new PKey(1 + random.nextInt(Math.min(policy.tenants().size() + 1, MAX_PARTITIONS)));
        Partitions owner = subnet.partitions();
        List<Guid> members =
                List.copyOf(policy.tenants().getOrDefault(key, Map.of()).keySet());
        int choice = random.nextInt(6);
        if (choice == 0) {
            return change("deletes partition " + key, () -> owner.delete(key, audited(subnet)), after -> {
                after.tenants().remove(key);
                after.mtus().remove(key);
            });
        }
        List<PKey> others = policy.tenants().keySet().stream()
                .filter(other -> !other.equals(key))
                .toList();
        // Only beside jobs, so that the seeds that once failed keep their course.
        if (scenario.withJobs && choice == 2 && !members.isEmpty() && !others.isEmpty()) {
            return move(subnet, pick(members), key, pick(others));
        }
        if (choice <= 2 && !members.isEmpty()) {
            Guid leaving = pick(members);
            return change(
                    "removes " + leaving + " from partition " + key,
                    () -> owner.update(
                            key, old -> old.minus(Set.of(new PortSelector.Port(leaving))), Set.of(), audited(subnet)),
                    after -> after.tenants().get(key).remove(leaving));
        }
        Guid member = pick(hosts).guid();
        Access access = random.nextInt(4) == 0 ? Access.LIMITED : Access.FULL;
        return change(
                "adds " + member + " to partition " + key + " as " + access,
                () -> owner.createOrUpdate(
                        key,
                        old -> old.withIpoib(true).plus(List.of(Values.member(member, access))),
                        Set.of(),
                        audited(subnet)),
                after -> after.tenants()
                        .computeIfAbsent(key, unused -> new TreeMap<>())
                        .put(member, access));
    }

    private Change move(Subnet subnet, Guid port, PKey from, PKey to) {
        Partitions owner = subnet.partitions();
        Set<PortSelector> ports = Set.of(new PortSelector.Port(port));
        return change(
                "moves " + port + " from partition " + from + " to " + to,
                () -> owner.updateAll(
                        now -> new MemberEdits(owner.seen())
                                .move(
                                        now,
                                        now.require(from),
                                        now.require(to),
                                        ports,
                                        subnet.localPort().guid()),
                        audited(subnet)),
                after -> after.tenants()
                        .get(to)
                        .putIfAbsent(port, after.tenants().get(from).remove(port)));
    }

    private ChangeOptions audited(Subnet subnet) {
        return scenario.history.audited(subnet);
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
