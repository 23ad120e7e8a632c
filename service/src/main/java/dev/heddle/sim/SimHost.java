package dev.heddle.sim;

import dev.heddle.ib.Gid;
import dev.heddle.ib.PKey;
import dev.heddle.ib.mad.Attribute;
import dev.heddle.ib.mad.ClassPortInfo;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.Method;
import dev.heddle.ib.sa.McMemberRecord;
import dev.heddle.ib.sa.PathRecord;
import dev.heddle.ib.sa.Sa;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The IPoIB interface of a Linux host, on the partition at index 0 of its port. */
final class SimHost {
    private static final Duration SECOND = Duration.ofSeconds(1);
    private static final Duration JOIN_TIMEOUT = Duration.ofSeconds(3);
    private static final int LONGEST_BACKOFF_SECONDS = 16;
    private static final int RETRIES = 3;
    private static final int OFFERS_SEND_ONLY_FULL = 1 << 12;
    private static final long IPV4 = 0xFF12_401B_0000_0000L;
    private static final long IPV6 = 0xFF12_601B_0000_0000L;

    final SimPort port;
    final SaClient sa;
    /** What the SA answered to each join that this host still believes in. */
    final Map<Gid, McMemberRecord> joined = new TreeMap<>();

    final List<PathRecord> paths = new ArrayList<>();

    private final SimFabric fabric;
    private final boolean ipv6;
    private final @Nullable SimPort partner;
    /** The groups of its programs, each with its JoinState. */
    private final Map<Gid, Integer> subscriptions = new TreeMap<>();

    private int epoch;
    private boolean sendOnlyFull;
    private PKey key = PKey.NONE;

    SimHost(SimFabric fabric, SimPort port, boolean ipv6, @Nullable SimPort partner) {
        this.fabric = fabric;
        this.port = port;
        this.ipv6 = ipv6;
        this.partner = partner;
        this.sa = new SaClient(fabric, port);
    }

    /** A change of state or LID, or ClientReregister: the host forgets its groups, and joins again if it can. */
    void restart() {
        epoch++;
        sa.cancelAll();
        joined.clear();
        paths.clear();
        key = port.key(0).full();
        if (port.isActive() && key.isValid()) {
            managerChanged();
            later(Duration.ZERO, () -> join(Gid.ipoibBroadcast(key), 1));
        }
    }

    /** A new manager alone does not make a host join again. */
    void managerChanged() {
        later(SECOND, () -> askClassPortInfo(RETRIES));
    }

    void keysChanged() {
        if (!port.key(0).full().equals(key)) {
            restart();
        }
    }

    boolean isSettled() {
        return !port.isActive() || !key.isValid() || joined.keySet().containsAll(wanted().keySet());
    }

    void subscribe(Gid group, int joinState) {
        subscriptions.put(group, joinState);
        joined.remove(group);
        if (joined.containsKey(Gid.ipoibBroadcast(key))) {
            join(group, 1);
        }
    }

    void unsubscribe(Gid group) {
        McMemberRecord held = subscriptions.remove(group) == null ? null : joined.remove(group);
        if (held != null) {
            leave(group, held.get(McMemberRecord.JOIN_STATE), RETRIES);
        }
    }

    /** Broadcast and all hosts; with IPv6 also all nodes, its solicited-node group, and all routers to send to. */
    private Map<Gid, Integer> wanted() {
        Map<Gid, Integer> groups = new TreeMap<>(subscriptions);
        long partition = (long) key.value() << Short.SIZE;
        groups.put(Gid.ipoibBroadcast(key), HostRequests.FULL_MEMBER);
        groups.put(new Gid(IPV4 | partition, 1), HostRequests.FULL_MEMBER);
        if (ipv6) {
            groups.put(new Gid(IPV6 | partition, 1), HostRequests.FULL_MEMBER);
            groups.put(
                    new Gid(IPV6 | partition, 0x1_FF00_0000L | (port.guid.value() & 0xFF_FFFF)),
                    HostRequests.FULL_MEMBER);
            groups.put(new Gid(IPV6 | partition, 2), HostRequests.SEND_ONLY_FULL_MEMBER);
        }
        return groups;
    }

    private void askClassPortInfo(int retries) {
        sa.ask(HostRequests.classPortInfo(), SECOND, response -> {
            if (response.isPresent()) {
                int offers = response.get().attribute(ClassPortInfo.TYPE).get(ClassPortInfo.CAPABILITY_MASK_2);
                sendOnlyFull = (offers & OFFERS_SEND_ONLY_FULL) != 0;
            } else if (retries > 0) {
                later(SECOND, () -> askClassPortInfo(retries - 1));
            }
        });
    }

    private void join(Gid group, int backoffSeconds) {
        Integer joinState = wanted().get(group);
        if (joinState == null || joined.containsKey(group)) {
            return;
        }
        McMemberRecord broadcast = joined.get(Gid.ipoibBroadcast(key));
        Mad request = broadcast == null
                ? HostRequests.joinBroadcast(sa.gid(), key)
                : HostRequests.join(group, sa.gid(), sendOnlyFull ? joinState : HostRequests.FULL_MEMBER, broadcast);
        sa.ask(request, JOIN_TIMEOUT, response -> {
            Optional<McMemberRecord> record = response.map(mad -> mad.attribute(McMemberRecord.TYPE))
                    .filter(reply ->
                            check(HostRequests.isUsable(reply, request.attribute(McMemberRecord.TYPE)), reply));
            if (record.isPresent()) {
                adopt(group, record.get());
            } else {
                int longer = Math.min(2 * backoffSeconds, LONGEST_BACKOFF_SECONDS);
                later(Duration.ofSeconds(backoffSeconds), () -> join(group, longer));
            }
        });
    }

    private void adopt(Gid group, McMemberRecord record) {
        if (!wanted().containsKey(group)) {
            leave(group, record.get(McMemberRecord.JOIN_STATE), RETRIES);
            return;
        }
        joined.put(group, record);
        if (group.equals(Gid.ipoibBroadcast(key))) {
            // A send-only join comes with the first packet for the group, which is later than the others.
            wanted().forEach((other, joinState) -> later(
                    joinState == HostRequests.FULL_MEMBER ? Duration.ZERO : SECOND.multipliedBy(2),
                    () -> join(other, 1)));
            later(SECOND, this::askPaths);
        }
    }

    private void leave(Gid group, int joinState, int retries) {
        sa.ask(HostRequests.leave(group, sa.gid(), joinState), JOIN_TIMEOUT, response -> {
            if (response.isEmpty() && retries > 0 && !wanted().containsKey(group)) {
                leave(group, joinState, retries - 1);
            }
        });
    }

    private void askPaths() {
        if (partner == null) {
            return;
        }
        for (Mad request : HostRequests.paths(sa.gid(), Gid.of(sa.gid().high(), partner.guid), key)) {
            PathRecord asked = request.attribute(PathRecord.TYPE);
            sa.ask(
                    request,
                    SECOND,
                    response -> response.stream()
                            .flatMap(mad -> mad.method() == Method.GET_RESPONSE
                                    ? Stream.of(mad.attribute(PathRecord.TYPE))
                                    : Sa.records(mad, PathRecord.TYPE).stream())
                            .filter(reply -> check(HostRequests.isUsable(reply, asked), reply))
                            .forEach(paths::add));
        }
    }

    private boolean check(boolean usable, Attribute<?> reply) {
        if (!usable) {
            fabric.journal.refuse(Refusal.Kind.BAD_RESPONSE, port, "Linux could not use " + reply);
        }
        return usable;
    }

    /** Runs an action unless the host restarts first. */
    private void later(Duration delay, Runnable action) {
        int scheduledIn = epoch;
        fabric.time.schedule(delay.toNanos(), () -> {
            if (epoch == scheduledIn) {
                action.run();
            }
        });
    }
}
