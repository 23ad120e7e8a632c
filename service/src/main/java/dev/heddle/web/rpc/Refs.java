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
import dev.heddle.manager.snapshot.PortStanding;
import dev.heddle.model.lid.LidMap;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.Port;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.Topology;
import dev.heddle.policy.partition.TenancyProblem;
import java.util.function.Supplier;

/**
 * Names nodes, ports and links in answers.
 *
 * @param withMissing also has the nodes and ports that have left the fabric, and is asked only about those
 */
record Refs(Topology topology, LidMap lids, Supplier<Topology> withMissing) {
    private static final int CUT_OFF_NAMED = 1_000;

    Refs(Topology topology, LidMap lids) {
        this(topology, lids, () -> topology);
    }

    NodeRef node(Guid guid) {
        Topology known = knowing(guid);
        return NodeRef.newBuilder()
                .setGuid(guid.toString())
                .setDescription(known.node(guid).map(Node::description).orElse(""))
                .setLabel(known.labels().of(guid))
                .build();
    }

    PortRef port(PortId id) {
        Topology known = knowing(id.node());
        if (id.number() > 0
                && known.port(id).isEmpty()
                && known.node(id.node()).filter(Node::isHost).isPresent()) {
            return withGuidOfDownPort(id, portIn(known, id));
        }
        return portIn(known, id);
    }

    private PortRef withGuidOfDownPort(PortId id, PortRef ref) {
        return withMissing
                .get()
                .port(id)
                .map(port -> ref.toBuilder().setPortGuid(port.guid().toString()).build())
                .orElse(ref);
    }

    private PortRef portIn(Topology known, PortId id) {
        PortRef.Builder ref = PortRef.newBuilder()
                .setNodeGuid(id.node().toString())
                .setPort(id.number())
                .setLabel(known.labels().of(id));
        known.node(id.node()).ifPresent(node -> {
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
                .or(() -> withMissing.get().endPort(portGuid))
                .map(port -> port(port.id()))
                .orElseGet(() -> PortRef.newBuilder()
                        .setPortGuid(portGuid.toString())
                        .setLabel(portGuid.toString())
                        .build());
    }

    private Topology knowing(Guid node) {
        return topology.node(node).isPresent() ? topology : withMissing.get();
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

    Problem problem(TenancyProblem problem) {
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

    dev.heddle.api.v1.PortStanding standing(PortStanding standing) {
        return dev.heddle.api.v1.PortStanding.newBuilder()
                .setKind(Enums.like(standing.kind(), dev.heddle.api.v1.PortStanding.Kind.class))
                .setPortCount(standing.count())
                .setDetail(standing.kind().meaning())
                .addAllPorts(standing.ports().stream().map(this::port).toList())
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
