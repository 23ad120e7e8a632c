package dev.heddle.verify;

import dev.heddle.ib.Guid;
import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.forwarding.LinearTable;
import dev.heddle.model.forwarding.PortVls;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.forwarding.VlAssignment;
import dev.heddle.model.lid.LidMap;
import dev.heddle.model.lid.LidRange;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.PortId;
import dev.heddle.util.parallel.Parallel;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * The LFTs and SL2VL tables as they will be written. They are decoded here and not by the code that made them, so that
 * a defect there cannot cancel itself out. Both functions are called from several threads.
 *
 * @param lfts by the switch's node GUID; no table is kept, so each may be made when it is asked for
 * @param portVls empty for a port that is taken to map SLs as the routing asks
 */
public record FinalTables(LidMap lids, Function<Guid, LinearTable> lfts, Function<PortId, Optional<PortVls>> portVls) {

    /**
     * The proof's verdict stands if these tables say what it covered. Otherwise they are verified in full.
     *
     * @param proof of the routing that the tables were made from, with the {@link MftTrees} of the final MFTs
     */
    public Verdict verify(Proof proof) {
        return verify(proof, 0);
    }

    /** @param qosBit one that any path's SL may also have, and that no proof of a routing covers; 0 for none */
    public Verdict verify(Proof proof, int qosBit) {
        Proof.Unicast proved = proof.unicast();
        UnicastTables tables = decode(proved.tables());
        SlToVlCheck slToVl = new SlToVlCheck(tables, proved.vls(), qosBit, portVls);
        VlAssignment vls = slToVl.decode();
        Proof actual = qosBit == 0 && tables.equals(proved.tables()) && vls.equals(proved.vls())
                ? proof
                : Verifier.prove(tables, vls, proved.floodTree(), proved.scope(), qosBit)
                        .withTrees(proof.trees());
        Verdict verdict = actual.verdict();
        return verdict.totals().losesPackets() ? verdict : verdict.withMissingVls(slToVl.discards(proof.trees()));
    }

    /** The very tables that were proved, if no entry differs. */
    private UnicastTables decode(UnicastTables proved) {
        int[] lidOf = IntStream.range(0, proved.destinations().count())
                .map(destination -> lidOf(proved.destinations(), destination))
                .toArray();
        byte[][] rows = new byte[proved.graph().switchCount()][];
        Parallel.setAll(rows, sw -> decode(lfts.apply(proved.graph().node(sw).guid()), lidOf, proved.row(sw)));
        return IntStream.range(0, rows.length).allMatch(sw -> Arrays.equals(rows[sw], proved.row(sw)))
                ? proved
                : new UnicastTables(proved.destinations(), rows);
    }

    private int lidOf(Destinations destinations, int destination) {
        EndPort port = destinations.endPort(destination);
        LidRange range = lids.ranges().get(port.guid());
        int offset = destinations.lidOffset(destination);
        // A port's last destination is read at its last LID, so that a range wider than its routes is a dead end.
        boolean isLast = port.node().isSwitch() || offset == (1 << destinations.lmc()) - 1;
        return range == null ? 0 : isLast ? range.end() - 1 : range.base().value() + offset;
    }

    /** A port for which no LID was left keeps its proved routes: it has no entry, and must not hold up the others. */
    private static byte[] decode(LinearTable lft, int[] lidOf, byte[] proved) {
        int differences = 0;
        for (int destination = 0; destination < lidOf.length; destination++) {
            differences |= (byte) lft.port(lidOf[destination]) ^ proved[destination];
        }
        if (differences == 0) {
            return proved;
        }
        byte[] row = new byte[lidOf.length];
        for (int destination = 0; destination < row.length; destination++) {
            row[destination] = lidOf[destination] == 0 ? proved[destination] : (byte) lft.port(lidOf[destination]);
        }
        return Arrays.equals(row, proved) ? proved : row;
    }
}
