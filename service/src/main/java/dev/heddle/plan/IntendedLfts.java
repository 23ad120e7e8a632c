package dev.heddle.plan;

import com.google.common.collect.MapMaker;
import dev.heddle.ib.Guid;
import dev.heddle.model.fabric.Fabric;
import dev.heddle.model.forwarding.Addressing;
import dev.heddle.model.forwarding.LinearTable;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.lid.LidMap;
import dev.heddle.model.topology.SwitchGraph;
import java.util.Arrays;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A plan's LFTs by switch, made when they are asked for. They are held weakly: the writer gets those that the verifier
 * has just read, and they cost no heap to keep.
 */
final class IntendedLfts implements Function<Guid, LinearTable> {
    private final UnicastTables tables;
    private final Addressing addressing;
    private final Map<Guid, LinearTable> made = new MapMaker().weakValues().makeMap();

    private IntendedLfts(UnicastTables tables, LidMap lids) {
        this.tables = tables;
        addressing = new Addressing(tables.destinations(), lids);
    }

    /** A switch that holds the previous plan's LFT, and whose routes stay, needs no second copy of it. */
    static IntendedLfts of(UnicastTables tables, LidMap lids, Fabric fabric, @Nullable Plan previous) {
        IntendedLfts lfts = new IntendedLfts(tables, lids);
        if (previous != null
                && previous.lfts() instanceof IntendedLfts former
                && lfts.addressing.isLike(former.addressing)) {
            for (int sw = 0; sw < tables.graph().switchCount(); sw++) {
                lfts.takeOver(sw, former, fabric);
            }
        }
        return lfts;
    }

    private void takeOver(int sw, IntendedLfts former, Fabric fabric) {
        Guid guid = tables.graph().node(sw).guid();
        int formerSwitch = former.tables.graph().indexOf(guid);
        LinearTable held = fabric.lft(guid);
        if (formerSwitch != SwitchGraph.NONE
                && held.top().equals(addressing.topLid())
                && Arrays.equals(tables.row(sw), former.tables.row(formerSwitch))
                && held.equals(former.apply(guid))) {
            made.put(guid, held);
        }
    }

    @Override
    public LinearTable apply(Guid guid) {
        return made.computeIfAbsent(guid, key -> {
            int sw = tables.graph().indexOf(key);
            return sw == SwitchGraph.NONE ? LinearTable.EMPTY : addressing.byLid(tables, sw);
        });
    }
}
