package dev.heddle.verify;

import dev.heddle.ib.Guid;
import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.forwarding.MulticastTree;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.forwarding.VlAssignment;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.verify.Finding.Channel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Sends one packet for every pair and every member, with no shortcut: slow, and too plain to be wrong in the same way. */
public final class NaiveJudge {
    private final SampleRoutes routes;
    private final VlAssignment vls;
    private final Map<Channel, Set<Channel>> waits = new HashMap<>();
    long pairs;
    long unreachable;
    final Set<Integer> looping = new HashSet<>();

    public NaiveJudge(SampleRoutes routes, VlAssignment vls, Scope scope) {
        this.routes = routes;
        this.vls = vls;
        Destinations all = routes.destinations;
        for (int to = 0; to < all.count(); to++) {
            for (int from = 0; from < all.count(); from++) {
                if (all.lidOffset(from) == 0
                        && !all.endPort(from).equals(all.endPort(to))
                        && routes.hops.connected(all.switchOf(from), all.switchOf(to))
                        && (scope == Scope.ALL_PORTS || !(all.isSwitch(from) || all.isSwitch(to)))) {
                    pairs++;
                    unreachable += send(from, to, vls.serviceLevel(all.switchOf(from), all.switchOf(to))) ? 0 : 1;
                    send(from, to, vls.serviceLevel(all.switchOf(to), all.switchOf(from)));
                }
            }
        }
    }

    private boolean send(int from, int to, int level) {
        SwitchGraph graph = routes.graph;
        int sw = routes.destinations.switchOf(from);
        int inPort = routes.destinations.portOf(from);
        Channel held = null;
        for (int step = 0; step < 3 * graph.switchCount(); step++) {
            int port = routes.tables.port(sw, to);
            int channel = port == UnicastTables.NO_ROUTE ? SwitchGraph.NONE : graph.channel(sw, port);
            if (channel == SwitchGraph.NONE) {
                return sw == routes.destinations.switchOf(to) && port == routes.destinations.portOf(to);
            }
            held = cross(held, inPort, channel, level);
            inPort = held.to().number();
            sw = graph.target(channel);
        }
        looping.add(to);
        return false;
    }

    private Channel cross(Channel held, int inPort, int channel, int level) {
        SwitchGraph graph = routes.graph;
        int vl = vls.map().vl(graph.source(channel), inPort, graph.port(channel), level);
        Channel next = new Channel(graph.sourcePort(channel), graph.sourcePort(graph.reverse(channel)), vl);
        if (held != null) {
            waits.computeIfAbsent(held, key -> new HashSet<>()).add(next);
        }
        return next;
    }

    /** The port GUIDs that get a copy of a member's packet, once for each copy. The tree must have no cycle. */
    public List<Guid> flood(MulticastTree tree, Guid sender) {
        int source = routes.destinations.indexOf(sender);
        List<Guid> copies = new ArrayList<>();
        flood(tree, routes.destinations.switchOf(source), routes.destinations.portOf(source), null, copies);
        return copies;
    }

    private void flood(MulticastTree tree, int sw, int inPort, Channel held, List<Guid> copies) {
        SwitchGraph graph = routes.graph;
        Guid guid = graph.node(sw).guid();
        tree.portsOf(guid).stream().filter(port -> port != inPort).forEach(port -> {
            int channel = graph.channel(sw, port);
            if (channel == SwitchGraph.NONE) {
                PortId out = new PortId(guid, port);
                PortId end = port == 0 ? out : graph.topology().peerOf(out);
                copies.add(graph.topology().port(end).orElseThrow().guid());
            } else {
                Channel next = cross(held, inPort, channel, tree.serviceLevel());
                flood(tree, graph.target(channel), next.to().number(), next, copies);
            }
        });
    }

    boolean waitsFor(Channel held, Channel next) {
        return waits.getOrDefault(held, Set.of()).contains(next);
    }

    public boolean hasCreditLoop() {
        Set<Channel> stuck = new HashSet<>(waits.keySet());
        boolean freed = true;
        while (freed) {
            freed = stuck.removeIf(channel -> waits.get(channel).stream().noneMatch(stuck::contains));
        }
        return !stuck.isEmpty();
    }
}
