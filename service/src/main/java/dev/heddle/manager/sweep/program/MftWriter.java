package dev.heddle.manager.sweep.program;

import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.ib.mad.Capability;
import dev.heddle.ib.mad.MalformedMadException;
import dev.heddle.ib.mad.MftBlock;
import dev.heddle.ib.mad.SwitchInfo;
import dev.heddle.manager.sweep.smp.Countdown;
import dev.heddle.manager.sweep.smp.SmpSession;
import dev.heddle.model.fabric.FabricNode;
import dev.heddle.model.fabric.FabricSwitch;
import dev.heddle.model.fabric.Mirror;
import dev.heddle.model.forwarding.MulticastTable;
import dev.heddle.model.forwarding.PortSet;
import dev.heddle.model.topology.PortId;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;

/**
 * Moves the switches' multicast tables to the intended ones, writing only the blocks that differ. An old and a new tree
 * together may hold a cycle that would flood for ever, so a tree that moves loses its old links before it gains any.
 */
final class MftWriter {
    private final SmpSession session;
    private final Mirror mirror;
    private final Map<Guid, MulticastTable> wanted = new HashMap<>();
    private int blocksInUse = 1;
    private int blocksWritten;

    MftWriter(SmpSession session, Mirror mirror, Function<Guid, MulticastTable> intended) {
        this.session = session;
        this.mirror = mirror;
        for (FabricNode sw : mirror.switches()) {
            MulticastTable table = intended.apply(sw.guid());
            wanted.put(sw.guid(), table);
            if (!table.entries().isEmpty()) {
                blocksInUse =
                        Math.max(blocksInUse, MftBlock.blockOf(table.entries().lastKey()) + 1);
            }
        }
    }

    int blocksWritten() {
        return blocksWritten;
    }

    void write() {
        Set<Lid> moving = writeWithoutGains(movingTrees());
        if (!moving.isEmpty()) {
            // A tree that some switch could not prune stays pruned elsewhere until the next sweep.
            writeWithoutGains(movingTrees());
        }
    }

    private Set<Lid> writeWithoutGains(Set<Lid> moving) {
        session.forEach(mirror.switches(), sw -> {
            MulticastTable table = wantedOf(sw);
            if (!moving.isEmpty()) {
                SortedMap<Lid, PortSet> entries = new TreeMap<>(table.entries());
                moving.forEach(mlid -> entries.computeIfPresent(
                        mlid,
                        (key, ports) -> ports.intersection(sw.asSwitch().mft().ports(mlid))));
                table = new MulticastTable(entries);
            }
            if (session.failures().isHealthy(new PortId(sw.guid(), 0))) {
                writeTable(sw, table);
            }
        });
        return moving;
    }

    /** The MLIDs that have both to lose and to gain a link between switches. */
    private Set<Lid> movingTrees() {
        Set<Lid> losing = new HashSet<>();
        Set<Lid> gaining = new HashSet<>();
        for (FabricNode sw : mirror.switches()) {
            MulticastTable present = sw.asSwitch().mft();
            MulticastTable table = wantedOf(sw);
            for (Lid mlid : differingMlids(present, table)) {
                if (hasLinkBeyond(sw, present.ports(mlid), table.ports(mlid))) {
                    losing.add(mlid);
                }
                if (hasLinkBeyond(sw, table.ports(mlid), present.ports(mlid))) {
                    gaining.add(mlid);
                }
            }
        }
        losing.retainAll(gaining);
        return losing;
    }

    private boolean hasLinkBeyond(FabricNode sw, PortSet ports, PortSet others) {
        return ports.stream().filter(port -> !others.contains(port)).anyMatch(port -> {
            PortId peer = mirror.peerOf(new PortId(sw.guid(), port));
            return peer != null && mirror.isSwitch(peer.node());
        });
    }

    private static Set<Lid> differingMlids(MulticastTable one, MulticastTable other) {
        if (one.equals(other)) {
            return Set.of();
        }
        Set<Lid> mlids = new HashSet<>(one.entries().keySet());
        mlids.addAll(other.entries().keySet());
        mlids.removeIf(mlid -> one.ports(mlid).equals(other.ports(mlid)));
        return mlids;
    }

    private void writeTable(FabricNode sw, MulticastTable table) {
        FabricSwitch present = sw.asSwitch();
        // Where a switch keeps no top, an empty block tells the next manager where its table ends.
        int needed = keepsTop(sw) ? blocksInUse : blocksInUse + 1;
        int blocks = Math.max(present.multicastBlocks(), Math.min(needed, present.multicastBlockCapacity()));
        SortedSet<Integer> modifiers = modifiersToWrite(sw, table, blocks);
        PortId agent = new PortId(sw.guid(), 0);
        Countdown pending = new Countdown(modifiers.size(), () -> {
            if (blocks != present.multicastBlocks() || !table.equals(present.mft())) {
                mirror.updateSwitch(sw.guid(), tables -> tables.withMft(table, blocks));
            }
            writeTop(mirror.node(sw.guid()), blocks);
        });
        for (int modifier : modifiers) {
            MftBlock block = table.block(MftBlock.positionOf(modifier), MftBlock.blockOf(modifier));
            session.set(
                    agent,
                    block,
                    modifier,
                    answer -> {
                        if (!answer.equals(block)) {
                            throw new MalformedMadException("the block holds other ports than were written");
                        }
                        blocksWritten++;
                        pending.ended();
                    },
                    outcome -> mirror.updateSwitch(sw.guid(), tables -> tables.withCertainty(false)));
        }
    }

    private static SortedSet<Integer> modifiersToWrite(FabricNode sw, MulticastTable table, int blocks) {
        FabricSwitch present = sw.asSwitch();
        SortedSet<Integer> modifiers = new TreeSet<>();
        Set<Lid> differing = differingMlids(present.mft(), table);
        for (int position = 0; position <= sw.info().numPorts() / MftBlock.PORTS_PER_POSITION; position++) {
            for (Lid mlid : differing) {
                if (present.mft().ports(mlid).mask(position)
                        != table.ports(mlid).mask(position)) {
                    modifiers.add(MftBlock.modifier(position, MftBlock.blockOf(mlid)));
                }
            }
            for (int unknown = present.multicastBlocks(); unknown < blocks; unknown++) {
                modifiers.add(MftBlock.modifier(position, unknown));
            }
        }
        return modifiers;
    }

    private void writeTop(FabricNode sw, int blocks) {
        SwitchInfo info = sw.asSwitch().info();
        int capacity = info.get(SwitchInfo.MULTICAST_FDB_CAP);
        int top = Math.min(Lid.LAST_MULTICAST, Lid.LAST_UNICAST + Math.min(blocks * MftBlock.ENTRIES, capacity));
        if (keepsTop(sw) && info.get(SwitchInfo.MULTICAST_FDB_TOP) != top) {
            session.set(
                    new PortId(sw.guid(), 0),
                    info.forSet().with(SwitchInfo.MULTICAST_FDB_TOP, top),
                    0,
                    answer -> mirror.updateSwitch(sw.guid(), tables -> tables.withInfo(answer)));
        }
    }

    private static boolean keepsTop(FabricNode sw) {
        return sw.ports().get(0).info().has(Capability.MULTICAST_FDB_TOP);
    }

    private MulticastTable wantedOf(FabricNode sw) {
        return wanted.getOrDefault(sw.guid(), MulticastTable.EMPTY);
    }
}
