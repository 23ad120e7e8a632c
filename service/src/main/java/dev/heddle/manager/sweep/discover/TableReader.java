package dev.heddle.manager.sweep.discover;

import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.ib.PKey;
import dev.heddle.ib.mad.Capability;
import dev.heddle.ib.mad.LftBlock;
import dev.heddle.ib.mad.MalformedMadException;
import dev.heddle.ib.mad.MftBlock;
import dev.heddle.ib.mad.PKeyBlock;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.ib.mad.SwitchInfo;
import dev.heddle.manager.sweep.smp.Countdown;
import dev.heddle.manager.sweep.smp.PortInfos;
import dev.heddle.manager.sweep.smp.SmpSession;
import dev.heddle.model.fabric.FabricNode;
import dev.heddle.model.fabric.FabricPort;
import dev.heddle.model.fabric.FabricSwitch;
import dev.heddle.model.fabric.Mirror;
import dev.heddle.model.forwarding.LinearTable;
import dev.heddle.model.forwarding.MulticastTable;
import dev.heddle.model.forwarding.PortSet;
import dev.heddle.model.topology.PortId;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/** Reads the forwarding and P_Key tables that the mirror is not certain of. */
public final class TableReader {
    private static final List<PKey> LIMITED_DEFAULT_ALONE = List.of(PKey.DEFAULT.limited());

    private final SmpSession session;
    private final Mirror mirror;

    public TableReader(SmpSession session, Mirror mirror) {
        this.session = session;
        this.mirror = mirror;
    }

    /** Has all tables read again, since somebody else may have written them. */
    public void distrustAll() {
        for (FabricNode node : mirror.nodes()) {
            FabricNode doubted = node.withPorts(
                    node.ports().stream().map(port -> port.withPKeys(null)).toList());
            mirror.put(node.isSwitch() ? doubted.withForwarding(node.asSwitch().withCertainty(false)) : doubted);
        }
    }

    /** Has the QoS tables written again. They are never read back, since that would cost as much as writing them. */
    public void forgetQos() {
        for (FabricNode node : mirror.nodes()) {
            mirror.put(node.withPorts(
                    node.ports().stream().map(port -> port.withQos(null)).toList()));
        }
    }

    public void readUncertain() {
        readUncertainBut(Set.of());
    }

    /** The LFTs of these switches stay as the mirror has them, and count as certain. */
    public void readUncertainBut(Set<Guid> keptLfts) {
        session.forEach(mirror.nodes(), node -> {
            if (node.isSwitch() && !node.asSwitch().certain()) {
                if (keptLfts.contains(node.guid())) {
                    readMft(node, 0, new TreeMap<>());
                } else {
                    readLft(node);
                }
            }
            readUnknownPKeys(node);
        });
    }

    public void readUnknownPKeys() {
        session.forEach(mirror.nodes(), this::readUnknownPKeys);
    }

    private void readUnknownPKeys(FabricNode node) {
        for (FabricPort port : node.ports()) {
            if (port.pKeys() == null && holdsPKeys(node, port)) {
                readPKeys(node, port, new ArrayList<>());
            }
        }
    }

    /** End ports hold P_Keys, and so do the switch ports that police them. */
    private boolean holdsPKeys(FabricNode node, FabricPort port) {
        PortId peer = port.peer();
        return node.isEndPort(port)
                || (peer == null
                        ? port.isActive() && mirror.isWorkingDeadEnd(node.idOf(port))
                        : !mirror.isSwitch(peer.node()));
    }

    private void readPKeys(FabricNode node, FabricPort port, List<PKey> keys) {
        PortId id = node.idOf(port);
        int capacity = node.pKeyCapacity(port);
        if (keys.size() >= capacity) {
            acceptPKeys(node, port, keys.subList(0, capacity));
            return;
        }
        int modifier = PKeyBlock.modifier(node.isSwitch() ? port.number() : 0, keys.size() / PKeyBlock.ENTRIES);
        session.get(id, PKeyBlock.TYPE, modifier, block -> {
            keys.addAll(block.keys());
            readPKeys(node, port, keys);
        });
    }

    /**
     * Some adapters start with the limited default key. On one that has restarted since its PortInfo was read, that
     * would pass for a manager's choice, and be kept.
     */
    private void acceptPKeys(FabricNode node, FabricPort port, List<PKey> table) {
        PortId id = node.idOf(port);
        Runnable accept = () -> mirror.updatePort(id, known -> known.withPKeys(table));
        if (node.isSwitch()
                || !port.isManaged()
                || !LIMITED_DEFAULT_ALONE.equals(port.withPKeys(table).pKeys())) {
            accept.run();
            return;
        }
        session.get(id, PortInfo.TYPE, PortInfos.modifier(mirror, id), info -> {
            if (!port.withInfo(info).isManaged()) {
                throw new MalformedMadException("it has restarted during the sweep");
            }
            accept.run();
        });
    }

    private void readLft(FabricNode sw) {
        int top = sw.asSwitch().linearTop();
        byte[] ports = LinearTable.blank(top);
        int blocks = top == 0 ? 0 : LftBlock.blockOf(top) + 1;
        Countdown unread = new Countdown(blocks, () -> {
            mirror.updateSwitch(sw.guid(), tables -> tables.withLft(new LinearTable(ports)));
            readMft(sw, 0, new TreeMap<>());
        });
        for (int block = 0; block < blocks; block++) {
            int firstLid = block * LftBlock.ENTRIES;
            session.get(new PortId(sw.guid(), 0), LftBlock.TYPE, block, answer -> {
                for (int lid = Math.max(firstLid, 1); lid < firstLid + LftBlock.ENTRIES && lid <= top; lid++) {
                    ports[lid] = (byte) answer.port(lid - firstLid);
                }
                unread.ended();
            });
        }
    }

    private void readMft(FabricNode sw, int block, SortedMap<Lid, PortSet> entries) {
        if (!mayHoldMulticast(sw, block, entries)) {
            MulticastTable table = new MulticastTable(entries);
            mirror.updateSwitch(
                    sw.guid(), tables -> tables.withMft(table, block).withCertainty(true));
            return;
        }
        int positions = sw.info().numPorts() / MftBlock.PORTS_PER_POSITION + 1;
        Countdown unread = new Countdown(positions, () -> readMft(sw, block + 1, entries));
        for (int each = 0; each < positions; each++) {
            int position = each;
            session.get(new PortId(sw.guid(), 0), MftBlock.TYPE, MftBlock.modifier(position, block), answer -> {
                for (int index = 0; index < MftBlock.ENTRIES; index++) {
                    if (answer.portMask(index) != 0) {
                        entries.merge(
                                MftBlock.firstMlid(block).plus(index),
                                PortSet.EMPTY.withMask(position, answer.portMask(index)),
                                PortSet::union);
                    }
                }
                unread.ended();
            });
        }
    }

    /**
     * A switch that has never been programmed is not read. One that does not know its highest MLID is read up to its
     * first empty block, since managers hand out MLIDs from the bottom.
     */
    private static boolean mayHoldMulticast(FabricNode sw, int block, SortedMap<Lid, PortSet> entries) {
        FabricSwitch tables = sw.asSwitch();
        if (block >= tables.multicastBlockCapacity()) {
            return false;
        }
        int top = tables.info().get(SwitchInfo.MULTICAST_FDB_TOP);
        if (top != 0 && sw.ports().get(0).info().has(Capability.MULTICAST_FDB_TOP)) {
            return MftBlock.firstMlid(block).value() <= top;
        }
        if (block < tables.multicastBlocks()) {
            return true;
        }
        return block == 0
                ? tables.linearTop() > 0
                : !entries.tailMap(MftBlock.firstMlid(block - 1)).isEmpty();
    }
}
