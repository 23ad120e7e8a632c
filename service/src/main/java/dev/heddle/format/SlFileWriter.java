package dev.heddle.format;

import dev.heddle.model.forwarding.Addressing;
import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.forwarding.SlToVlMap;
import dev.heddle.model.forwarding.VlAssignment;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.Port;
import dev.heddle.model.topology.SwitchGraph;
import java.io.IOException;
import java.util.List;

/** Writes path SLs and SL2VL tables as {@code ibdmchk -c} and {@code -d} read them. */
final class SlFileWriter {
    private SlFileWriter() {}

    /** The format has one SL for a node and a LID, so an adapter's first cabled port stands for all of them. */
    static int sourceOf(Node node, Destinations destinations) {
        return node.endPorts().stream()
                .mapToInt(port -> destinations.indexOf(port.guid()))
                .filter(index -> index != Destinations.NONE)
                .findFirst()
                .orElse(Destinations.NONE);
    }

    static void writePathServiceLevels(
            Destinations destinations, Addressing addressing, VlAssignment vls, Appendable out) throws IOException {
        StringBuilder text = new StringBuilder();
        for (Node node : destinations.graph().topology().nodes()) {
            int source = sourceOf(node, destinations);
            String guid = node.guid() + " ";
            text.setLength(0);
            for (int to = 0; source != Destinations.NONE && to < destinations.count(); to++) {
                int sl = vls.serviceLevel(destinations.switchOf(source), destinations.switchOf(to));
                text.append(guid)
                        .append(addressing.lidOf(to).value())
                        .append(' ')
                        .append(sl)
                        .append('\n');
            }
            out.append(text);
        }
    }

    static void writeVlMaps(SwitchGraph graph, VlAssignment vls, Appendable out) throws IOException {
        for (int sw = 0; sw < graph.switchCount(); sw++) {
            StringBuilder text = new StringBuilder();
            String guid = graph.node(sw).guid() + " ";
            List<Port> ports = graph.node(sw).ports();
            for (Port in : ports) {
                for (Port exit : ports) {
                    text.append(guid).append(in.number()).append(' ').append(exit.number());
                    for (int sl = 0; sl < SlToVlMap.SERVICE_LEVELS; sl++) {
                        int vl = vls.map().vl(sw, in.number(), exit.number(), sl);
                        text.append(sl % 2 == 0 ? " 0x" : "").append(Character.forDigit(vl, 16));
                    }
                    text.append('\n');
                }
            }
            out.append(text);
        }
    }
}
