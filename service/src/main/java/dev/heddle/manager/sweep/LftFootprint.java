package dev.heddle.manager.sweep;

import dev.heddle.ib.Guid;
import dev.heddle.ib.mad.LftBlock;
import dev.heddle.model.fabric.FabricNode;
import dev.heddle.model.fabric.Mirror;
import dev.heddle.model.forwarding.LinearTable;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.topology.PortId;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * The LFT blocks on which a change of routes rests. A loop that the change could close passes an entry that it writes, and goes on
 * by old and new entries. So if all that can be reached in that way is as believed, the order of writes is as safe as on tables
 * that were read whole.
 */
final class LftFootprint {
    /** Beyond one changed entry in so many, nearly every block is needed anyway. */
    private static final int MAX_SHARE = 16;

    private final Mirror mirror;
    private final Map<Guid, LinearTable> wanted = new HashMap<>();
    private final Map<Guid, BitSet> reached = new HashMap<>();

    private LftFootprint(Mirror mirror) {
        this.mirror = mirror;
    }

    /** By switch. Absent for a change so large that all blocks are better read. */
    static Optional<Map<Guid, BitSet>> of(Mirror mirror, Function<Guid, LinearTable> intended) {
        LftFootprint footprint = new LftFootprint(mirror);
        long entries = 0;
        long changed = 0;
        for (FabricNode sw : mirror.switches()) {
            LinearTable table = intended.apply(sw.guid());
            LinearTable present = sw.asSwitch().lft();
            entries += table.top().value();
            if (!table.equals(present)) {
                footprint.wanted.put(sw.guid(), table);
                changed += present.differenceCount(table);
            }
        }
        return changed > entries / MAX_SHARE ? Optional.empty() : Optional.of(footprint.blocks());
    }

    private Map<Guid, BitSet> blocks() {
        wanted.forEach((sw, table) -> {
            LinearTable present = mirror.node(sw).asSwitch().lft();
            for (int lid = present.nextDifference(table, 1); lid > 0; lid = present.nextDifference(table, lid + 1)) {
                follow(sw, lid);
            }
            if (!present.top().equals(table.top())) {
                // The block in which the table ends is written whole when it grows.
                follow(sw, present.top().value());
            }
        });
        Map<Guid, BitSet> blocks = new HashMap<>();
        reached.forEach((sw, lids) -> {
            BitSet own = new BitSet();
            lids.stream().forEach(lid -> own.set(LftBlock.blockOf(lid)));
            blocks.put(sw, own);
        });
        return blocks;
    }

    private void follow(Guid start, int lid) {
        Deque<Guid> open = new ArrayDeque<>(List.of(start));
        while (!open.isEmpty()) {
            Guid sw = open.remove();
            BitSet lids = reached.computeIfAbsent(sw, any -> new BitSet());
            if (!lids.get(lid)) {
                lids.set(lid);
                LinearTable present = mirror.node(sw).asSwitch().lft();
                for (LinearTable table : List.of(present, wanted.getOrDefault(sw, present))) {
                    PortId next = table.port(lid) == UnicastTables.NO_ROUTE
                            ? null
                            : mirror.peerOf(new PortId(sw, table.port(lid)));
                    if (next != null && mirror.isSwitch(next.node())) {
                        open.add(next.node());
                    }
                }
            }
        }
    }
}
