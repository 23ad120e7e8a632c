package dev.heddle.manager.sweep.discover;

import com.google.common.collect.Comparators;
import dev.heddle.model.fabric.Mirror;
import dev.heddle.model.topology.PortId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What one discovery has still to do, and what it has done. An agent is a switch, named by its port 0, or one port of
 * another node.
 */
final class Agenda {
    private final Mirror mirror;
    private final Map<PortId, DiscoveryDepth> toRead = new LinkedHashMap<>();
    private final Map<PortId, DiscoveryDepth> read = new HashMap<>();
    private final Set<PortId> toProbe = new LinkedHashSet<>();
    private final Set<PortId> probed = new HashSet<>();

    Agenda(Mirror mirror) {
        this.mirror = mirror;
    }

    /** Has the port's agent read, unless that has been done as closely already. */
    void read(PortId port, DiscoveryDepth depth) {
        if (!hasRead(port, depth)) {
            toRead.merge(mirror.agentOf(port), depth, Comparators::max);
        }
    }

    void readAgain(PortId port, DiscoveryDepth depth) {
        read.remove(mirror.agentOf(port));
        read(port, depth);
    }

    boolean hasRead(PortId port, DiscoveryDepth depth) {
        DiscoveryDepth done = read.get(mirror.agentOf(port));
        return done != null && done.compareTo(depth) >= 0;
    }

    void markRead(PortId agent, DiscoveryDepth depth) {
        read.put(agent, depth);
    }

    /** Takes the agents nearest the manager, so that each route is checked before it is relied on. */
    Map<PortId, DiscoveryDepth> takeNearest() {
        toRead.keySet().removeIf(agent -> mirror.findPort(agent).isEmpty());
        Map<PortId, DiscoveryDepth> nearest = new LinkedHashMap<>();
        int least = Integer.MAX_VALUE;
        for (Map.Entry<PortId, DiscoveryDepth> entry : toRead.entrySet()) {
            int hops = mirror.pathTo(entry.getKey()).hops();
            if (hops < least) {
                nearest.clear();
                least = hops;
            }
            if (hops == least) {
                nearest.put(entry.getKey(), entry.getValue());
            }
        }
        nearest.keySet().forEach(toRead::remove);
        return nearest;
    }

    /** Has the node behind a port identified, once in a discovery. */
    void probe(PortId port) {
        if (!probed.contains(port)) {
            toProbe.add(port);
        }
    }

    void markProbed(PortId port) {
        probed.add(port);
    }

    void forgetProbe(PortId port) {
        probed.remove(port);
    }

    List<PortId> takeProbes() {
        List<PortId> ports = new ArrayList<>(toProbe);
        toProbe.clear();
        probed.addAll(ports);
        return ports;
    }

    boolean isDone() {
        return toRead.isEmpty() && toProbe.isEmpty();
    }
}
