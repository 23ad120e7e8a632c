package dev.heddle.manager.sweep.program;

import dev.heddle.ib.mad.Attribute;
import dev.heddle.ib.mad.SlToVlTable;
import dev.heddle.ib.mad.SwitchInfo;
import dev.heddle.ib.mad.VlArbitrationBlock;
import dev.heddle.manager.sweep.smp.Countdown;
import dev.heddle.manager.sweep.smp.SmpSession;
import dev.heddle.model.fabric.FabricNode;
import dev.heddle.model.fabric.FabricPort;
import dev.heddle.model.fabric.Mirror;
import dev.heddle.model.fabric.PortQos;
import dev.heddle.model.topology.PortId;
import dev.heddle.plan.qos.QosPlan;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes the SL2VL and arbitration tables that differ from the intended ones, or are not known. */
final class QosWriter {
    private record Write<A extends Attribute<A>>(A value, int modifier) {
        void send(SmpSession session, PortId port, Runnable onAnswer, Runnable onFailure) {
            session.set(port, value, modifier, answer -> onAnswer.run(), outcome -> onFailure.run());
        }
    }

    private final SmpSession session;
    private final Mirror mirror;

    QosWriter(SmpSession session, Mirror mirror) {
        this.session = session;
        this.mirror = mirror;
    }

    void write(QosPlan plan) {
        if (plan.writesTables()) {
            session.forEach(
                    mirror.nodes(),
                    node -> node.ports()
                            .forEach(port -> plan.tablesFor(node, port, mirror::port)
                                    .ifPresent(tables -> writePort(node, port, tables))));
        }
    }

    private void writePort(FabricNode node, FabricPort port, PortQos tables) {
        PortId id = node.idOf(port);
        PortQos present = port.qos();
        if (tables.equals(present) || !session.failures().isHealthy(id)) {
            return;
        }
        List<Write<?>> writes = slToVlWrites(node, port.number(), tables.slToVl(), present);
        tables.arbitration().forEach((block, turns) -> {
            if (present == null || !turns.equals(present.arbitration().get(block))) {
                writes.add(new Write<>(turns, VlArbitrationBlock.modifier(node.isSwitch() ? port.number() : 0, block)));
            }
        });
        Countdown pending = new Countdown(writes.size(), () -> mirror.updatePort(id, known -> known.withQos(tables)));
        writes.forEach(write ->
                write.send(session, id, pending::ended, () -> mirror.updatePort(id, known -> known.withQos(null))));
    }

    private static List<Write<?>> slToVlWrites(
            FabricNode node, int out, List<SlToVlTable> byInput, @Nullable PortQos present) {
        List<Write<?>> writes = new ArrayList<>();
        List<SlToVlTable> known = present == null ? List.of() : present.slToVl();
        if (byInput.isEmpty() || byInput.equals(known)) {
            return writes;
        }
        if (!node.isSwitch()) {
            writes.add(new Write<>(byInput.get(0), 0));
        } else if (node.asSwitch().info().isSet(SwitchInfo.OPTIMIZED_SL_TO_VL_MAPPING)
                && byInput.stream().allMatch(byInput.get(0)::equals)) {
            writes.add(new Write<>(byInput.get(0), SlToVlTable.ALL_INPUTS | out));
        } else {
            for (int in = 0; in < byInput.size(); in++) {
                if (in >= known.size() || !byInput.get(in).equals(known.get(in))) {
                    writes.add(new Write<>(byInput.get(in), SlToVlTable.modifier(in, out)));
                }
            }
        }
        return writes;
    }
}
