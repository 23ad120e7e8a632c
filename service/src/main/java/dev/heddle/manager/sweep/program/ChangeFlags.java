package dev.heddle.manager.sweep.program;

import dev.heddle.ib.mad.PortInfo;
import dev.heddle.ib.mad.PortState;
import dev.heddle.ib.mad.SwitchInfo;
import dev.heddle.manager.sweep.smp.PortInfos;
import dev.heddle.manager.sweep.smp.SmpSession;
import dev.heddle.model.fabric.Fabric;
import dev.heddle.model.fabric.FabricNode;
import dev.heddle.model.fabric.FabricPort;
import dev.heddle.model.fabric.Mirror;
import dev.heddle.model.topology.PortId;
import java.util.LinkedHashSet;
import java.util.Set;

/** Minds PortStateChange on the switches that were read before the manager knew that it may write to them. */
public final class ChangeFlags {
    private ChangeFlags() {}

    /**
     * Returns the ports that changed between their reading and the clearing, of which the flag no longer tells. Links at
     * Init need no second look, as they cannot be made Active unnoticed.
     */
    public static Set<PortId> clear(SmpSession session, Mirror mirror) {
        Set<PortId> changed = new LinkedHashSet<>();
        session.forEach(mirror.switches(), sw -> {
            if (sw.asSwitch().info().portStateChanged()) {
                session.set(new PortId(sw.guid(), 0), sw.asSwitch().info().forClearingChange(), 0, answer -> {
                    mirror.updateSwitch(sw.guid(), tables -> tables.withInfo(answer));
                    lookAgain(session, mirror, sw, changed);
                    // The Set has also given a switch that restarted its old LinearFDBTop, so only its LID still tells.
                    if (sw.ports().get(0).info().lid().isUnicast() && SwitchRestarts.hasLinkAtInit(sw)) {
                        SwitchRestarts.requireSameLid(session, sw);
                    }
                });
            }
        });
        return changed;
    }

    /** Returns the switches whose links changed while they did not know this manager's LID, and so sent it no trap. */
    public static Set<PortId> raisedUnheard(SmpSession session, Mirror mirror, Fabric beforeWrites) {
        Set<PortId> changed = new LinkedHashSet<>();
        session.forEach(mirror.switches(), sw -> {
            PortId id = new PortId(sw.guid(), 0);
            PortInfo earlier = beforeWrites.port(id).orElseThrow().info();
            if (!earlier.agrees(mirror.port(id).info(), PortInfo.MASTER_SM_LID)) {
                session.get(id, SwitchInfo.TYPE, 0, answer -> {
                    if (answer.portStateChanged()) {
                        changed.add(id);
                    }
                });
            }
        });
        return changed;
    }

    private static void lookAgain(SmpSession session, Mirror mirror, FabricNode sw, Set<PortId> changed) {
        for (FabricPort port : sw.ports()) {
            PortId id = sw.idOf(port);
            if (port.number() != 0 && port.state() != PortState.INIT) {
                session.get(id, PortInfo.TYPE, PortInfos.modifier(mirror, id), answer -> {
                    if (answer.state() != port.state()) {
                        changed.add(id);
                    }
                });
            }
        }
    }
}
