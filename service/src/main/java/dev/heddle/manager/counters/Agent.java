package dev.heddle.manager.counters;

import dev.heddle.ib.Lid;
import dev.heddle.ib.LinkSpeed;
import dev.heddle.ib.perf.PerfCapabilities;
import dev.heddle.ib.perf.PortCounter;
import dev.heddle.ib.port.Address;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.Port;
import dev.heddle.model.topology.PortId;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One performance agent, which is a whole switch or one port of another node, and what has been learnt of it. The
 * monitor of its {@link CounterPoller} guards it.
 */
final class Agent {
    private static final double NARROW_COUNTER_BYTES = PortCounter.BYTES_PER_WORD * Math.pow(2, Integer.SIZE);
    private static final long MIN_PERIOD = Duration.ofSeconds(1).toNanos();

    final PortId id;
    List<PortId> ports = List.of();
    /** Those at FDR or faster, by number. Slower links have no FEC. */
    Set<Integer> fastPorts = Set.of();

    Lid lid = Lid.UNASSIGNED;

    @Nullable
    PerfCapabilities capabilities;

    @Nullable
    Address redirected;

    long lastPolled;
    boolean polledOnce;
    boolean busy;
    /** How the last poll ended. */
    boolean silent;

    boolean refused;
    private @Nullable EndPort followed;
    private double fastestBytesPerSecond;

    Agent(PortId id) {
        this.id = id;
    }

    void follow(EndPort endPort) {
        boolean unchanged = endPort.equals(followed);
        followed = endPort;
        if (unchanged) {
            return;
        }
        if (!lid.equals(endPort.port().lid())) {
            lid = endPort.port().lid();
            redirected = null;
        }
        List<Port> linked = (endPort.node().isSwitch() ? endPort.node().ports() : List.of(endPort.port()))
                .stream().filter(port -> port.peer() != null).toList();
        ports = linked.stream()
                .map(port -> new PortId(id.node(), port.number()))
                .toList();
        fastPorts = linked.stream()
                .filter(port -> port.speed().compareTo(LinkSpeed.FDR) >= 0)
                .map(Port::number)
                .collect(Collectors.toUnmodifiableSet());
        fastestBytesPerSecond = linked.stream()
                        .mapToDouble(port -> port.width().lanes() * port.speed().dataGbps())
                        .max()
                        .orElse(1)
                * 1e9
                / Byte.SIZE;
    }

    /** Narrow traffic counters that this manager clears are read before they can fill, but not more than once a second. */
    long period(long interval, boolean mayClear) {
        if (capabilities == null || capabilities.hasWideCounters() || !mayClear || silent) {
            return interval;
        }
        long halfFull = (long) (NARROW_COUNTER_BYTES / 2 / fastestBytesPerSecond * 1e9);
        return Math.min(interval, Math.max(halfFull, MIN_PERIOD));
    }
}
