package dev.heddle.format;

import dev.heddle.model.forwarding.Addressing;
import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.forwarding.MulticastTree;
import dev.heddle.model.forwarding.PortSet;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.topology.HopMatrix;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.SwitchGraph;
import java.io.IOException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;

/** Writes {@code opensm.fdbs} and {@code opensm.mcfdbs}, the tables that ibdmchk checks. */
final class FdbWriter {
    private static final HexFormat HEX = HexFormat.of().withUpperCase();

    private final UnicastTables tables;
    private final Destinations destinations;
    private final SwitchGraph graph;
    private final HopMatrix hops;
    private final int[] destinationOfLid;

    FdbWriter(UnicastTables tables, Addressing addressing) {
        this.tables = tables;
        destinations = tables.destinations();
        graph = destinations.graph();
        hops = HopMatrix.of(graph);
        destinationOfLid = new int[addressing.topLid().value() + 1];
        Arrays.fill(destinationOfLid, Destinations.NONE);
        for (int destination = 0; destination < destinations.count(); destination++) {
            destinationOfLid[addressing.lidOf(destination).value()] = destination;
        }
    }

    void writeUnicast(Appendable out) throws IOException {
        StringBuilder text = new StringBuilder();
        for (int sw = 0; sw < graph.switchCount(); sw++) {
            text.setLength(0);
            text.append("dump_ucast_routes: Switch " + graph.node(sw).guid() + "\nLID    : Port : Hops : Optimal\n");
            for (int lid = 1; lid < destinationOfLid.length; lid++) {
                text.append("0x").append(HEX.toHexDigits((short) lid)).append(" : ");
                appendEntry(text, sw, destinationOfLid[lid]);
            }
            out.append(text);
        }
    }

    private void appendEntry(StringBuilder text, int sw, int destination) {
        int port = destination == Destinations.NONE
                ? UnicastTables.NO_ROUTE
                : Byte.toUnsignedInt(tables.row(sw)[destination]);
        if (port == UnicastTables.NO_ROUTE) {
            text.append("UNREACHABLE\n");
            return;
        }
        int last = destinations.switchOf(destination);
        int delivery = destinations.isSwitch(destination) ? 0 : 1;
        int least = hops.between(sw, last) + delivery;
        int channel = graph.channel(sw, port);
        int taken = channel == SwitchGraph.NONE ? least : 1 + hops.between(graph.target(channel), last) + delivery;
        text.append(port < 10 ? "00" : port < 100 ? "0" : "").append(port).append("  : ");
        text.append(taken < 10 ? "0" : "").append(taken).append("   : ");
        if (taken == least) {
            text.append("yes\n");
        } else {
            text.append("No " + least + " hop path possible via port " + bestPort(sw, destination) + "!\n");
        }
    }

    private int bestPort(int sw, int destination) {
        int last = destinations.switchOf(destination);
        for (int channel = graph.firstChannel(sw); channel < graph.endChannel(sw); channel++) {
            if (hops.between(graph.target(channel), last) < hops.between(sw, last)) {
                return graph.port(channel);
            }
        }
        return destinations.portOf(destination);
    }

    static void writeMulticast(List<Node> switches, List<MulticastTree> trees, Appendable out) throws IOException {
        for (Node sw : switches) {
            StringBuilder entries = new StringBuilder();
            for (MulticastTree tree : trees) {
                PortSet ports = tree.portsOf(sw.guid());
                if (!ports.isEmpty()) {
                    entries.append("0x" + HEX.toHexDigits((short) tree.mlid().value()) + " :");
                    ports.stream().forEach(port -> entries.append(" 0x0" + HEX.toHexDigits((byte) port) + " "));
                    entries.append('\n');
                }
            }
            if (!entries.isEmpty()) {
                out.append("\nSwitch " + sw.guid() + "\nLID    : Out Port(s)\n").append(entries);
            }
        }
    }
}
