package dev.heddle.manager.sweep.program;

import dev.heddle.ib.Guid;
import dev.heddle.ib.mad.MalformedMadException;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.ib.mad.PortState;
import dev.heddle.ib.mad.SwitchInfo;
import dev.heddle.manager.sweep.smp.PortInfos;
import dev.heddle.manager.sweep.smp.SmpSession;
import dev.heddle.model.fabric.FabricNode;
import dev.heddle.model.fabric.FabricPort;
import dev.heddle.model.fabric.Mirror;
import dev.heddle.model.topology.PortId;
import java.util.List;
import java.util.concurrent.CancellationException;

/**
 * A switch that has restarted since it was read takes later writes as if nothing had happened, and would go Active with a
 * part of its tables. So would one that a moved cable has put at the end of another's route. Its LID gives it away.
 */
final class SwitchRestarts {
    private SwitchRestarts() {}

    /** Call it before links are armed. */
    static void notice(SmpSession session, Mirror mirror, List<Guid> nodes) {
        List<FabricNode> switches =
                nodes.stream().map(mirror::node).filter(FabricNode::isSwitch).toList();
        session.forEach(switches, sw -> {
            if (hasLinkAtInit(sw)) {
                requireSameLid(session, sw);
            }
            if (session.hasWaited() && sw.ports().stream().skip(1).noneMatch(FabricPort::isActive)) {
                // It may have restarted before it got its LID, and lost only its P_Keys.
                session.get(new PortId(sw.guid(), 0), SwitchInfo.TYPE, 0, answer -> {
                    if (answer.portStateChanged()) {
                        throw new MalformedMadException("its links have changed since they were read");
                    }
                });
            }
        });
    }

    static boolean hasLinkAtInit(FabricNode sw) {
        return sw.ports().stream().anyMatch(port -> port.peer() != null && port.state() == PortState.INIT);
    }

    /** Calls the sweep off if the switch no longer has the LID that it is known by. */
    static void requireSameLid(SmpSession session, FabricNode sw) {
        FabricPort own = sw.ports().get(0);
        session.get(sw.idOf(own), PortInfo.TYPE, PortInfos.modifier(0, own.info()), answer -> {
            if (!answer.agrees(own.info(), PortInfo.LID)) {
                throw new CancellationException("switch " + sw + " has restarted, or its route leads elsewhere");
            }
        });
    }
}
