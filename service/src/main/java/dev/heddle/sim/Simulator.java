package dev.heddle.sim;

import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.ib.NodeType;
import dev.heddle.ib.PKey;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.ib.port.MadPort;
import dev.heddle.ib.port.Role;
import dev.heddle.ib.port.Ticker;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.Topology;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** A fabric that has just been powered on: its links are at Init and its switches hold stale tables. Thread-safe. */
public final class Simulator {
    private static final Instant SIMULATED_EPOCH = Instant.parse("2025-01-01T00:00:00Z");

    private final Topology topology;
    final SimFabric fabric;
    private final Controls controls;

    public Simulator(Topology topology, SimSettings settings) {
        this.topology = topology;
        this.fabric = new SimFabric(topology, settings);
        this.controls = new Controls(fabric);
    }

    /** The fabric as it was built, whatever has been done to it since. */
    public Topology topology() {
        return topology;
    }

    /** Where a manager sits unless told otherwise: the first cabled host, or failing that the first end port. */
    public PortId defaultPort() {
        return topology.endPorts().stream()
                .filter(end -> end.node().type() == NodeType.ADAPTER
                        && !end.node().isAggregationNode()
                        && end.port().peer() != null)
                .findFirst()
                .or(() -> topology.endPorts().stream().findFirst())
                .orElseThrow(() -> new IllegalArgumentException("the fabric has no port for a manager"))
                .id();
    }

    public MadPort.Opener opener() {
        return opener(defaultPort());
    }

    public MadPort.Opener opener(PortId at) {
        return role -> open(at, role);
    }

    /** Attaches a process to a port of an adapter or router, or to port 0 of a switch. */
    public SimulatedPort open(PortId at, Role role) {
        return fabric.time.call(() -> {
            SimPort port = fabric.port(at);
            if (!port.isEndPort()) {
                throw new IllegalArgumentException("a process on a switch uses port 0, not " + at);
            }
            return new SimulatedPort(fabric, port, role);
        });
    }

    /** Kills every process at a port, as {@code kill -9} would. */
    public void kill(PortId at) {
        fabric.time.run(() -> fabric.port(at).clients.forEach(SimulatedPort::close));
    }

    public Controls controls() {
        return controls;
    }

    public SimHosts hosts() {
        return fabric.hosts;
    }

    public SimTraffic traffic() {
        return fabric.traffic;
    }

    /** A port's registers, read without a MAD. */
    public PortInfo portInfo(PortId port) {
        return fabric.time.call(() -> fabric.port(port).info());
    }

    public CongestionState congestion(PortId endPort) {
        return fabric.time.call(() -> fabric.port(endPort).congestion);
    }

    /** By index, the alias GUIDs in a port's table. */
    public Map<Integer, Guid> aliases(PortId id) {
        return fabric.time.call(() -> Map.copyOf(fabric.port(id).aliases));
    }

    /** A port's whole P_Key table. */
    public List<PKey> keys(PortId id) {
        return fabric.time.call(() -> {
            SimPort port = fabric.port(id);
            return IntStream.range(0, port.keySlots()).mapToObj(port::key).toList();
        });
    }

    /** The port by which a switch forwards a unicast LID, or 255. */
    public int route(Guid switchGuid, Lid lid) {
        return fabric.time.call(() -> fabric.node(switchGuid).tables().route(lid.value()));
    }

    public VendorRouting vendorRouting(Guid switchGuid) {
        return fabric.time.call(() -> fabric.node(switchGuid).tables().vendorRouting());
    }

    public Ticker ticker() {
        return fabric.time;
    }

    /** The time of day that goes with {@link #ticker}. */
    public InstantSource clock() {
        return fabric.settings.simulatedTime()
                ? () -> SIMULATED_EPOCH.plusNanos(fabric.time.nanos())
                : InstantSource.system();
    }

    /** Runs an action later, within whichever call is then waiting: in the middle of a sweep, if one is under way. */
    public void schedule(Duration delay, Runnable action) {
        fabric.time.run(() -> fabric.time.schedule(delay.toNanos(), action));
    }

    /**
     * On simulated time, has a party stepped whenever anyone else waits: after a delivery, and at least every 25 ms. A
     * step may itself wait, and is not entered again meanwhile. So a manager that must answer while it sweeps is two
     * parties, one of which only polls its port.
     *
     * @return removes the party
     */
    public Runnable addParty(Runnable step) {
        return fabric.time.call(() -> fabric.time.addParty(step));
    }

    /** Lets time pass, with its events and the steps of all parties. */
    public void runFor(Duration time) {
        runUntil(() -> false, time);
    }

    /** Lets the time pass in which a link trains. */
    public void awaitTraining() {
        runFor(fabric.settings.training());
    }

    /** Returns whether the condition came true within the limit. It is tested after every event, so keep it cheap. */
    public boolean runUntil(BooleanSupplier condition, Duration limit) {
        return fabric.time.call(() -> fabric.time.await(Timeline.NO_CLIENT, condition, limit.toNanos()));
    }

    /**
     * Calls a hook after each SMP Set that succeeds, before its reply leaves. The hook may audit or use the controls.
     *
     * @return removes the hook
     */
    public Runnable onSet(Consumer<AppliedSet> hook) {
        return fabric.journal.addHook(hook);
    }

    public Tally tally() {
        return fabric.time.call(fabric.journal::tally);
    }

    /** The first 256 refusals since the log was last cleared. A correct manager on a calm fabric causes none. */
    public List<SimRefusal> refusals() {
        return fabric.time.call(fabric.journal::refusals);
    }

    public void clearRefusals() {
        fabric.time.run(fabric.journal::clearRefusals);
    }
}
