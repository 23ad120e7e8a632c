package dev.heddle.sim;

import dev.heddle.ib.Guid;
import dev.heddle.model.traffic.Collective;
import dev.heddle.model.traffic.Traffic;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * What jobs put on each port, along the routes that the switches hold. It is added up in slices, since the simulator
 * answers no MAD meanwhile and jobs may have millions of flows.
 */
final class JobLoad {
    static final int PATHS_PER_SLICE = 1 << 13;

    /** What one job offers, in bytes a second, to the ports with these indexes. */
    private record Offer(int[] ports, double[] bytes) {}

    /** Hosts of one rate on one switch take the same path to any target, once they are on that switch. */
    private record Neighbours(SimNode leaf, double bytesPerSecond) {}

    private final List<SimPort> ports;
    private final Map<Guid, SimPort> hosts;
    private final Iterator<Traffic> jobs;
    private final Deque<Runnable> steps = new ArrayDeque<>();
    private final List<Offer> offers = new ArrayList<>();
    private final double[] offeredShare;
    private final double[] jobBytes;
    private final BitSet jobPorts = new BitSet();
    private int paths;

    JobLoad(List<SimPort> ports, Map<Guid, SimPort> hosts, List<Traffic> jobs) {
        this.ports = ports;
        this.hosts = hosts;
        this.jobs = jobs.iterator();
        offeredShare = new double[ports.size()];
        jobBytes = new double[ports.size()];
    }

    /** Adds one slice, and returns whether that was the last. */
    boolean advance() {
        paths = 0;
        while (paths < PATHS_PER_SLICE && !isComplete()) {
            if (steps.isEmpty()) {
                begin(jobs.next());
            }
            steps.remove().run();
        }
        return isComplete();
    }

    private boolean isComplete() {
        return steps.isEmpty() && !jobs.hasNext();
    }

    /** Of a port's line rate. */
    double offeredShare(SimPort port) {
        return offeredShare[port.index];
    }

    /** Bytes a second by port. A collective waits for its slowest flow, so its worst link slows all of it. */
    double[] carried() {
        double[] carried = new double[ports.size()];
        for (Offer offer : offers) {
            double worst = 1;
            for (int port : offer.ports) {
                worst = Math.max(worst, offeredShare[port]);
            }
            for (int i = 0; i < offer.ports.length; i++) {
                carried[offer.ports[i]] += offer.bytes[i] / worst;
            }
        }
        return carried;
    }

    private void begin(Traffic job) {
        if (job instanceof Collective collective && collective.pattern() == Collective.Pattern.ALL_TO_ALL) {
            collective.rails().forEach(this::beginAllToAll);
        } else {
            steps.add(() -> job.forEachFlow(this::addFlow));
        }
        steps.add(this::end);
    }

    private void beginAllToAll(List<Guid> rail) {
        Map<Neighbours, List<SimPort>> groups = new LinkedHashMap<>();
        rail.stream().map(hosts::get).filter(Objects::nonNull).forEach(host -> {
            SimPort peer = host.activePeer();
            if (peer != null) {
                groups.computeIfAbsent(new Neighbours(peer.node, host.bytesPerSecond()), key -> new ArrayList<>())
                        .add(host);
                steps.add(() -> groups.forEach((group, sources) -> addInflow(group, sources, host, rail.size() - 1)));
            }
        });
    }

    private void addInflow(Neighbours group, List<SimPort> sources, SimPort target, int partners) {
        SimPort peer = target.activePeer();
        boolean isAmong = peer != null && group.equals(new Neighbours(peer.node, target.bytesPerSecond()));
        int senders = sources.size() - (isAmong ? 1 : 0);
        if (senders > 0) {
            List<SimPort> exits = route(sources.get(sources.get(0).index == target.index ? senders : 0), target);
            double bytes = senders * Math.min(group.bytesPerSecond, target.bytesPerSecond()) / partners;
            for (int hop = 0; hop < exits.size(); hop++) {
                // The target sends as much as it gets, so its own link stands in for the senders' links.
                add(hop == 0 ? target : exits.get(hop), bytes);
            }
        }
    }

    private void addFlow(Guid from, Guid to, double share) {
        SimPort source = hosts.get(from);
        SimPort target = hosts.get(to);
        if (source != null && target != null) {
            double bytes = share * Math.min(source.bytesPerSecond(), target.bytesPerSecond());
            route(source, target).forEach(exit -> add(exit, bytes));
        }
    }

    private List<SimPort> route(SimPort source, SimPort target) {
        paths++;
        return source.exitsTo(target);
    }

    private void add(SimPort exit, double bytes) {
        jobBytes[exit.index] += bytes;
        jobPorts.set(exit.index);
    }

    private void end() {
        int[] used = jobPorts.stream().toArray();
        double[] bytes = new double[used.length];
        for (int i = 0; i < used.length; i++) {
            bytes[i] = jobBytes[used[i]];
            jobBytes[used[i]] = 0;
            offeredShare[used[i]] += bytes[i] / ports.get(used[i]).bytesPerSecond();
        }
        jobPorts.clear();
        offers.add(new Offer(used, bytes));
    }
}
