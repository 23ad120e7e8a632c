package dev.heddle.manager.sweep.program;

import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import dev.heddle.ib.mad.SlToVlTable;
import dev.heddle.manager.sweep.smp.Countdown;
import dev.heddle.manager.sweep.smp.SmpSession;
import dev.heddle.model.fabric.FabricNode;
import dev.heddle.model.fabric.FabricPort;
import dev.heddle.model.fabric.Mirror;
import dev.heddle.model.fabric.PortQos;
import dev.heddle.model.topology.PortId;
import java.util.List;
import java.util.Map;

/** Reads the SL2VL tables that no setting has written, once a QoS policy or the manager's SL has hosts rely on them. */
final class SlToVlReader {
    private final SmpSession session;
    private final Mirror mirror;
    private final Interner<SlToVlTable> distinct = Interners.newStrongInterner();

    SlToVlReader(SmpSession session, Mirror mirror) {
        this.session = session;
        this.mirror = mirror;
    }

    void read(WriteOrder order) {
        if (order.plan().qosRules().needsSls() || order.ports().smSl() != 0) {
            session.forEach(mirror.nodes(), node -> {
                for (FabricPort port : node.ports()) {
                    if (port.qos() == null
                            && port.peer() != null
                            && node.mapsSls(port)
                            && session.failures().isHealthy(node.idOf(port))) {
                        readPort(node, port);
                    }
                }
            });
        }
    }

    /** Inputs without a link are read too, so that a new cable costs only the tables of its own port. */
    private void readPort(FabricNode node, FabricPort port) {
        PortId id = node.idOf(port);
        int out = node.isSwitch() ? port.number() : 0;
        SlToVlTable[] byInput = new SlToVlTable[node.isSwitch() ? node.info().numPorts() + 1 : 1];
        Countdown pending = new Countdown(
                byInput.length,
                () -> mirror.updatePort(id, known -> known.withQos(new PortQos(List.of(byInput), Map.of()))));
        for (int in = 0; in < byInput.length; in++) {
            int input = in;
            session.get(id, SlToVlTable.TYPE, SlToVlTable.modifier(in, out), table -> {
                byInput[input] = distinct.intern(table);
                pending.ended();
            });
        }
    }
}
