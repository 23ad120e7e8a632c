package dev.heddle.app.server;

import dev.heddle.format.generate.FabricSpec;
import dev.heddle.ib.Guid;
import dev.heddle.manager.event.EventLog;
import dev.heddle.manager.state.SubnetStores;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.manager.subnet.SubnetSettings;
import dev.heddle.manager.subnet.Timing;
import dev.heddle.manager.sweep.schedule.Sweep;
import dev.heddle.manager.sweep.schedule.SweepReport;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.model.traffic.Collective;
import dev.heddle.policy.audit.ChangeOptions;
import dev.heddle.policy.job.Job;
import dev.heddle.sim.SimSettings;
import dev.heddle.sim.Simulator;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Pulls and restores cables in a small simulated fabric, at last with jobs running, so that Java has linked and compiled
 * the whole way from a trap to the last Set before the first real failure takes it.
 */
final class Drill {
    private static final String FABRIC = "fattree3:8";
    private static final int CUTS = 60;
    private static final int JOBS = 8;
    private static final Duration TIME_TO_SETTLE = Duration.ofMillis(100);

    private Drill() {}

    /** Returns the drill's sweeps, newest first. Calls {@code giveWay}, which may block, before each repair. */
    static List<SweepReport> run(Runnable giveWay) {
        Simulator sim = new Simulator(FabricSpec.parse(FABRIC).topology(), SimSettings.simulated(1));
        SwitchGraph graph = SwitchGraph.of(sim.topology());
        Timing timing = Timing.stepped(sim.ticker(), sim.clock());
        try (Subnet subnet = Subnet.open(
                EventLog.UNLOGGED_SUBNET, sim.opener(), SubnetSettings.DEFAULT, SubnetStores.none(), timing)) {
            sim.addParty(subnet::stepPort);
            sim.addParty(subnet::step);
            sim.hosts().start();
            sim.runFor(Duration.ofSeconds(1));
            for (int cut = 0; cut < CUTS; cut++) {
                PortId end = graph.sourcePort(cut * graph.channelCount() / CUTS);
                giveWay.run();
                if (cut >= CUTS - JOBS) {
                    var unused = subnet.jobs().add(job(CUTS - 1 - cut, sim), ChangeOptions.APPLY);
                    sim.runFor(TIME_TO_SETTLE);
                }
                sim.controls().cut(end);
                sim.runFor(TIME_TO_SETTLE);
                giveWay.run();
                sim.controls().restore(end);
                sim.runFor(TIME_TO_SETTLE);
            }
            return subnet.sweeps().newestFirst().stream().map(Sweep::report).toList();
        }
    }

    private static Job job(int number, Simulator sim) {
        List<Guid> hosts = sim.topology().endPorts().stream()
                .filter(port -> port.node().isHost())
                .map(EndPort::guid)
                .toList();
        List<Guid> ranks = IntStream.range(0, hosts.size())
                .filter(host -> host % JOBS == number)
                .mapToObj(hosts::get)
                .toList();
        Collective.Pattern pattern = number % 2 == 0 ? Collective.Pattern.RING : Collective.Pattern.ALL_TO_ALL;
        Instant now = sim.clock().instant();
        return new Job(
                "drill" + number,
                List.of(),
                new Collective(pattern, List.of(ranks)),
                List.of(),
                "",
                now,
                now.plus(Duration.ofHours(1)),
                0,
                0);
    }
}
