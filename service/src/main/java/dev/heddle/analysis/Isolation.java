package dev.heddle.analysis;

import dev.heddle.ib.Guid;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.Port;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.Topology;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;

/**
 * What is cut off when a fabric loses cables or switches: everything outside the component that keeps most hosts.
 *
 * @param hosts ports of adapters and routers; aggregation nodes are no hosts
 * @param switches node GUIDs, without the removed switches themselves
 * @param manager whether the manager is among those cut off
 */
public record Isolation(List<EndPort> hosts, List<Guid> switches, boolean manager) {
    /** @param managerPort an end port; among components with equally many hosts, the manager's remains */
    public static Isolation of(Topology before, Topology after, PortId managerPort) {
        Set<PortId> served = reachedFrom(before, managerPort);
        Set<PortId> main = reachedFrom(after, managerPort);
        Set<PortId> seen = new HashSet<>(main);
        long maxHosts = hostsIn(main, after);
        for (Node node : after.switches()) {
            PortId start = new PortId(node.guid(), 0);
            if (served.contains(start) && !seen.contains(start)) {
                Set<PortId> component = reachedFrom(after, start);
                seen.addAll(component);
                long hosts = hostsIn(component, after);
                // A manager that is left alone has lost the fabric, however few hosts that has.
                if (hosts > maxHosts || main.size() <= 1) {
                    main = component;
                    maxHosts = hosts;
                }
            }
        }
        Set<PortId> remaining = main.size() > 1 ? main : Set.of();
        List<EndPort> lost = before.endPorts().stream()
                .filter(port -> served.size() > 1 && served.contains(port.id()) && !remaining.contains(port.id()))
                .toList();
        return new Isolation(
                lost.stream().filter(port -> port.node().isHost()).toList(),
                lost.stream()
                        .map(EndPort::node)
                        .filter(node ->
                                node.isSwitch() && after.node(node.guid()).isPresent())
                        .map(Node::guid)
                        .toList(),
                lost.stream().anyMatch(port -> port.id().equals(managerPort)));
    }

    private static PortId endPortAt(PortId port, Topology topology) {
        return topology.node(port.node()).filter(Node::isSwitch).isPresent() ? new PortId(port.node(), 0) : port;
    }

    private static long hostsIn(Set<PortId> component, Topology topology) {
        return component.stream()
                .filter(port -> topology.node(port.node()).orElseThrow().isHost())
                .count();
    }

    /** The end ports that cables and switches join to this one, itself included. Adapters do not forward. */
    public static Set<PortId> reachedFrom(Topology topology, PortId start) {
        Set<PortId> reached = new HashSet<>();
        Queue<PortId> queue = new ArrayDeque<>();
        if (topology.port(start).isPresent()) {
            reached.add(start);
            queue.add(start);
        }
        while (!queue.isEmpty()) {
            PortId at = queue.remove();
            Node node = topology.node(at.node()).orElseThrow();
            for (Port port :
                    node.isSwitch() ? node.ports() : List.of(topology.port(at).orElseThrow())) {
                PortId peer = port.peer();
                if (peer != null && reached.add(endPortAt(peer, topology))) {
                    queue.add(endPortAt(peer, topology));
                }
            }
        }
        return reached;
    }
}
