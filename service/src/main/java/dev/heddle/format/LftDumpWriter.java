package dev.heddle.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.model.forwarding.LinearTable;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.lid.LidMap;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.Topology;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.HexFormat;
import java.util.function.Function;

/**
 * Writes unicast tables as OpenSM's {@code opensm-lfts.dump}. The tables of all switches differ only in their port
 * numbers, so the text is laid out once and three digits a line are filled in for each switch.
 */
public final class LftDumpWriter {
    private static final int PORT_COLUMN = "0x0001 ".length();

    private final LidMap lids;
    private final int topLid;
    private final byte[] text;

    /** By LID, where its line starts. A LID without a port has a line of no length. */
    private final int[] lineStart;

    private LftDumpWriter(Topology topology, LidMap lids) {
        this.lids = lids;
        topLid = lids.top().value();
        lineStart = new int[topLid + 2];
        ByteArrayOutputStream lines = new ByteArrayOutputStream();
        for (int lid = 1; lid <= topLid; lid++) {
            EndPort owner = lids.portOf(new Lid(lid)).flatMap(topology::endPort).orElse(null);
            if (owner != null) {
                lines.writeBytes(line(lid, owner).getBytes(UTF_8));
            }
            lineStart[lid + 1] = lines.size();
        }
        text = lines.toByteArray();
    }

    /** @param tableOfSwitch gives the table of the switch with that node GUID */
    public static void write(
            Topology topology, LidMap lids, Function<Guid, LinearTable> tableOfSwitch, OutputStream out)
            throws IOException {
        LftDumpWriter writer = new LftDumpWriter(topology, lids);
        for (Node sw : topology.switches()) {
            writer.write(sw, tableOfSwitch.apply(sw.guid()), out);
        }
    }

    private static String line(int lid, EndPort owner) {
        String kind =
                switch (owner.node().type()) {
                    case SWITCH -> "Switch";
                    case ADAPTER -> "Channel Adapter";
                    case ROUTER -> "Router";
                };
        return "0x" + HexFormat.of().toHexDigits((short) lid) + " 000 # " + kind + " portguid " + owner.guid() + ": '"
                + Descriptions.plain(owner.node()) + "'\n";
    }

    private void write(Node sw, LinearTable table, OutputStream out) throws IOException {
        String header = "Unicast lids [0-" + topLid + "] of switch Lid "
                + lids.lidOf(sw.ports().get(0).guid()) + " guid " + sw.guid() + " ('" + Descriptions.plain(sw)
                + "'):\n";
        out.write(header.getBytes(UTF_8));
        int unwritten = 0;
        for (int lid = 1; lid <= topLid; lid++) {
            int port = table.port(lid);
            if (port == UnicastTables.NO_ROUTE) {
                out.write(text, unwritten, lineStart[lid] - unwritten);
                unwritten = lineStart[lid + 1];
            } else if (lineStart[lid] < lineStart[lid + 1]) {
                int digits = lineStart[lid] + PORT_COLUMN;
                text[digits] = (byte) ('0' + port / 100);
                text[digits + 1] = (byte) ('0' + port / 10 % 10);
                text[digits + 2] = (byte) ('0' + port % 10);
            }
        }
        out.write(text, unwritten, text.length - unwritten);
        out.write((topLid + " lids dumped\n").getBytes(UTF_8));
    }
}
