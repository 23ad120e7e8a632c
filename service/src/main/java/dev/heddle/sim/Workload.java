package dev.heddle.sim;

import dev.heddle.ib.Guid;
import dev.heddle.model.traffic.Traffic;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Plausible load. Hosts in jobs send their job's flows. Each other host sends to a few of its kind, now harder and now
 * softer, in the room that the jobs leave.
 */
final class Workload {
    private static final int PARTNERS = 4;
    private static final int HOSTS_IN_STEP = 8;
    private static final double PEAK_SHARE = 0.35;

    private record Flow(List<SimPort> exits, double bytesPerSecond) {}

    private final SimFabric fabric;
    private final List<Traffic> unannounced;
    private final List<SimPort> hosts;
    private final Map<Guid, SimPort> hostsByGuid = new HashMap<>();
    private final Set<Guid> busy = new HashSet<>();
    private @Nullable JobLoad underWay;

    Workload(SimFabric fabric, List<Traffic> unannounced) {
        this.fabric = fabric;
        this.unannounced = unannounced;
        this.hosts = fabric.ports.stream().filter(SimPort::isHost).toList();
        hosts.forEach(host -> hostsByGuid.put(host.spec.guid(), host));
    }

    /** Works on the next plan, and returns whether it is complete and in force. Large jobs take several calls. */
    boolean plan(double seconds, List<Traffic> announced, SimTraffic traffic) {
        JobLoad jobs = underWay != null ? underWay : begin(announced);
        boolean complete = jobs.advance();
        underWay = complete ? null : jobs;
        if (complete) {
            carry(jobs, flows(seconds), traffic);
        }
        return complete;
    }

    private JobLoad begin(List<Traffic> announced) {
        busy.clear();
        announced.forEach(job -> busy.addAll(job.ports()));
        List<Traffic> running = new ArrayList<>(announced);
        for (Traffic job : unannounced) {
            if (Collections.disjoint(busy, job.ports())) {
                running.add(job);
                busy.addAll(job.ports());
            }
        }
        return new JobLoad(fabric.ports, hostsByGuid, running);
    }

    /** A flow that meets a full link is slowed along its whole path, so switches send what they receive. */
    private void carry(JobLoad jobs, List<Flow> flows, SimTraffic traffic) {
        double[] ofJobs = jobs.carried();
        double[] offered = new double[ofJobs.length];
        flows.forEach(flow -> flow.exits.forEach(exit -> offered[exit.index] += flow.bytesPerSecond));
        double[] carried = ofJobs.clone();
        for (Flow flow : flows) {
            double passing = flow.exits.stream()
                    .mapToDouble(exit -> Math.max(0, exit.bytesPerSecond() - ofJobs[exit.index]) / offered[exit.index])
                    .reduce(1, Math::min);
            flow.exits.forEach(exit -> carried[exit.index] += flow.bytesPerSecond * passing);
        }
        for (SimPort port : fabric.ports) {
            double share = offered[port.index] > 0 ? offered[port.index] / port.bytesPerSecond() : 0;
            traffic.carry(port, carried[port.index], Math.max(share, jobs.offeredShare(port)));
        }
    }

    private List<Flow> flows(double seconds) {
        List<Flow> flows = new ArrayList<>();
        for (int i = 0; i < hosts.size(); i++) {
            SimPort host = hosts.get(i);
            double period = 60 + Dice.below(120, fabric.settings.seed(), i / HOSTS_IN_STEP);
            double activity = 0.55 + 0.45 * Math.sin(2 * Math.PI * seconds / period + period);
            double appetite = (5 + Dice.below(6, host.node.seed, 0)) / 10.0;
            for (int partner = 1; partner <= PARTNERS; partner++) {
                SimPort target = hosts.get(Dice.below(hosts.size(), host.node.seed, partner));
                if (!busy.contains(host.spec.guid()) && !busy.contains(target.spec.guid())) {
                    flows.add(new Flow(
                            host.exitsTo(target), host.bytesPerSecond() * PEAK_SHARE * activity * appetite / PARTNERS));
                }
            }
        }
        return flows;
    }
}
