package dev.heddle.manager.sweep.program;

import dev.heddle.ib.Guid;
import dev.heddle.ib.mad.LftBlock;
import dev.heddle.ib.mad.MalformedMadException;
import dev.heddle.ib.mad.SwitchInfo;
import dev.heddle.manager.sweep.smp.Countdown;
import dev.heddle.manager.sweep.smp.SmpSession;
import dev.heddle.model.fabric.FabricNode;
import dev.heddle.model.fabric.FabricPort;
import dev.heddle.model.fabric.FabricSwitch;
import dev.heddle.model.fabric.Mirror;
import dev.heddle.model.forwarding.LinearTable;
import dev.heddle.model.topology.Adjacency;
import dev.heddle.model.topology.PortId;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Moves the switches' LFTs to the intended ones, step by safe step, writing only the blocks that differ. */
final class LftWriter {
    private final SmpSession session;
    private final Mirror mirror;
    private final List<Guid> switches;
    private final LinearTable[] wanted;
    private final int life;
    private final SwitchLifeWriter lifeWriter;
    private int changedEntries;

    LftWriter(
            SmpSession session,
            Mirror mirror,
            Function<Guid, LinearTable> intended,
            int life,
            SwitchLifeWriter lifeWriter) {
        this.life = life;
        this.lifeWriter = lifeWriter;
        this.session = session;
        this.mirror = mirror;
        switches = mirror.switches().stream().map(FabricNode::guid).toList();
        wanted = switches.parallelStream()
                .map(sw -> {
                    LinearTable table = intended.apply(sw);
                    LinearTable present = tablesOf(sw).lft();
                    return table.equals(present) ? present : table;
                })
                .toArray(LinearTable[]::new);
    }

    /** Entries that were acknowledged with another port than they had. */
    int changedEntries() {
        return changedEntries;
    }

    /** Whether every switch has acknowledged its intended table. */
    boolean isInstalled() {
        return IntStream.range(0, wanted.length)
                .allMatch(sw -> wanted[sw].equals(tablesOf(switches.get(sw)).lft()));
    }

    /** Writes all that can be written now. Routes that must wait for a link to be Active need a second call. */
    void write() {
        List<List<FabricPort>> ports =
                switches.stream().map(sw -> mirror.node(sw).ports()).toList();
        Adjacency adjacency = new Adjacency(switches, ports);
        BitSet active = new BitSet(adjacency.slotCount());
        BitSet leftOut = new BitSet();
        mirror.deadEnds().stream()
                .filter(id -> mirror.isSwitch(id.node()) && mirror.isWorkingDeadEnd(id))
                .forEach(id -> leftOut.set(adjacency.slot(adjacency.indexOf(id.node()), id.number())));
        BitSet unread = new BitSet();
        for (int sw = 0; sw < switches.size(); sw++) {
            unread.set(sw, !tablesOf(switches.get(sw)).certain());
            for (FabricPort port : ports.get(sw)) {
                active.set(adjacency.slot(sw, port.number()), port.peer() != null && port.isActive());
            }
        }
        while (true) {
            LinearTable[] present =
                    switches.stream().map(sw -> tablesOf(sw).lft()).toArray(LinearTable[]::new);
            LinearTable[] next = new LftTransition(adjacency, active, leftOut, unread, present, wanted).nextStep();
            List<Integer> behind = IntStream.range(0, next.length)
                    .filter(sw -> needsWrite(switches.get(sw), next[sw]))
                    .boxed()
                    .toList();
            if (behind.isEmpty()) {
                return;
            }
            session.confirmRoutes();
            session.forEach(behind, sw -> writeTable(switches.get(sw), next[sw]));
        }
    }

    /** No entry changes, so the blocks need no order. */
    void rewrite(Guid sw, Runnable onWritten) {
        PortId agent = new PortId(sw, 0);
        if (!tablesOf(sw).certain() || !session.failures().isHealthy(agent)) {
            return;
        }
        LinearTable table = tablesOf(sw).lft();
        Countdown pending = new Countdown(table.blockCount(), onWritten);
        IntStream.range(0, table.blockCount())
                .forEach(block -> session.set(agent, table.block(block), block, answer -> {
                    requireEcho(table.block(block), answer, block, table);
                    pending.ended();
                }));
    }

    private boolean needsWrite(Guid sw, LinearTable table) {
        FabricSwitch present = tablesOf(sw);
        boolean isWritten = table.equals(present.lft())
                && present.info().get(SwitchInfo.LINEAR_FDB_TOP) == table.top().value();
        return !isWritten && session.failures().isHealthy(new PortId(sw, 0));
    }

    private void writeTable(Guid sw, LinearTable table) {
        LinearTable present = tablesOf(sw).lft();
        BitSet blocks = differingBlocks(present, table);
        BitSet unacknowledged = (BitSet) blocks.clone();
        Countdown pending = new Countdown(blocks.cardinality(), () -> {
            if (unacknowledged.isEmpty()) {
                writeTop(sw, table);
            } else {
                acknowledge(sw, mixture(present, table, unacknowledged));
            }
        });
        blocks.stream().forEach(block -> {
            LftBlock entries = table.block(block);
            session.set(
                    new PortId(sw, 0),
                    entries,
                    block,
                    answer -> {
                        requireEcho(entries, answer, block, table);
                        unacknowledged.clear(block);
                        pending.ended();
                    },
                    outcome -> {
                        if (!outcome.equals(SmpSession.SKIPPED)) {
                            mirror.updateSwitch(sw, tables -> tables.withCertainty(false));
                        }
                        pending.ended();
                    });
        });
    }

    private static void requireEcho(LftBlock sent, LftBlock answer, int block, LinearTable table) {
        if (answer.equals(sent)) {
            return;
        }
        int used = Math.min(LftBlock.ENTRIES, table.top().value() + 1 - block * LftBlock.ENTRIES);
        for (int index = block == 0 ? 1 : 0; index < used; index++) {
            if (sent.port(index) != answer.port(index)) {
                throw new MalformedMadException("block " + block + " holds other entries than were written");
            }
        }
    }

    /** The entries above the present LinearFDBTop are unknown, so their blocks are always written. */
    private static BitSet differingBlocks(LinearTable present, LinearTable table) {
        BitSet blocks = new BitSet();
        int top = table.top().value();
        for (int lid = present.nextDifference(table, 1); lid > 0 && lid <= top; ) {
            int block = LftBlock.blockOf(lid);
            blocks.set(block);
            lid = present.nextDifference(table, (block + 1) * LftBlock.ENTRIES);
        }
        if (top > present.top().value()) {
            blocks.set(LftBlock.blockOf(present.top().value() + 1), table.blockCount());
        }
        return blocks;
    }

    /** LinearFDBTop moves last, once the entries that it uncovers are right. */
    private void writeTop(Guid sw, LinearTable table) {
        FabricSwitch present = tablesOf(sw);
        SwitchInfo info = switchInfoFor(present, table);
        if (info.equals(present.info().forSet())) {
            acknowledge(sw, table);
            return;
        }
        session.set(
                new PortId(sw, 0),
                info,
                0,
                answer -> {
                    if (!answer.agrees(info, SwitchInfo.LINEAR_FDB_TOP)) {
                        throw new MalformedMadException("the switch does not keep LinearFDBTop");
                    }
                    mirror.updateSwitch(sw, tables -> tables.withInfo(answer));
                    lifeWriter.noteTold(sw, life, answer);
                    acknowledge(sw, table);
                },
                outcome -> {
                    acknowledge(sw, mixture(present.lft(), table, new BitSet()));
                    mirror.updateSwitch(sw, tables -> tables.withCertainty(false));
                });
    }

    /** LifeTimeValue goes along with a new LinearFDBTop, so that a new switch has it before its first packet. */
    private SwitchInfo switchInfoFor(FabricSwitch present, LinearTable table) {
        SwitchInfo info = present.info().forSet();
        int top = table.top().value();
        return info.get(SwitchInfo.LINEAR_FDB_TOP) == top
                ? info
                : info.with(SwitchInfo.LINEAR_FDB_TOP, top).with(SwitchInfo.LIFE_TIME_VALUE, life);
    }

    /** The table under the old top after some blocks were not written. */
    private static LinearTable mixture(LinearTable present, LinearTable table, BitSet unacknowledged) {
        byte[] ports = present.copyUpTo(present.top().value());
        for (int lid = 1; lid < ports.length && LftBlock.blockOf(lid) < table.blockCount(); lid++) {
            if (!unacknowledged.get(LftBlock.blockOf(lid))) {
                ports[lid] = (byte) table.port(lid);
            }
        }
        return new LinearTable(ports);
    }

    private void acknowledge(Guid sw, LinearTable table) {
        changedEntries += tablesOf(sw).lft().differenceCount(table);
        mirror.updateSwitch(sw, tables -> tables.withLft(table));
    }

    private FabricSwitch tablesOf(Guid sw) {
        return mirror.node(sw).asSwitch();
    }
}
