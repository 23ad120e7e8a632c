package dev.heddle.format;

import dev.heddle.ib.Guid;
import dev.heddle.ib.LinkSpeed;
import dev.heddle.model.lid.LidMap;
import dev.heddle.model.topology.Hardware;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.Port;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.Topology;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.Locale;

/** Writes {@code opensm-subnet.lst}: every cable, once from each end. */
final class SubnetListWriter {
    private SubnetListWriter() {}

    static void write(Topology topology, LidMap lids, Appendable out) throws IOException {
        for (Node node : topology.nodes()) {
            for (Port port : node.ports()) {
                PortId peerId = port.peer();
                if (peerId != null) {
                    Node peer = topology.node(peerId.node()).orElseThrow();
                    out.append(end(node, port, lids) + " "
                            + end(peer, peer.port(peerId.number()).orElseThrow(), lids)
                            + " PHY=" + port.width() + " LOG=ACT SPD=" + speed(port) + "\n");
                }
            }
        }
    }

    /** A router is written as an adapter, because ibdmchk drops the cables of any third kind of node. */
    private static String end(Node node, Port port, LidMap lids) {
        Hardware hardware = node.hardware();
        Guid system = hardware.systemImageGuid().isZero() ? node.guid() : hardware.systemImageGuid();
        return String.format(
                Locale.ROOT,
                "{ %s Ports:%02X SystemGUID:%s NodeGUID:%s PortGUID:%s VenID:%06X DevID:%04X Rev:00000000 {%s} LID:%04X PN:%02X }",
                node.isSwitch() ? "SW" : "CA",
                node.portCount(),
                system.digits(),
                node.guid().digits(),
                port.guid().digits(),
                hardware.vendorId(),
                hardware.deviceId(),
                Descriptions.plain(node).strip(),
                lids.lidOf(port.guid()).value(),
                port.number());
    }

    private static String speed(Port port) {
        return port.speed() == LinkSpeed.FDR10
                ? "FDR10"
                : BigDecimal.valueOf(port.speed().gbps()).stripTrailingZeros().toPlainString();
    }
}
