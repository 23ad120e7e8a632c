package dev.heddle.sim;

import dev.heddle.ib.Gid;
import dev.heddle.ib.Guid;
import dev.heddle.ib.PKey;
import dev.heddle.ib.sa.McMemberRecord;
import dev.heddle.ib.sa.PathRecord;
import dev.heddle.model.topology.PortId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/** The Linux hosts behind a simulated fabric's adapters. They do nothing until they are started. */
public final class SimHosts {
    private static final int ONE_IPV6_HOST_IN = 6;
    /** Each takes an MLID for its solicited-node group, so a large fabric could not have IPv6 everywhere. */
    private static final int MAX_IPV6_HOSTS = 16;

    private final SimFabric fabric;
    private final List<SimHost> hosts = new ArrayList<>();
    private Predicate<PKey> children = key -> false;

    SimHosts(SimFabric fabric) {
        this.fabric = fabric;
    }

    /** From now on each host joins its IPoIB groups and asks for paths whenever its port becomes Active. */
    public void start() {
        fabric.time.run(() -> {
            List<SimPort> ports = fabric.ports.stream().filter(SimPort::isHost).toList();
            for (int i = hosts.size(); i < ports.size(); i++) {
                boolean ipv6 = i % ONE_IPV6_HOST_IN == 0 && i / ONE_IPV6_HOST_IN < MAX_IPV6_HOSTS;
                SimPort partner = ports.size() == 1 ? null : ports.get((i + ports.size() / 2) % ports.size());
                SimHost host = new SimHost(fabric, ports.get(i), ipv6, partner, key -> children.test(key));
                hosts.add(host);
                host.port.host = host;
                host.restart();
            }
        });
    }

    /**
     * From now on each host also runs a child interface in those of these partitions that its port holds.
     *
     * @param partitions is given the low 15 bits of a key
     */
    public void runChildInterfaces(Predicate<PKey> partitions) {
        fabric.time.run(() -> {
            children = partitions;
            hosts.forEach(SimHost::keysChanged);
        });
    }

    /** Has a program on a host join a group, now and after each restart of its interface. */
    public void join(PortId port, Gid group, boolean sendOnly) {
        fabric.time.run(() ->
                host(port).subscribe(group, sendOnly ? HostRequests.SEND_ONLY_FULL_MEMBER : HostRequests.FULL_MEMBER));
    }

    public void leave(PortId port, Gid group) {
        fabric.time.run(() -> host(port).unsubscribe(group));
    }

    /**
     * Starts a virtual function, whose GUID the host registers as an alias.
     *
     * @param guid zero to have the manager choose one
     */
    public void addVirtualFunction(PortId port, int index, Guid guid) {
        fabric.time.run(() -> host(port).functions.add(index, guid));
    }

    public void removeVirtualFunction(PortId port, int index) {
        fabric.time.run(() -> host(port).functions.remove(index));
    }

    /** By index, the GUIDs of the virtual functions that have their link and have joined the broadcast group. */
    public Map<Integer, Guid> virtualFunctions(PortId port) {
        return fabric.time.call(() -> host(port).functions.working());
    }

    /** The hosts whose port is Active and that still wait for a join, on any interface. */
    public List<PortId> unsettled() {
        return fabric.time.call(() -> hosts.stream()
                .filter(host -> !host.isSettled())
                .map(host -> host.port.id())
                .toList());
    }

    /** The groups that a host believes it is in, as the SA described them. */
    public Map<Gid, McMemberRecord> memberships(PortId port) {
        return fabric.time.call(() -> host(port).joined());
    }

    /**
     * How a host's groups differ from the broadcast group of their interface, and from what the SA serves now. A host
     * without ClientReregister cannot be told of a change, and differs until its link has been down.
     */
    public List<String> disagreements(PortId port, Function<Gid, Optional<GroupValues>> served) {
        return fabric.time.call(() -> host(port).interfaces().stream()
                .flatMap(each ->
                        each.joined.keySet().stream().flatMap(mgid -> disagreement(each, mgid, served).stream()))
                .map(text -> port + " " + text)
                .toList());
    }

    private static Optional<String> disagreement(
            IpoibInterface on, Gid mgid, Function<Gid, Optional<GroupValues>> served) {
        GroupValues held = GroupValues.of(Objects.requireNonNull(on.joined.get(mgid)));
        GroupValues broadcast = Optional.ofNullable(on.joined.get(Gid.ipoibBroadcast(on.key)))
                .map(GroupValues::of)
                .orElse(held);
        String claim = "holds " + mgid + " as " + held + ", but ";
        if (!held.fitsInterfaceOf(broadcast)) {
            return Optional.of(claim + "its broadcast group as " + broadcast);
        }
        Optional<GroupValues> now = served.apply(mgid);
        return now.equals(Optional.of(held))
                ? Optional.empty()
                : Optional.of(
                        claim + "the SA has " + now.map(GroupValues::toString).orElse("no such group"));
    }

    /** The paths that the SA has given a host since its interfaces came up. */
    public List<PathRecord> paths(PortId port) {
        return fabric.time.call(() -> host(port).paths());
    }

    Iterable<SimHost> all() {
        return hosts;
    }

    private SimHost host(PortId port) {
        SimHost host = fabric.port(port).host;
        if (host == null) {
            throw new IllegalArgumentException("no simulated host runs at " + port);
        }
        return host;
    }
}
