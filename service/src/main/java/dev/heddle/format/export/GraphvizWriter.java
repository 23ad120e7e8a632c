package dev.heddle.format.export;

import dev.heddle.ib.Guid;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.Topology;
import java.io.IOException;

/** Writes a fabric in Graphviz's DOT language: switches as boxes, and each cable with its two ports and its rate. */
public final class GraphvizWriter {
    private GraphvizWriter() {}

    public static void write(Topology topology, Appendable out) throws IOException {
        out.append("graph fabric {\n  overlap=false;\n");
        for (Node node : topology.nodes()) {
            if (!node.isAggregationNode()) {
                out.append("  " + id(node.guid()) + " [label=\"" + label(node) + "\", shape="
                        + (node.isSwitch() ? "box" : "ellipse") + "];\n");
            }
        }
        for (Link link : topology.links()) {
            if (topology.isCable(link)) {
                out.append("  " + id(link.a().node()) + " -- " + id(link.b().node()) + " [taillabel="
                        + link.a().number()
                        + ", headlabel=" + link.b().number() + ", tooltip=\""
                        + topology.port(link.a()).orElseThrow().rate() + "\"];\n");
            }
        }
        out.append("}\n");
    }

    private static String id(Guid node) {
        return "\"" + node + "\"";
    }

    /** Graphviz expands backslash escapes and HTML entities in labels. */
    private static String label(Node node) {
        return Csv.printable(node.description())
                .replace("&", "&amp;")
                .replace("\\", "\\\\")
                .replace("\"", "&quot;");
    }
}
