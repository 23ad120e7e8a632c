package dev.heddle.model.forwarding;

import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.model.lid.LidMap;
import dev.heddle.model.topology.SwitchGraph;
import java.util.Arrays;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Translates between tables by destination, which algorithms use, and tables by LID, which switches hold. */
public final class Addressing {
    private final Destinations destinations;
    private final int[] lids;
    private final int topLid;

    public Addressing(Destinations destinations, LidMap lidMap) {
        this.destinations = destinations;
        lids = new int[destinations.count()];
        Arrays.setAll(lids, destination -> {
            Lid base = lidMap.lidOf(destinations.endPort(destination).guid());
            return base.isUnicast() ? base.value() + destinations.lidOffset(destination) : 0;
        });
        topLid = Arrays.stream(lids).max().orElse(0);
    }

    /** Unassigned for a port that has no LID. */
    public Lid lidOf(int destination) {
        return new Lid(lids[destination]);
    }

    public Lid topLid() {
        return new Lid(topLid);
    }

    /** Whether equal rows make equal tables by LID under both. */
    public boolean isLike(Addressing other) {
        return Arrays.equals(lids, other.lids);
    }

    public LinearTable byLid(UnicastTables tables, int sw) {
        byte[] row = tables.row(sw);
        byte[] ports = LinearTable.blank(topLid);
        for (int destination = 0; destination < row.length; destination++) {
            ports[lids[destination]] = row[destination];
        }
        ports[0] = (byte) UnicastTables.NO_ROUTE;
        return new LinearTable(ports);
    }

    /** @param tableOfSwitch gives the table of the switch with that node GUID */
    public UnicastTables byDestination(Function<Guid, LinearTable> tableOfSwitch) {
        SwitchGraph graph = destinations.graph();
        byte[][] rows = IntStream.range(0, graph.switchCount())
                .parallel()
                .mapToObj(sw -> row(tableOfSwitch.apply(graph.node(sw).guid())))
                .toArray(byte[][]::new);
        return new UnicastTables(destinations, rows);
    }

    private byte[] row(LinearTable table) {
        byte[] row = new byte[lids.length];
        for (int destination = 0; destination < row.length; destination++) {
            int lid = lids[destination];
            row[destination] = (byte) (lid == 0 ? UnicastTables.NO_ROUTE : table.port(lid));
        }
        return row;
    }
}
