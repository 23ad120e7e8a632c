package dev.heddle.plan.keys;

import static dev.heddle.plan.keys.KeyHistory.enforcing;
import static dev.heddle.plan.keys.KeyHistory.isLoneDefault;
import static dev.heddle.plan.keys.KeyHistory.isOurs;

import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Sets;
import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.ib.PKey;
import dev.heddle.model.fabric.Fabric;
import dev.heddle.model.fabric.FabricNode;
import dev.heddle.model.fabric.FabricPort;
import dev.heddle.plan.keys.KeyHistory.Held;
import dev.heddle.policy.partition.Partition;
import dev.heddle.policy.partition.PartitionPolicy;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The P_Key table that each end port last held. The policy does not say who belongs to another manager's partitions, so
 * only this brings a host that restarts back into them. It goes by port GUID, as a stranger on the same cable must not
 * inherit. Its monitor guards it.
 */
public final class LastKeys {

    private record Inherited(Set<PKey> claimed, Set<PKey> partitions, Map<Guid, List<PKey>> tables) {}

    private final Map<Guid, Held> seen = CacheBuilder.newBuilder()
            .concurrencyLevel(1)
            .maximumSize(Lid.LAST_UNICAST)
            .<Guid, Held>build()
            .asMap();
    private Map<Guid, List<PKey>> stored = Map.of();
    private boolean limitsDefault;
    private Fabric noted = Fabric.EMPTY;
    private Fabric examined = Fabric.EMPTY;
    private @Nullable Inherited inherited;
private @Nullable KeyHistory frozen;
private final KeyHistory live = new KeyHistory(this::held);

/** A copy that later sweeps do not change. The same object until they change the tables. */
public synchronized KeyHistory history() {
 if (frozen == null) {
  Map<Guid, @Nullable Held> copy = new HashMap<>();
  Sets.union(seen.keySet(), stored.keySet()).forEach(port -> copy.put(port, held(port)));
  frozen = new KeyHistory(copy::get);
 }
 return frozen;
}

private void forgetDerived() {
 inherited = null;
 frozen = null;
}

    /** Takes what an earlier master saw. What this process has seen of a port comes first. */
    public synchronized void restore(Map<Guid, List<PKey>> tables) {
        stored = tables;
        forgetDerived();
    }

    /** From now on a port that is new is a limited member of the default partition, until the operator decides that. */
    public synchronized void limitDefault() {
        limitsDefault = true;
        forgetDerived();
    }

    /** Whether that is so, and the policy has not claimed the default partition. */
    public synchronized boolean limitsDefault(PartitionPolicy policy) {
        return limitsDefault && !policy.claimed().contains(Partition.DEFAULT_KEY);
    }

    /** Looks for a host that was made a limited member of the default partition. */
    public synchronized void examine(Fabric fabric) {
        if (limitsDefault) {
            return;
        }
        for (FabricNode node : fabric.changedSince(examined)) {
            for (FabricPort port : node.isSwitch() ? List.<FabricPort>of() : node.ports()) {
                if (PortKeys.of(node, port)
                        .filter(own -> wasLimited(port, own, fabric))
                        .isPresent()) {
                    limitDefault();
                }
            }
        }
        examined = fabric;
    }

    /** A host can write its own table, and a switch that restarts may be left with the limited key, so both must agree. */
    private boolean wasLimited(FabricPort port, PortKeys own, Fabric fabric) {
        Optional<PortKeys> facing = enforcing(fabric, port.peer());
        if (!own.managed()) {
            // A provisional table, which reads as empty, shows that a Heddle was here last.
return held(port.guid()) == null && !own.table().isEmpty() && facing.filter(PortKeys::limitsDefault).isPresent();
        }
        return own.limitsDefault() && (port.isActive() || !isOurs(port, fabric)) && !live.hasRestarted(port, own, fabric)
                && facing.map(PortKeys::limitsDefault).orElse(true);
    }

    /**
 * A port that restarts between the reading of its state and of its table seems to work with the factory's key. Only a
 * master reads the table again before it activates the port.
 */
private boolean mayBeMisread(FabricPort port, PortKeys keys, boolean asMaster) {
 return isLoneDefault(keys) && (!port.isActive() || (!keys.limitsDefault() && !asMaster && held(port.guid()) != null));
}

/** Costs time only for the nodes that have changed since the last call. */
    public synchronized void note(Fabric fabric, boolean asMaster) {
        examine(fabric);
        for (FabricNode node : fabric.changedSince(noted)) {
            for (FabricPort port : node.endPorts()) {
                PortKeys.of(node, port)
                        .filter(keys -> keys.managed() && !mayBeMisread(port, keys, asMaster))
                        .ifPresent(keys -> {
                            Held now = new Held(letThrough(keys.table(), fabric, port), port.peer());
                            if (!now.equals(seen.put(port.guid(), now))) {
                                forgetDerived();
                            }
                        });
            }
        }
        noted = fabric;
    }

    /** A host can write its own table, and a key that its switch port stops is not one that it was given. */
    private static List<PKey> letThrough(List<PKey> table, Fabric fabric, FabricPort port) {
        return enforcing(fabric, port.peer())
                .filter(facing -> !facing.passesAll(table))
                .map(facing -> Slots.normalized(table.stream()
                        .map(key -> facing.table().contains(key) ? key : PKey.NONE)
                        .toList()))
                .orElse(table);
    }

    /** A table without any key tells nothing, not even how the port belonged to the default partition. */
    private @Nullable Held held(Guid port) {
        Held own = seen.get(port);
        List<PKey> earlier = stored.get(port);
        return own != null && !own.table().isEmpty() ? own : earlier == null ? null : new Held(earlier, null);
    }

    /**
     * The partitions, by their low 15 bits, that the policy has not claimed and in which ports have been seen. The
     * default partition is among them only if it has limited members.
     */
    public Set<PKey> inheritedPartitions(PartitionPolicy policy) {
        return inherited(policy).partitions();
    }

    /** The tables that say more than the policy does. The same object until they change. */
    public Map<Guid, List<PKey>> inheritedTables(PartitionPolicy policy) {
        return inherited(policy).tables();
    }

    private synchronized Inherited inherited(PartitionPolicy policy) {
        Inherited known = inherited;
        if (known != null && known.claimed().equals(policy.claimed())) {
            return known;
        }
        boolean keepsDefault = limitsDefault(policy);
        Set<PKey> partitions = new HashSet<>(keepsDefault ? Set.of(Partition.DEFAULT_KEY) : Set.of());
        Map<Guid, List<PKey>> tables = new HashMap<>();
        for (Guid port : Sets.union(seen.keySet(), stored.keySet())) {
            Held last = held(port);
            for (PKey key : last == null ? List.<PKey>of() : last.table()) {
                PKey partition = key.limited();
                if (key.isValid()
                        && (partition.equals(Partition.DEFAULT_KEY)
                                ? keepsDefault
                                : !policy.claimed().contains(partition))) {
                    partitions.add(partition);
                    tables.put(port, Objects.requireNonNull(last).table());
                }
            }
        }
        known = new Inherited(policy.claimed(), Set.copyOf(partitions), Map.copyOf(tables));
        inherited = known;
        return known;
    }
}
