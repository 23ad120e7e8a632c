package dev.heddle.web.rpc;

import dev.heddle.analysis.Isolation;
import dev.heddle.api.v1.CutOff;
import dev.heddle.api.v1.LinkRef;
import dev.heddle.api.v1.NodeRef;
import dev.heddle.api.v1.PortRef;
import dev.heddle.api.v1.Problem;
import dev.heddle.api.v1.Subnet;
import dev.heddle.ib.Guid;
import dev.heddle.manager.snapshot.KeptSetting;
import dev.heddle.model.lid.LidMap;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.Port;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.Topology;

/** Names nodes, ports and links in answers. One that has left the fabric keeps only what identifies it. */
record Refs(Topology topology, LidMap lids) {
    private static final int CUT_OFF_NAMED = 1_000;

    NodeRef node(Guid guid) {
        return NodeRef.newBuilder()
                .setGuid(guid.toString())
                .setDescription(topology.node(guid).map(Node::description).orElse(""))
                .setLabel(topology.labels().of(guid))
                .build();
    }

    PortRef port(PortId id) {
        PortRef.Builder ref = PortRef.newBuilder()
                .setNodeGuid(id.node().toString())
                .setPort(id.number())
                .setLabel(topology.labels().of(id));
        topology.node(id.node()).ifPresent(node -> {
            ref.setDescription(node.description());
            node.port(node.isSwitch() ? 0 : id.number())
                    .map(Port::guid)
                    .ifPresent(guid -> ref.setPortGuid(guid.toString())
                            .setLid(lids.lidOf(guid).value()));
        });
        return ref.build();
    }

    PortRef port(Guid portGuid) {
        return topology.endPort(portGuid)
                .map(port -> port(port.id()))
                .orElseGet(() -> PortRef.newBuilder()
                        .setPortGuid(portGuid.toString())
                        .setLabel(portGuid.toString())
                        .build());
    }

    LinkRef link(Link link) {
        return LinkRef.newBuilder().setA(port(link.a())).setB(port(link.b())).build();
    }

    Problem problem(dev.heddle.model.fabric.Problem problem) {
        return Problem.newBuilder()
                .setKind(problem.kind().name())
                .setPort(port(problem.port()))
                .setDetail(problem.detail())
                .build();
    }

    Subnet.KeptSetting kept(KeptSetting kept) {
        return Subnet.KeptSetting.newBuilder()
                .setKind(Enums.like(kept.kind(), Subnet.KeptSetting.Kind.class))
                .setDetail(kept.detail())
                .addAllPorts(kept.ports().stream().map(this::port).toList())
                .build();
    }

    CutOff cutOff(Isolation isolation) {
        return CutOff.newBuilder()
                .setHostCount(isolation.hosts().size())
                .addAllHosts(isolation.hosts().stream()
                        .limit(CUT_OFF_NAMED)
                        .map(host -> port(host.id()))
                        .toList())
                .setSwitchCount(isolation.switches().size())
                .addAllSwitches(isolation.switches().stream()
                        .limit(CUT_OFF_NAMED)
                        .map(this::node)
                        .toList())
                .setManager(isolation.manager())
                .build();
    }
}
