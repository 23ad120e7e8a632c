package dev.heddle.verify;

import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.model.forwarding.MulticastTable;
import dev.heddle.model.forwarding.MulticastTree;
import dev.heddle.model.forwarding.PortSet;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The trees that the switches' MFTs spell out. A join is cheap, since only the MFTs that changed are read again. */
public final class MftTrees {
    public static final MftTrees EMPTY = new MftTrees(Map.of(), Map.of());

    private final Map<Guid, MulticastTable> mfts;
    private final Map<Lid, MulticastTree> trees;

    private MftTrees(Map<Guid, MulticastTable> mfts, Map<Lid, MulticastTree> trees) {
        this.mfts = mfts;
        this.trees = trees;
    }

    /** By MLID. An MLID that is forwarded but has no group is a tree without members. */
    public Collection<MulticastTree> trees() {
        return Collections.unmodifiableCollection(trees.values());
    }

    /**
     * @param groups give each MLID its SL and members; their ports are not trusted
     * @param next by the switch's node GUID; the map is kept, so nobody may change it
     */
    public MftTrees after(Collection<MulticastTree> groups, Map<Guid, MulticastTable> next) {
        Map<Lid, Map<Guid, PortSet>> changed = new HashMap<>();
        mfts.forEach((sw, mft) -> {
            if (!next.containsKey(sw)) {
                readChanges(sw, mft, MulticastTable.EMPTY, changed);
            }
        });
        next.forEach((sw, mft) -> readChanges(sw, mfts.getOrDefault(sw, MulticastTable.EMPTY), mft, changed));

        Map<Lid, MulticastTree> found = new TreeMap<>();
        groups.forEach(group -> found.put(group.mlid(), group));
        found.replaceAll((mlid, group) -> {
            Map<Guid, PortSet> ports = changed.getOrDefault(mlid, portsOf(mlid));
            return ports.equals(group.ports())
                    ? group
                    : new MulticastTree(mlid, group.serviceLevel(), ports, group.receivers(), group.sendOnly());
        });
        for (Set<Lid> mlids : List.of(trees.keySet(), changed.keySet())) {
            for (Lid mlid : mlids) {
                Map<Guid, PortSet> ports = changed.getOrDefault(mlid, portsOf(mlid));
                if (!ports.isEmpty() && !found.containsKey(mlid)) {
                    found.put(mlid, new MulticastTree(mlid, 0, ports, Set.of(), Set.of()));
                }
            }
        }
        return new MftTrees(next, found);
    }

    /** @param changed gets all ports of each MLID whose entry differs */
    private void readChanges(Guid sw, MulticastTable before, MulticastTable now, Map<Lid, Map<Guid, PortSet>> changed) {
        if (now.equals(before)) {
            return;
        }
        before.entries().forEach((mlid, ports) -> {
            if (now.ports(mlid).isEmpty()) {
                changed.computeIfAbsent(mlid, key -> new HashMap<>(portsOf(key)))
                        .remove(sw);
            }
        });
        now.entries().forEach((mlid, ports) -> {
            if (!ports.equals(before.ports(mlid))) {
                changed.computeIfAbsent(mlid, key -> new HashMap<>(portsOf(key)))
                        .put(sw, ports);
            }
        });
    }

    private Map<Guid, PortSet> portsOf(Lid mlid) {
        MulticastTree tree = trees.get(mlid);
        return tree == null ? Map.of() : tree.ports();
    }
}
