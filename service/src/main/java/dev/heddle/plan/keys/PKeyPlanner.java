package dev.heddle.plan.keys;

import dev.heddle.ib.Guid;
import dev.heddle.ib.PKey;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.Topology;
import dev.heddle.plan.keys.Grants.Grant;
import dev.heddle.plan.keys.PKeyPlan.Difference;
import dev.heddle.policy.partition.Partition;
import dev.heddle.policy.partition.PartitionPolicy;
import dev.heddle.policy.partition.PortSelector.Keyword;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Works out the P_Key table of every end port, and of every switch port that faces one. */
public final class PKeyPlanner {
    private final Topology topology;
    private final @Nullable PortId manager;
    private final PartitionPolicy policy;
    private final boolean limitsDefault;
    private final Function<PortId, Optional<PortKeys>> present;
    private final Map<PortId, List<PKey>> tables = new HashMap<>();
    private final Set<PortId> enforcing = new HashSet<>();
    private final List<Difference> kept = new ArrayList<>();

    private PKeyPlanner(
            Topology topology,
            @Nullable PortId manager,
            PartitionPolicy policy,
            boolean limitsDefault,
            Function<PortId, Optional<PortKeys>> present) {
        this.limitsDefault = limitsDefault;
        this.topology = topology;
        this.manager = manager;
        this.policy = policy;
        this.present = present;
    }

    /**
     * @param inherited as {@link LastKeys#inheritedPartitions} gives them
     * @param present gives nothing for a port whose table has not been read, and that port is left out of the plan
     * @param contested the ports that gain no key, since another working link shows their GUID too
     */
    public static PKeyPlan plan(
            Topology topology,
            @Nullable PortId manager,
            PartitionPolicy policy,
            Set<PKey> inherited,
            Set<Guid> contested,
            Function<PortId, Optional<PortKeys>> present) {
        PKeyPlanner planner =
                new PKeyPlanner(topology, manager, policy, inherited.contains(Partition.DEFAULT_KEY), present);
        Grants grants = new Grants(policy, topology);
        for (EndPort port : topology.endPorts()) {
            present.apply(port.id()).ifPresent(keys -> {
                boolean isManager = port.id().equals(manager);
                List<Grant> granted = grants.of(port, isManager);
                planner.plan(
                        port,
                        keys,
                        contested.contains(port.guid()) && !isManager ? planner.inPlace(port, keys, granted) : granted);
            });
        }
        return new PKeyPlan(planner.tables, planner.enforcing, planner.kept, inherited);
    }

    /** Cuts the grants by GUID down to what the switch port passes already, since a host cannot write that table. */
    private List<Grant> inPlace(EndPort port, PortKeys keys, List<Grant> grants) {
        List<PKey> held = PortKeys.facing(port, topology, present)
                .filter(PortKeys::enforcing)
                .orElse(keys)
                .table();
        List<Grant> allowed = new ArrayList<>();
        for (Grant grant : grants) {
            if (grant.member().ports() instanceof Keyword
                    || held.contains(grant.partition().full())) {
                allowed.add(grant);
            } else if (isDefault(grant.partition()) || held.contains(grant.partition())) {
                allowed.add(new Grant(grant.partition(), grant.member().limited()));
            }
        }
        return allowed;
    }

    private void plan(EndPort port, PortKeys keys, List<Grant> grants) {
        List<PKey> table = table(keys, grants, Set.of());
        PortId switchPort = port.port().peer();
        Optional<PortKeys> facing = PortKeys.facing(port, topology, present);
        Set<PKey> foreign = keys.managed() ? foreignKeys(port, keys.table(), facing) : inheritedKeys(port);
        if (!foreign.isEmpty()) {
            List<PKey> wanted = table;
            table = table(keys, leavesDefault(port) ? grants.subList(1, grants.size()) : grants, foreign);
            if (!table.equals(wanted)) {
                kept.add(new Difference(port.id(), port.guid(), table, wanted));
            }
        }
        tables.put(port.id(), table);
        if (switchPort != null && facing.isPresent()) {
            guard(switchPort, facing.get(), table, foreign);
        }
    }

    /** A port that is new or has lost its table does not become a full member where another manager barred that. */
    private Set<PKey> inheritedKeys(EndPort port) {
        return limitsDefault && leavesDefault(port) ? Set.of(Partition.DEFAULT_KEY) : Set.of();
    }

    /** The keys of partitions that the operator has not claimed. The full default key alone is what ports start with. */
    private Set<PKey> foreignKeys(EndPort port, List<PKey> table, Optional<PortKeys> facing) {
        Set<PKey> foreign = new HashSet<>();
        for (PKey key : table) {
            if (key.isValid() && !isDefault(key) && !policy.claimed().contains(key.limited())) {
                foreign.add(key);
            }
        }
        if (leavesDefault(port) && (limitsDefault || !foreign.isEmpty())) {
            // A host can write its own table, or lose it unseen, so a switch port that checks packets knows better.
            facing
                    .filter(PortKeys::enforcing)
                    .map(PortKeys::table)
                    .filter(passed -> passed.stream().anyMatch(PKeyPlanner::isDefault))
                    .orElse(table)
                    .stream()
                    .filter(PKeyPlanner::isDefault)
                    .forEach(foreign::add);
        }
        return foreign.equals(Set.of(PKey.DEFAULT)) ? Set.of() : foreign;
    }

    /** Until the operator has a say on the default partition, another manager's choice of full or limited stands. */
    private boolean leavesDefault(EndPort port) {
        return !policy.claimed().contains(Partition.DEFAULT_KEY) && !port.id().equals(manager);
    }

    private static boolean isDefault(PKey key) {
        return key.partition() == PKey.DEFAULT.partition();
    }

    private static List<PKey> table(PortKeys keys, List<Grant> grants, Set<PKey> foreign) {
        Set<PKey> wanted = new LinkedHashSet<>(foreign.stream().sorted().toList());
        grants.forEach(grant -> wanted.addAll(grant.keys()));
        Slots slots = new Slots(keys.capacity(), keys.table(), wanted);
        if (!slots.at(0).isValid()) {
            wanted.stream().filter(PKeyPlanner::isDefault).findFirst().ifPresent(slots::offerFirst);
        }
        grants.stream()
                .filter(grant -> grant.member().index0())
                .map(grant -> grant.keys().get(0))
                .findFirst()
                // The default key alone makes way, since ports start with it there.
                .filter(key -> !slots.at(0).isValid() || isDefault(slots.at(0)))
                .ifPresent(slots::offerFirst);
        wanted.forEach(slots::add);
        return slots.table();
    }

    /**
     * The switch port passes the keys of the port behind it. A host can write its own table, so a key that is not
     * ours is not let through a port that was already stopping it.
     */
    private void guard(PortId switchPort, PortKeys facing, List<PKey> behind, Set<PKey> foreign) {
        Set<PKey> passed = new LinkedHashSet<>(behind);
        passed.removeIf(key -> !key.isValid()
                || (facing.enforcing()
                        && foreign.contains(key)
                        && !isDefault(key)
                        && !facing.table().contains(key)));
        facing.passing(passed).ifPresent(table -> {
            tables.put(switchPort, table);
            enforcing.add(switchPort);
        });
    }
}
