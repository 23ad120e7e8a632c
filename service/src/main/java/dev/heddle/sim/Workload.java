package dev.heddle.sim;

import java.util.ArrayList;
import java.util.List;

/** Plausible load: each host sends to a few others, harder and softer as the jobs that it runs come and go. */
final class Workload {
    private static final int PARTNERS = 4;
    private static final int HOSTS_PER_JOB = 8;
    private static final int MAX_HOPS = 64;
    private static final double PEAK_SHARE = 0.6;

    private record Flow(List<SimPort> exits, double bytesPerSecond) {}

    private final SimFabric fabric;
    private final List<SimPort> hosts;

    Workload(SimFabric fabric) {
        this.fabric = fabric;
        this.hosts = fabric.ports.stream().filter(SimPort::isHost).toList();
    }

    /** A flow that meets an overloaded link is slowed along its whole path, so switches send what they receive. */
    void plan(double seconds, SimTraffic traffic) {
        List<Flow> flows = flows(seconds);
        double[] offeredShare = new double[fabric.ports.size()];
        for (Flow flow : flows) {
            flow.exits.forEach(exit -> offeredShare[exit.index] += flow.bytesPerSecond / exit.bytesPerSecond());
        }
        double[] carried = new double[offeredShare.length];
        for (Flow flow : flows) {
            double worst = flow.exits.stream()
                    .mapToDouble(exit -> offeredShare[exit.index])
                    .reduce(1, Math::max);
            flow.exits.forEach(exit -> carried[exit.index] += flow.bytesPerSecond / worst);
        }
        fabric.ports.forEach(port -> traffic.carry(port, carried[port.index], offeredShare[port.index]));
    }

    private List<Flow> flows(double seconds) {
        List<Flow> flows = new ArrayList<>();
        for (int i = 0; i < hosts.size(); i++) {
            SimPort host = hosts.get(i);
            double period = 60 + Dice.below(120, fabric.settings.seed(), i / HOSTS_PER_JOB);
            double activity = 0.55 + 0.45 * Math.sin(2 * Math.PI * seconds / period + period);
            double appetite = (5 + Dice.below(6, host.node.seed, 0)) / 10.0;
            for (int partner = 1; partner <= PARTNERS; partner++) {
                List<SimPort> exits = route(host, hosts.get(Dice.below(hosts.size(), host.node.seed, partner)));
                flows.add(new Flow(exits, host.bytesPerSecond() * PEAK_SHARE * activity * appetite / PARTNERS));
            }
        }
        return flows;
    }

    /** Empty if the packets would not arrive. */
    private static List<SimPort> route(SimPort source, SimPort target) {
        List<SimPort> exits = new ArrayList<>();
        for (SimPort exit = source; exits.size() < MAX_HOPS; ) {
            exits.add(exit);
            SimPort next = exit.activePeer();
            if (next == null || !next.node.isSwitch()) {
                return next != null && next.index == target.index && next.index != source.index ? exits : List.of();
            }
            int number = next.node.tables().route(target.lid);
            if (!next.node.hasPort(number)) {
                break;
            }
            exit = next.node.port(number);
        }
        return List.of();
    }
}
