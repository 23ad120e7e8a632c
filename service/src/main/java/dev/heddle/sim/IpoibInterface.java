package dev.heddle.sim;

import dev.heddle.ib.Gid;
import dev.heddle.ib.PKey;
import dev.heddle.ib.mad.Attribute;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.Method;
import dev.heddle.ib.sa.McMemberRecord;
import dev.heddle.ib.sa.PathRecord;
import dev.heddle.ib.sa.Sa;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A host's IPoIB interface on one partition, from when it comes up until it forgets its groups. */
final class IpoibInterface {
    private static final Duration SECOND = Duration.ofSeconds(1);
    private static final Duration JOIN_TIMEOUT = Duration.ofSeconds(3);
    private static final int MAX_BACKOFF_SECONDS = 16;
    private static final int RETRIES = 3;
    private static final long IPV4 = 0xFF12_401B_0000_0000L;
    private static final long IPV6 = 0xFF12_601B_0000_0000L;

    final PKey key;

    /** What the SA answered to each join. */
    final Map<Gid, McMemberRecord> joined = new TreeMap<>();

    final List<PathRecord> paths = new ArrayList<>();

    /** Linux has one join or leave of a group in flight at a time, so the repeat of one cannot undo the next. */
    private final Set<Gid> busy = new HashSet<>();

    private final SimFabric fabric;
    private final SimHost host;
    private boolean stopped;

    private IpoibInterface(SimFabric fabric, SimHost host, PKey key) {
        this.fabric = fabric;
        this.host = host;
        this.key = key;
    }

    static IpoibInterface start(SimFabric fabric, SimHost host, PKey key) {
        IpoibInterface started = new IpoibInterface(fabric, host, key);
        started.later(Duration.ZERO, () -> started.join(Gid.ipoibBroadcast(key), 1));
        return started;
    }

    void stop() {
        stopped = true;
    }

    boolean isSettled() {
        return joined.keySet().containsAll(wanted().keySet());
    }

    /** Does nothing for a group that belongs to another interface. */
    void joinAnew(Gid group) {
        if (host.subscriptionsOn(key).containsKey(group)) {
            joined.remove(group);
            if (joined.containsKey(Gid.ipoibBroadcast(key))) {
                join(group, 1);
            }
        }
    }

    void unsubscribe(Gid group) {
        McMemberRecord held = joined.remove(group);
        if (held != null) {
            leave(group, held.get(McMemberRecord.JOIN_STATE), RETRIES);
        }
    }

    /** Broadcast and all hosts; with IPv6 also all nodes, its solicited-node group, and all routers to send to. */
    private Map<Gid, Integer> wanted() {
        Map<Gid, Integer> groups = host.subscriptionsOn(key);
        long partition = (long) key.value() << Short.SIZE;
        groups.put(Gid.ipoibBroadcast(key), HostRequests.FULL_MEMBER);
        groups.put(new Gid(IPV4 | partition, 1), HostRequests.FULL_MEMBER);
        if (host.ipv6) {
            groups.put(new Gid(IPV6 | partition, 1), HostRequests.FULL_MEMBER);
            groups.put(
                    new Gid(IPV6 | partition, 0x1_FF00_0000L | (host.port.guid.value() & 0xFF_FFFF)),
                    HostRequests.FULL_MEMBER);
            groups.put(new Gid(IPV6 | partition, 2), HostRequests.SEND_ONLY_FULL_MEMBER);
        }
        return groups;
    }

    private void join(Gid group, int backoffSeconds) {
        Integer joinState = wanted().get(group);
        if (joinState == null || joined.containsKey(group) || !busy.add(group)) {
            return;
        }
        McMemberRecord broadcast = joined.get(Gid.ipoibBroadcast(key));
        Mad request = broadcast == null
                ? HostRequests.joinBroadcast(host.sa.gid(), key)
                : HostRequests.join(group, host.sa.gid(), joinState, broadcast);
        ask(request, JOIN_TIMEOUT, response -> {
            busy.remove(group);
            Optional<McMemberRecord> record = response.map(mad -> mad.attribute(McMemberRecord.TYPE))
                    .filter(reply ->
                            check(HostRequests.isUsable(reply, request.attribute(McMemberRecord.TYPE)), reply));
            if (!joinState.equals(wanted().getOrDefault(group, joinState))) {
                join(group, 1);
            } else if (record.isPresent()) {
                adopt(group, record.get());
            } else {
                int longer = Math.min(2 * backoffSeconds, MAX_BACKOFF_SECONDS);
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
        busy.add(group);
        ask(HostRequests.leave(group, host.sa.gid(), joinState), JOIN_TIMEOUT, response -> {
            if (response.isEmpty() && retries > 0) {
                leave(group, joinState, retries - 1);
            } else {
                busy.remove(group);
                join(group, 1);
            }
        });
    }

    private void askPaths() {
        SimPort partner = host.partner;
        if (partner == null) {
            return;
        }
        for (Mad request :
                HostRequests.paths(host.sa.gid(), Gid.of(host.sa.gid().high(), partner.guid), key)) {
            PathRecord asked = request.attribute(PathRecord.TYPE);
            ask(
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
            fabric.journal.refuse(SimRefusal.Kind.BAD_RESPONSE, host.port, "Linux could not use " + reply);
        }
        return usable;
    }

    private void ask(Mad request, Duration timeout, Consumer<Optional<Mad>> callback) {
        host.sa.ask(request, timeout, response -> {
            if (!stopped) {
                callback.accept(response);
            }
        });
    }

    private void later(Duration delay, Runnable action) {
        fabric.time.schedule(delay.toNanos(), () -> {
            if (!stopped) {
                action.run();
            }
        });
    }
}
