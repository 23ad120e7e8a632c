package dev.heddle.plan.keys;

import dev.heddle.ib.Guid;
import dev.heddle.ib.PKey;
import dev.heddle.model.fabric.Fabric;
import dev.heddle.model.fabric.FabricNode;
import dev.heddle.model.fabric.FabricPort;
import dev.heddle.model.topology.PortId;
import dev.heddle.policy.partition.Partition;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The P_Key tables that end ports last held, and what follows from them for ports that have restarted or moved. */
public final class KeyHistory {
    public static final KeyHistory NONE = new KeyHistory(port -> null);

    record Held(List<PKey> table, @Nullable PortId peer) {}

    private final Function<Guid, @Nullable Held> byPort;

    KeyHistory(Function<Guid, @Nullable Held> byPort) {
        this.byPort = byPort;
    }

    /**
     * A port that restarts during a sweep may still take its LID, and then looks set up. It shows by a lone default key,
     * full or limited as its maker chose, where another table was left. Only on a working adapter may another manager
     * have chosen that since.
     */
    boolean hasRestarted(FabricPort port, PortKeys keys, Fabric fabric) {
        if (!keys.managed() || !isLoneDefault(keys)) {
            return !keys.managed();
        }
        Held last = byPort.apply(port.guid());
        if (last == null) {
            return !port.isActive()
                    && !keys.limitsDefault()
                    && enforcing(fabric, port.peer()).isEmpty();
        }
        return !keys.table().equals(last.table())
                && (port.number() == 0
                        || !port.isActive()
                        || (isOurs(port, fabric) && !hasForeignSwitch(port, fabric)));
    }

    /** A new master points hosts at itself before it reads their keys, so only their switches show who wrote those. */
    private static boolean hasForeignSwitch(FabricPort port, Fabric fabric) {
        return Optional.ofNullable(port.peer())
                .flatMap(peer -> fabric.node(peer.node()))
                .filter(FabricNode::isSwitch)
                .flatMap(sw -> sw.port(0))
                .filter(management -> management.isManaged() && !isOurs(management, fabric))
                .isPresent();
    }

    /** If an adapter and its switch both restart during a sweep, nothing in the fabric shows that no manager chose the key. */
    boolean mayHoldFactoryKey(FabricPort port, PortKeys keys) {
        return port.number() != 0 && keys.table().equals(List.of(PKey.DEFAULT)) && byPort.apply(port.guid()) == null;
    }

    static boolean isOurs(FabricPort port, Fabric fabric) {
        return Optional.ofNullable(fabric.local())
                .flatMap(fabric::port)
                .filter(own -> own.info().lid().equals(port.info().masterSmLid()))
                .isPresent();
    }

    static boolean isLoneDefault(PortKeys keys) {
        return keys.table().size() == 1 && keys.table().get(0).limited().equals(Partition.DEFAULT_KEY);
    }

    /**
     * The tables from which to plan: those that ports hold, but for the ones that restarted ports held before, and that
     * switch ports lack because a host has moved or returned to them.
     */
    public Function<PortId, Optional<PortKeys>> restoredIn(Fabric fabric) {
        Map<PortId, PortKeys> restored = new HashMap<>();
        for (FabricNode node : fabric.nodes().values()) {
            for (FabricPort port : node.endPorts()) {
                Held last = byPort.apply(port.guid());
                PortKeys.of(node, port)
                        .filter(keys -> hasRestarted(port, keys, fabric))
                        .map(keys -> last == null || last.table().size() > keys.capacity()
                                ? keys.unmanaged()
                                : keys.holding(last.table()))
                        .ifPresent(keys -> restored.put(node.idOf(port), keys));
                PortId peer = port.peer();
                if (last != null && peer != null) {
                    // Where the port and its switch port agree on other keys, another manager has written both since.
                    List<PKey> own = Optional.ofNullable(restored.get(node.idOf(port)))
                            .or(() -> PortKeys.of(node, port))
                            .map(PortKeys::table)
                            .orElse(last.table());
                    enforcing(fabric, peer)
                            .filter(facing -> !peer.equals(last.peer())
                                    || !(facing.passesAll(last.table()) || facing.passesAll(own)))
                            .filter(facing -> last.table().size() <= facing.capacity())
                            .ifPresent(facing -> restored.put(peer, facing.holding(last.table())));
                }
            }
        }
        return id -> Optional.ofNullable(restored.get(id)).or(() -> PortKeys.in(fabric, id));
    }

    static Optional<PortKeys> enforcing(Fabric fabric, @Nullable PortId switchPort) {
        return Optional.ofNullable(switchPort)
                .flatMap(id -> PortKeys.in(fabric, id))
                .filter(PortKeys::enforcing);
    }
}
