package dev.heddle.manager.subnet;

import dev.heddle.ib.transport.Transport;
import dev.heddle.manager.congestion.CongestionWriter;
import dev.heddle.manager.counters.CounterPoller;
import dev.heddle.manager.counters.HealthSurvey;
import dev.heddle.manager.counters.LinkHealth;
import dev.heddle.manager.counters.LinkHold;
import dev.heddle.manager.counters.LinkMonitor;
import dev.heddle.manager.counters.Readings;
import dev.heddle.manager.counters.TrafficHistory;
import dev.heddle.manager.election.ManagerState;
import dev.heddle.manager.snapshot.PortStanding;
import dev.heddle.manager.snapshot.Snapshot;
import dev.heddle.manager.sweep.LinkHolds;
import dev.heddle.manager.sweep.Sweeper;
import dev.heddle.model.topology.PortId;
import dev.heddle.policy.port.PortPolicy;
import java.time.Duration;
import java.util.List;

/** What runs beside a subnet's sweeps for its ports and links: counters, bad links and congestion control. Any thread may ask. */
public final class LinkWatch {
    private final Subnet subnet;
    private final Sweeper sweeper;
    private final ControlLoop loop;
    private final CounterPoller counters;
    private final LinkMonitor monitor;
    private final CongestionWriter congestion;
    private final PortStandings standings;

    LinkWatch(Subnet subnet, Sweeper sweeper, ControlLoop loop, Transport transport, Timing timing) {
        this.subnet = subnet;
        this.sweeper = sweeper;
        this.loop = loop;
        counters = new CounterPoller(
                transport, timing.ticker(), timing.clock(), subnet.settings().counterInterval(), loop::isInAHurry);
        monitor = new LinkMonitor(
                counters.readings(),
                subnet.history(),
                timing.ticker(),
                timing.clock(),
                () -> sweeper.holds().map(LinkHolds::errorWatch),
                () -> subnet.applyPolicy("the links that count errors changed"));
        congestion = new CongestionWriter(transport, timing.ticker(), this::isMaster, sweeper::isSweeping);
        loop.onSweep(report -> congestion.noteSweep(report.changes()));
        standings = new PortStandings(sweeper.babbling(), congestion);
    }

    void tick() {
        congestion.step(subnet.snapshot(), policy().congestion());
        // The first sweep publishes before it is over, and a poll of every port would slow the rest of it.
        if (loop.hasSwept()) {
            counters.step(subnet.snapshot(), isMaster());
            if (!loop.isInAHurry()) {
                monitor.step(subnet.snapshot(), subnet.settings().counterInterval());
            }
        }
    }

    void pollEvery(Duration interval) {
        counters.pollEvery(interval);
    }

    public Readings counters() {
        return counters.readings();
    }

    /** The bad links between switches, held ones first. Only a master has any. */
    public List<LinkHold> holds() {
        return sweeper.holds().map(LinkHolds::all).orElse(List.of());
    }

    /** Worst first. */
    public List<LinkHealth> unhealthy(Snapshot snapshot) {
        return new HealthSurvey(
                        counters(),
                        subnet.history(),
                        holds(),
                        policy().rates(),
                        subnet.clock().instant())
                .of(snapshot);
    }

    /** Only a master has any. */
    public List<PortStanding> standings() {
        return isMaster() ? standings.of(subnet.snapshot(), policy()) : List.of();
    }

    /** The ports that flood the manager with traps. Only a master has any. */
    public List<PortId> babbling() {
        return isMaster() ? List.copyOf(sweeper.babbling().ports()) : List.of();
    }

    public TrafficHistory traffic() {
        return monitor.trafficHistory();
    }

    private PortPolicy policy() {
        return subnet.settings().sweeps().ports();
    }

    private boolean isMaster() {
        return subnet.state() == ManagerState.MASTER;
    }
}
