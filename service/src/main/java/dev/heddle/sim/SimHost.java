package dev.heddle.sim;

import dev.heddle.ib.Gid;
import dev.heddle.ib.PKey;
import dev.heddle.ib.sa.McMemberRecord;
import dev.heddle.ib.sa.PathRecord;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A Linux host, with an IPoIB interface on the partition at index 0 of its port, and child interfaces on others. */
final class SimHost {
    private static final Duration SECOND = Duration.ofSeconds(1);
    private static final int RETRIES = 3;
    private static final Duration CLASS_PORT_INFO_TIMEOUT = Duration.ofSeconds(3);

    final SimPort port;
    final SaClient sa;
    final VirtualFunctions functions;
    final boolean ipv6;
    final @Nullable SimPort partner;

    private final SimFabric fabric;
    private final Predicate<PKey> hasChild;

    /** The groups of its programs, each with its JoinState. */
    private final Map<Gid, Integer> subscriptions = new TreeMap<>();

    /** By full key. There are none while the port is not Active. */
    private final Map<PKey, IpoibInterface> interfaces = new TreeMap<>();

    private int epoch;
    private PKey parentKey = PKey.NONE;

    SimHost(SimFabric fabric, SimPort port, boolean ipv6, @Nullable SimPort partner, Predicate<PKey> hasChild) {
        this.fabric = fabric;
        this.port = port;
        this.ipv6 = ipv6;
        this.partner = partner;
        this.hasChild = hasChild;
        this.sa = new SaClient(fabric, port);
        this.functions = new VirtualFunctions(fabric, this);
    }

    /** A change of state or LID, or ClientReregister: the host forgets its groups, and joins again if it can. */
    void restart() {
        epoch++;
        sa.cancelAll();
        functions.restart();
        interfaces.values().forEach(IpoibInterface::stop);
        interfaces.clear();
        if (!keysInUse().isEmpty()) {
            managerChanged();
        }
        keysChanged();
    }

    /** A new manager alone does not make a host join again. */
    void managerChanged() {
        later(() -> askClassPortInfo(RETRIES));
    }

    /** A child interface runs while its key is in the table. The parent follows index 0, and disturbs no child. */
    void keysChanged() {
        PKey former = parentKey;
        parentKey = port.key(0).full();
        Set<PKey> keys = keysInUse();
        for (PKey key : List.copyOf(interfaces.keySet())) {
            if (!keys.contains(key) || key.equals(former) != key.equals(parentKey)) {
                Objects.requireNonNull(interfaces.remove(key)).stop();
            }
        }
        keys.forEach(key -> interfaces.computeIfAbsent(key, any -> IpoibInterface.start(fabric, this, key)));
    }

    private Set<PKey> keysInUse() {
        Set<PKey> keys = new TreeSet<>();
        for (int slot = 0; port.isActive() && slot < port.keySlots(); slot++) {
            PKey key = port.key(slot);
            if (key.isValid() && (slot == 0 || hasChild.test(key.limited()))) {
                keys.add(key.full());
            }
        }
        return keys;
    }

    Collection<IpoibInterface> interfaces() {
        return interfaces.values();
    }

    boolean isSettled() {
        return interfaces().stream().allMatch(IpoibInterface::isSettled);
    }

    /** What the SA answered to each join that this host still believes in. */
    Map<Gid, McMemberRecord> joined() {
        Map<Gid, McMemberRecord> joined = new TreeMap<>();
        interfaces().forEach(each -> joined.putAll(each.joined));
        return joined;
    }

    List<PathRecord> paths() {
        return interfaces().stream().flatMap(each -> each.paths.stream()).toList();
    }

    void subscribe(Gid group, int joinState) {
        subscriptions.put(group, joinState);
        interfaces().forEach(each -> each.joinAnew(group));
    }

    void unsubscribe(Gid group) {
        if (subscriptions.remove(group) != null) {
            interfaces().forEach(each -> each.unsubscribe(group));
        }
    }

    /** A program uses the child interface whose key is in the MGID, and otherwise the parent. */
    Map<Gid, Integer> subscriptionsOn(PKey key) {
        Map<Gid, Integer> groups = new TreeMap<>(subscriptions);
        groups.keySet().removeIf(group -> {
            PKey named = new PKey((int) (group.high() >>> Short.SIZE) & 0xFFFF);
            return !key.equals(named.isValid() && hasChild.test(named.limited()) ? named.full() : parentKey);
        });
        return groups;
    }

    private void askClassPortInfo(int retries) {
        sa.ask(HostRequests.classPortInfo(), CLASS_PORT_INFO_TIMEOUT, response -> {
            if (response.isEmpty() && retries > 0) {
                later(() -> askClassPortInfo(retries - 1));
            }
        });
    }

    /** Runs an action in a second, unless the host restarts first. */
    private void later(Runnable action) {
        int scheduledIn = epoch;
        fabric.time.schedule(SECOND.toNanos(), () -> {
            if (epoch == scheduledIn) {
                action.run();
            }
        });
    }
}
