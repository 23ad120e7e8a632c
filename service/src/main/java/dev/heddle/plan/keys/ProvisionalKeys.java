package dev.heddle.plan.keys;

import dev.heddle.ib.PKey;
import dev.heddle.model.fabric.Fabric;
import dev.heddle.model.fabric.FabricPort;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.Topology;
import dev.heddle.policy.partition.Partition;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The P_Key tables of a manager that does not know the current policy. Keys in place stay, none is added, and a port
 * that is new or was reset becomes a limited member of the default partition.
 */
public final class ProvisionalKeys {
    /** No policy puts one key in three slots, so any later master can tell that this table was nobody's choice. */
    private static final int COPIES = 3;

    private final Map<PortId, List<PKey>> tables = new HashMap<>();
    private final Set<PortId> enforcing = new HashSet<>();

    private ProvisionalKeys() {}

    public static List<PKey> table(int capacity) {
        return Collections.nCopies(Math.min(COPIES, capacity), Partition.DEFAULT_KEY);
    }

    public static PKeyPlan plan(Topology topology, Fabric fabric, KeyHistory last) {
        ProvisionalKeys plan = new ProvisionalKeys();
        for (EndPort port : topology.endPorts()) {
            Optional<PortKeys> facing = PortKeys.facing(port, topology, id -> PortKeys.in(fabric, id));
            PortKeys.in(fabric, port.id()).ifPresent(keys -> {
                FabricPort found = fabric.port(port.id()).orElseThrow();
                boolean isNew = last.hasRestarted(found, keys, fabric)
                        || (!found.isActive()
                                && (comesFromElsewhere(keys, facing) || last.mayHoldFactoryKey(found, keys)));
                plan.plan(port, keys, facing, port.id().equals(fabric.local()), isNew);
            });
        }
        return new PKeyPlan(plan.tables, plan.enforcing, List.of(), Set.of());
    }

    /** Whether a port has keys that its switch port does not pass. */
    private static boolean comesFromElsewhere(PortKeys keys, Optional<PortKeys> facing) {
        return facing.filter(PortKeys::enforcing)
                .filter(own -> !own.passesAll(keys.table()))
                .isPresent();
    }

    private void plan(EndPort port, PortKeys keys, Optional<PortKeys> facing, boolean isManager, boolean isNew) {
        List<PKey> table = isManager
                ? withFullDefault(isNew ? List.of() : keys.table())
                : isNew ? table(keys.capacity()) : keys.table();
        tables.put(port.id(), table);
        PortId switchPort = port.port().peer();
        if (switchPort == null || facing.isEmpty()) {
            return;
        }
        PortKeys before = facing.get();
        Optional<List<PKey>> passed;
        if (isNew && !isManager) {
            passed = Optional.of(table(before.capacity())).filter(copy -> !copy.isEmpty());
        } else if (before.enforcing()) {
            passed = Optional.of(isManager ? withFullDefault(before.table()) : before.table());
        } else {
            passed = before.passing(valid(table));
        }
        passed.ifPresent(copy -> {
            enforcing.add(switchPort);
            if (!copy.equals(before.table())) {
                tables.put(switchPort, copy);
            }
        });
    }

    /** Limited members could not reach the SA on a limited port. */
    private static List<PKey> withFullDefault(List<PKey> table) {
        if (table.contains(PKey.DEFAULT)) {
            return table;
        }
        return table.contains(Partition.DEFAULT_KEY)
                ? table.stream()
                        .map(key -> key.equals(Partition.DEFAULT_KEY) ? PKey.DEFAULT : key)
                        .toList()
                : List.of(PKey.DEFAULT);
    }

    private static Set<PKey> valid(List<PKey> table) {
        return table.stream().filter(PKey::isValid).collect(Collectors.toCollection(LinkedHashSet::new));
    }
}
