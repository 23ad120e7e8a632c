package dev.heddle.model.forwarding;

import dev.heddle.ib.Lid;
import dev.heddle.ib.mad.MftBlock;
import java.util.Collections;
import java.util.SortedMap;
import java.util.TreeMap;

/** One switch's multicast forwarding table: the MLIDs that it forwards, and to which ports. */
public record MulticastTable(SortedMap<Lid, PortSet> entries) {
    public static final MulticastTable EMPTY = new MulticastTable(new TreeMap<>());

    public MulticastTable {
        SortedMap<Lid, PortSet> used = new TreeMap<>(entries);
        used.values().removeIf(PortSet::isEmpty);
        entries = Collections.unmodifiableSortedMap(used);
    }

    public PortSet ports(Lid mlid) {
        return entries.getOrDefault(mlid, PortSet.EMPTY);
    }

    public MftBlock block(int position, int block) {
        Lid first = MftBlock.firstMlid(block);
        return MftBlock.of(index -> ports(first.plus(index)).mask(position));
    }
}
