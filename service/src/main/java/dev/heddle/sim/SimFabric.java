package dev.heddle.sim;

import dev.heddle.ib.Guid;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.Topology;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The nodes of a simulation and the parts that act on them. Everything here runs under the timeline's lock. */
final class SimFabric {
    final SimSettings settings;
    final Timeline time;
    final Journal journal = new Journal();
    final FaultInjector faultInjector;
    final List<SimNode> nodes = new ArrayList<>();
    final List<SimPort> ports = new ArrayList<>();
    final Traps traps = new Traps(this);
    final LinkLayer links = new LinkLayer(this);
    final Network network = new Network(this);
    final ManagementAgent sma = new ManagementAgent(this);
    final PerfAgent pma = new PerfAgent(this);
    final SimTraffic traffic = new SimTraffic(this);
    final SimHosts hosts = new SimHosts(this);

    private final Map<Guid, SimNode> nodesByGuid = new HashMap<>();
    private int clientsOpened;

    SimFabric(Topology topology, SimSettings settings) {
        this.settings = settings;
        this.time = new Timeline(settings.simulatedTime());
        this.faultInjector = new FaultInjector(settings.seed());
        for (Node spec : topology.nodes()) {
            SimNode node = new SimNode(spec, nodes.size(), settings);
            nodes.add(node);
            nodesByGuid.put(spec.guid(), node);
            ports.addAll(node.ports());
        }
        for (int i = 0; i < ports.size(); i++) {
            install(ports.get(i), i);
        }
        ports.forEach(links::trainNow);
    }

    private void install(SimPort port, int index) {
        port.index = index;
        PortId peer = port.spec.peer();
        port.peer = peer == null ? null : port(peer);
        if (settings.keepLids() && port.isEndPort()) {
            port.update(port.info()
                    .edit()
                    .set(PortInfo.LID, port.spec.lid().value())
                    .set(PortInfo.LMC, port.spec.lmc())
                    .build());
        }
    }

    SimNode node(Guid guid) {
        SimNode node = nodesByGuid.get(guid);
        if (node == null) {
            throw new IllegalArgumentException("the simulated fabric has no node " + guid);
        }
        return node;
    }

    SimPort port(PortId id) {
        SimNode node = node(id.node());
        if (!node.hasPort(id.number())) {
            throw new IllegalArgumentException("the simulated fabric has no port " + id);
        }
        return node.port(id.number());
    }

    /** The high half of a new client's transaction IDs. */
    int nextClientId() {
        return ++clientsOpened;
    }
}
