package dev.heddle.sim;

import dev.heddle.ib.perf.PortCounter;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.traffic.Traffic;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The data that a simulated fabric carries, as its port counters show it. No data packet is really moved. */
public final class SimTraffic {
    private static final long REPLAN_AFTER = Duration.ofSeconds(2).toNanos();
    /** How fast PortXmitWait rises on a port that waits all the time. */
    private static final double TICKS_PER_SECOND = 250e6;

    private final SimFabric fabric;
    private @Nullable Workload workload;
    private long nextPlan;
    private volatile List<Traffic> jobs = List.of();

    SimTraffic(SimFabric fabric) {
        this.fabric = fabric;
    }

    /** From now on the hosts exchange data that ebbs and flows, along the routes that the switches hold. */
    public void startWorkload() {
        startWorkload(List.of());
    }

    /** @param unannounced jobs of which no manager was told. Each runs while no announced job has any of its ports. */
    public void startWorkload(List<Traffic> unannounced) {
        fabric.time.run(() -> workload = new Workload(fabric, List.copyOf(unannounced)));
    }

    /** Has the workload follow these announced jobs from its next plan on. It takes no lock. */
    public void runJobs(List<Traffic> announced) {
        jobs = List.copyOf(announced);
    }

    /**
     * Offers a port a steady load until its link goes down. A workload overrides it.
     *
     * @param share of the line rate; what exceeds 1 shows as PortXmitWait
     */
    public void load(PortId id, double share) {
        fabric.time.run(() -> {
            SimPort port = fabric.port(id);
            carry(port, Math.min(share, 1) * port.bytesPerSecond(), share);
        });
    }

    /** Makes a counter rise at once. */
    public void count(PortId id, PortCounter counter, long amount) {
        fabric.time.run(() -> fabric.port(id).meter().add(counter, amount));
    }

    /** Clears all of a port's counters behind the manager's back, as {@code perfquery -R} would. */
    public void clear(PortId id) {
        fabric.time.run(() -> {
            Meter meter = meter(fabric.port(id));
            PortCounter.ALL.forEach(meter::clearNarrow);
            PortCounter.ALL.forEach(meter::clearWide);
        });
    }

    /** What a port has truly counted since power-on, with no limit and no clearing. */
    public long total(PortId id, PortCounter counter) {
        return fabric.time.call(() -> meter(fabric.port(id)).count(counter));
    }

    /** A port's meter, up to date. */
    Meter meter(SimPort port) {
        long now = fabric.time.nanos();
        if (workload != null && now >= nextPlan && workload.plan(now / 1e9, jobs, this)) {
            nextPlan = fabric.time.nanos() + REPLAN_AFTER;
        }
        Meter meter = port.meter();
        meter.settle(fabric.time.nanos());
        return meter;
    }

    /** Sets what a port sends and its peer receives. The offered share of the line rate decides how long it waits. */
    void carry(SimPort port, double bytesPerSecond, double offeredShare) {
        SimPort peer = port.linked();
        long now = fabric.time.nanos();
        if (peer != null) {
            double waiting = offeredShare > 1 ? 1 - 1 / offeredShare : 0;
            port.meter().transmit(now, bytesPerSecond, waiting * TICKS_PER_SECOND);
            peer.meter().receive(now, bytesPerSecond);
        }
    }

    void linkWentDown(SimPort port) {
        Meter meter = port.meter();
        meter.transmit(fabric.time.nanos(), 0, 0);
        meter.receive(fabric.time.nanos(), 0);
        meter.add(PortCounter.LINK_DOWNED, 1);
    }
}
