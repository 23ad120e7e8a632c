package dev.heddle.format.export;

import dev.heddle.model.fabric.Fabric;
import dev.heddle.model.fabric.FabricNode;
import dev.heddle.model.fabric.FabricPort;
import dev.heddle.model.lid.LidMap;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.Topology;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;

/** Links and ports as RFC 4180 tables. */
public record Csv(Fabric fabric, Topology topology, LidMap lids) {
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");

    /** A formula can also start after a semicolon, since some spreadsheets split cells there. */
    private static final Pattern FORMULA_START = Pattern.compile("(^|;)(?=[\\s\"]*+[=+\\-@])");

    private static final String END_OF_ROW = "\r\n";

    public void writeLinks(Appendable out) throws IOException {
        out.append("a_node_guid,a_description,a_port,a_lid,b_node_guid,b_description,b_port,b_lid,"
                + "state,width,speed,rate_gbps" + END_OF_ROW);
        for (Link link : topology.links()) {
            FabricPort a = port(link.a());
            var state = Collections.min(List.of(a.state(), port(link.b()).state()));
            out.append(end(link.a()) + "," + end(link.b()) + "," + state + "," + rate(node(link.a()), a) + END_OF_ROW);
        }
    }

    /** Includes the switch ports that have no cable. */
    public void writePorts(Appendable out) throws IOException {
        out.append("node_guid,description,port,lid,node_type,port_guid,state,width,speed,rate_gbps,"
                + "peer_node_guid,peer_description,peer_port,peer_lid" + END_OF_ROW);
        for (Node described : topology.nodes()) {
            FabricNode node = fabric.node(described.guid()).orElseThrow();
            for (FabricPort port : node.ports()) {
                PortId peer = port.peer();
                out.append(end(node.idOf(port)) + "," + described.type() + "," + port.guid() + "," + port.state() + ","
                        + (port.isUp() ? rate(node, port) : ",,") + "," + (peer == null ? ",,," : end(peer))
                        + END_OF_ROW);
            }
        }
    }

    private String end(PortId id) {
        return id.node() + "," + cell(topology.node(id.node()).orElseThrow().description()) + "," + id.number() + ","
                + lids.lidOf(port(id).guid());
    }

    private static String rate(FabricNode node, FabricPort port) {
        String gbps =
                BigDecimal.valueOf(node.rate(port).gbps()).stripTrailingZeros().toPlainString();
        return port.info().width() + "," + node.speed(port) + "," + gbps;
    }

    private FabricNode node(PortId id) {
        return fabric.node(id.node()).orElseThrow();
    }

    private FabricPort port(PortId id) {
        return fabric.port(id).orElseThrow();
    }

    /** An apostrophe keeps a spreadsheet from running the text as a formula. */
    static String cell(String text) {
        return '"' + FORMULA_START.matcher(printable(text)).replaceAll("$1'").replace("\"", "\"\"") + '"';
    }

    static String printable(String text) {
        return UNPRINTABLE.matcher(text).replaceAll(" ");
    }
}
