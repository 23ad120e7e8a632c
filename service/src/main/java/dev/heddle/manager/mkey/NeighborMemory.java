package dev.heddle.manager.mkey;

import dev.heddle.format.KeyFiles;
import dev.heddle.ib.Guid;
import dev.heddle.ib.port.Ticker;
import dev.heddle.model.fabric.Fabric;
import dev.heddle.model.fabric.FabricNode;
import dev.heddle.model.fabric.FabricPort;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.Port;
import dev.heddle.model.topology.PortAddress;
import dev.heddle.model.topology.PortId;
import dev.heddle.util.change.StoreException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Who was last seen behind each port. A port that guards Gets tells its GUID only to whoever has its key, which follows from
 * that GUID. It holds no secret. The sweep owns it, but any thread may read it or note a peer.
 */
public final class NeighborMemory {
    private static final Logger LOG = System.getLogger(NeighborMemory.class.getName());
    private static final Duration DATABASE_PATIENCE = Duration.ofSeconds(2);
    private static final Duration PEER_PATIENCE = Duration.ofSeconds(25);
    private static final Duration BETWEEN_READINGS = Duration.ofMinutes(1);

    /** Where it outlives the process, on the manager's own disk, so that a restart needs no database. */
    public interface Store {
        Map<PortAddress, PortAddress> load();

        /** Is durable on return. Throws {@link StoreException} if it fails. */
        void save(Map<PortAddress, PortAddress> neighbors);

        static Store inMemory() {
            AtomicReference<Map<PortAddress, PortAddress>> saved = new AtomicReference<>(Map.of());
            return new Store() {
                @Override
                public Map<PortAddress, PortAddress> load() {
                    return Optional.ofNullable(saved.get()).orElseThrow();
                }

                @Override
                public void save(Map<PortAddress, PortAddress> neighbors) {
                    saved.set(Map.copyOf(neighbors));
                }
            };
        }
    }

    private record PeerCall(PortAddress place, long nanos) {}

    private final Store store;
    private final Supplier<List<Node>> recorded;
    private final Executor database;
    private final Ticker ticker;
    private final Map<PortAddress, PortAddress> known;
    private final AtomicReference<@Nullable Map<PortAddress, PortAddress>> fetched = new AtomicReference<>();
    private final AtomicBoolean saveQueued = new AtomicBoolean();
    private Fabric examined = Fabric.EMPTY;
    private Set<PortAddress> askedAbout = Set.of();
    private long askedAt;
    private volatile @Nullable PeerCall lastCall;
    private volatile boolean fetching;
    private volatile boolean unsaved;
    private volatile String failure = "";

    /** @param recorded the nodes in the database, as the master last saw them; a later one overrides an earlier */
    public NeighborMemory(Store store, Supplier<List<Node>> recorded, Executor database, Ticker ticker) {
        this.store = store;
        this.recorded = recorded;
        this.database = database;
        this.ticker = ticker;
        known = new ConcurrentHashMap<>(store.load());
    }

    public Optional<PortAddress> behind(PortAddress place, ListedKeys listed) {
        return Optional.ofNullable(known.get(place))
                .or(() -> Optional.ofNullable(listed.neighbors().get(place)));
    }

    /** A live view, with the cables of nodes that are away. */
    public Map<PortAddress, PortAddress> all() {
        return Collections.unmodifiableMap(known);
    }

    /** Why the memory could not be saved; empty if it could. */
    public String failure() {
        return failure;
    }

    /**
     * Notes a fabric's cables. They are saved only if one is new, and so never for a repair.
     *
     * @param needed whether they must be saved before any port gets a key; otherwise they serve a later change of keys
     */
    public void learn(Fabric fabric, boolean needed) {
        for (FabricNode node : fabric.changedSince(examined)) {
            cablesOf(node, fabric).forEach(this::put);
        }
        examined = fabric;
        if (needed) {
            save();
        } else if (unsaved && saveQueued.compareAndSet(false, true)) {
            database.execute(() -> {
                saveQueued.set(false);
                save();
            });
        }
    }

    private synchronized void save() {
        if (unsaved) {
            unsaved = false;
            try {
                store.save(known);
                failure = "";
            } catch (StoreException e) {
                unsaved = true;
                failure = String.valueOf(e.getMessage());
            }
        }
    }

    /** Takes another manager's word for where it is. It keeps its own port's lease from ending, so it would never be found. */
    public void notePeer(PortAddress place, PortAddress peer) {
        put(place, peer);
    }

    /** Notes that another manager has called through the switch behind this port. */
    public void notePeerBeyond(PortAddress place) {
        lastCall = new PeerCall(place, ticker.nanos());
    }

    /** Whether another manager has lately found its way to this one through that port. */
    public boolean hasPeerBeyond(PortAddress place) {
        PeerCall call = lastCall;
        return call != null && call.place().equals(place) && ticker.nanos() - call.nanos() < PEER_PATIENCE.toNanos();
    }

    /** By each of a node's cabled ports, the far end. */
    public static Map<PortAddress, PortAddress> cablesOf(FabricNode node, Fabric fabric) {
        Map<PortAddress, PortAddress> cables = new HashMap<>();
        for (FabricPort port : node.ports()) {
            Optional.ofNullable(port.peer()).flatMap(fabric::port).ifPresent(far -> cables.put(at(port), at(far)));
        }
        return cables;
    }

    public static PortAddress at(FabricPort port) {
        return new PortAddress(port.guid(), port.number());
    }

    private boolean put(PortAddress place, PortAddress far) {
        boolean isNews =
                !far.equals(known.get(place)) && (known.containsKey(place) || known.size() < KeyFiles.MAX_ENTRIES);
        if (isNews) {
            known.put(place, far);
            unsaved = true;
        }
        return isNews;
    }

    /**
     * Has the database asked who is behind these ports, as another master may have seen cables that this manager has not.
     * It never waits. Returns whether it has learnt of another neighbour, from this reading or an earlier one.
     */
    public boolean lookUp(Set<PortAddress> silent) {
        long now = ticker.nanos();
        boolean outdated = now - askedAt > BETWEEN_READINGS.toNanos();
        if (!fetching && (outdated || (fetched.get() == null && !askedAbout.containsAll(silent)))) {
            fetched.set(null);
            askedAbout = silent;
            askedAt = now;
            fetching = true;
            database.execute(this::fetch);
        }
        Map<PortAddress, PortAddress> cables = fetched.getAndSet(null);
        if (cables == null) {
            return false;
        }
        boolean learnt = false;
        for (Map.Entry<PortAddress, PortAddress> cable : cables.entrySet()) {
            if (silent.contains(cable.getKey()) || !known.containsKey(cable.getKey())) {
                learnt |= put(cable.getKey(), cable.getValue());
            }
        }
        return learnt;
    }

    /** Whether the database's answer is there for the next {@link #lookUp}, or is worth waiting for. */
    public boolean isAwaited() {
        return (fetching && ticker.nanos() - askedAt < DATABASE_PATIENCE.toNanos()) || fetched.get() != null;
    }

    private void fetch() {
        try {
            fetched.set(cablesOf(recorded.get()));
        } catch (StoreException e) {
            LOG.log(Level.DEBUG, "The recorded cables were not read", e);
        } finally {
            fetching = false;
        }
    }

    private static Map<PortAddress, PortAddress> cablesOf(List<Node> nodes) {
        Map<PortId, Guid> guids = new HashMap<>();
        nodes.forEach(node ->
                node.ports().forEach(port -> guids.put(new PortId(node.guid(), port.number()), port.guid())));
        Map<PortAddress, PortAddress> cables = new HashMap<>();
        for (Node node : nodes) {
            for (Port port : node.ports()) {
                PortId peer = port.peer();
                Guid farGuid = peer == null ? null : guids.get(peer);
                if (peer != null && farGuid != null) {
                    PortAddress near = new PortAddress(port.guid(), port.number());
                    PortAddress far = new PortAddress(farGuid, peer.number());
                    cables.put(near, far);
                    cables.put(far, near);
                }
            }
        }
        return cables;
    }
}
