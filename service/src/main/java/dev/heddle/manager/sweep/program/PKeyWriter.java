package dev.heddle.manager.sweep.program;

import static java.math.RoundingMode.CEILING;

import com.google.common.base.Suppliers;
import com.google.common.math.IntMath;
import dev.heddle.ib.Guid;
import dev.heddle.ib.PKey;
import dev.heddle.ib.mad.MalformedMadException;
import dev.heddle.ib.mad.PKeyBlock;
import dev.heddle.ib.mad.PortState;
import dev.heddle.manager.sweep.smp.Countdown;
import dev.heddle.manager.sweep.smp.SmpSession;
import dev.heddle.model.fabric.FabricNode;
import dev.heddle.model.fabric.FabricPort;
import dev.heddle.model.fabric.Mirror;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.PortId;
import dev.heddle.plan.keys.KeyChange;
import dev.heddle.plan.keys.KeyFence;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Writes the blocks of P_Key tables that differ from the intended ones. */
record PKeyWriter(SmpSession session, Mirror mirror, KeyFence fence, PortMemory memory) {

    /**
     * All ports lose their revoked keys before any gains one, so that a host that changes tenants is never in both. The
     * order follows from the tables alone, and so holds for a manager that finds a move half written.
     */
    void write(List<Guid> nodes, Map<PortId, List<PKey>> intended) {
        writeEach(nodes, intended, (port, change) -> change.losesKeys() ? change.withoutGains() : change.present());
        Supplier<BiPredicate<PortId, Set<PKey>>> waits =
                Suppliers.memoize(() -> fence.waitsFor(end -> mayHoldRevoked(end, intended)))::get;
        writeEach(nodes, intended, (port, change) -> {
            Set<PKey> gained = change.gained();
            if (gained.isEmpty() || !waits.get().test(port, gained)) {
                return change.wanted();
            }
            memory.noteUnserved(port.node());
            return change.withoutGains();
        });
    }

    /** @param step the table that a port is to hold next */
    private void writeEach(
            List<Guid> nodes, Map<PortId, List<PKey>> intended, BiFunction<PortId, KeyChange, List<PKey>> step) {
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
                    List<PKey> next = step.apply(node.idOf(port), new KeyChange(present, permitted));
                    if (!next.equals(present)) {
                        writeTable(node, port, present, next);
                    }
                }
            }
        });
    }

    /** A host can write its own table, so a key is not gone while its switch port passes it. */
    private boolean mayHoldRevoked(EndPort end, Map<PortId, List<PKey>> intended) {
        PortId peer = end.port().peer();
        return mayHoldRevoked(end.id(), intended)
                || (peer != null && intended.containsKey(peer) && mayHoldRevoked(peer, intended));
    }

    private boolean mayHoldRevoked(PortId id, Map<PortId, List<PKey>> intended) {
        return mirror.findPort(id)
                .map(FabricPort::pKeys)
                .map(held -> new KeyChange(held, intended.getOrDefault(id, held)).losesKeys())
                .orElse(true);
    }

    /**
     * An adapter that restarts during a sweep takes its LID like any other, and would go Active with its factory's
     * keys. One that restarts later is no longer Armed, so a look at the Armed ones closes the gap.
     */
    void restoreRestarted(List<Guid> nodes, Map<PortId, List<PKey>> intended) {
        List<Guid> restarted = new ArrayList<>();
        session.forEach(nodes, guid -> {
            FabricNode node = mirror.node(guid);
            for (FabricPort port : node.isSwitch() ? List.<FabricPort>of() : node.ports()) {
                List<PKey> believed = port.pKeys();
                int slots = Math.min(PKeyBlock.ENTRIES, node.pKeyCapacity(port));
                if (believed != null && slots > 0 && port.state() == PortState.ARMED) {
                    session.get(node.idOf(port), PKeyBlock.TYPE, 0, block -> {
                        List<PKey> held = block.keys().subList(0, slots);
                        if (!validIn(held).equals(validIn(believed.subList(0, Math.min(slots, believed.size()))))) {
                            mirror.updatePort(node.idOf(port), known -> known.withPKeys(held));
                            restarted.add(guid);
                        }
                    });
                }
            }
        });
        write(restarted.stream().distinct().toList(), intended);
    }

    private static List<PKey> validIn(List<PKey> table) {
        return table.stream().filter(PKey::isValid).toList();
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
