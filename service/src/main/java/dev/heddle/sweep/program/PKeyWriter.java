package dev.heddle.sweep.program;

import static java.math.RoundingMode.CEILING;

import com.google.common.math.IntMath;
import dev.heddle.fabric.FabricNode;
import dev.heddle.fabric.FabricPort;
import dev.heddle.fabric.Mirror;
import dev.heddle.ib.Guid;
import dev.heddle.ib.PKey;
import dev.heddle.ib.mad.MalformedMadException;
import dev.heddle.ib.mad.PKeyBlock;
import dev.heddle.partition.KeyFence;
import dev.heddle.sweep.smp.Countdown;
import dev.heddle.sweep.smp.SmpSession;
import dev.heddle.topology.PortId;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Writes the blocks of P_Key tables that differ from the intended ones. */
final class PKeyWriter {
    private final SmpSession session;
    private final Mirror mirror;
    private final KeyFence fence;
    private final PortMemory memory;

    PKeyWriter(SmpSession session, Mirror mirror, KeyFence fence, PortMemory memory) {
        this.fence = fence;
        this.memory = memory;
        this.session = session;
        this.mirror = mirror;
    }

    void write(List<Guid> nodes, Map<PortId, List<PKey>> intended) {
        session.forEach(nodes, guid -> {
            FabricNode node = mirror.node(guid);
            for (FabricPort port : node.ports()) {
                List<PKey> present = port.pKeys();
                List<PKey> table = present == null ? null : intended.get(node.idOf(port));
                if (present != null && table != null && !table.equals(present)) {
                    List<PKey> permitted = fence.permitted(node.idOf(port), table);
                    if (!permitted.equals(table)) {
                        memory.noteUnserved(guid);
                    }
                    writeTable(node, port, present, permitted);
                }
            }
        });
    }

    private void writeTable(FabricNode node, FabricPort port, List<PKey> present, List<PKey> table) {
        PortId id = node.idOf(port);
        int slots = Math.max(present.size(), table.size());
        int[] blocks = IntStream.range(0, IntMath.divide(slots, PKeyBlock.ENTRIES, CEILING))
                .filter(block -> !PKeyBlock.of(table, block).equals(PKeyBlock.of(present, block)))
                .toArray();
        Countdown pending = new Countdown(blocks.length, () -> mirror.updatePort(id, known -> known.withPKeys(table)));
        for (int block : blocks) {
            PKeyBlock keys = PKeyBlock.of(table, block);
            session.setWhile(
                    () -> fence.permits(id, table),
                    id,
                    keys,
                    PKeyBlock.modifier(node.isSwitch() ? port.number() : 0, block),
                    answer -> {
                        if (!answer.equals(keys)) {
                            throw new MalformedMadException("the table holds other keys than were written");
                        }
                        pending.ended();
                    },
                    outcome -> mirror.updatePort(id, known -> known.withPKeys(null)));
        }
    }
}
