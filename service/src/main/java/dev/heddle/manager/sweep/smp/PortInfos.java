package dev.heddle.manager.sweep.smp;

import dev.heddle.ib.mad.Capability;
import dev.heddle.ib.mad.MalformedMadException;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.model.fabric.FabricNode;
import dev.heddle.model.fabric.Mirror;
import dev.heddle.model.topology.PortId;

/** The rules for asking a port for its PortInfo, and for believing the answer. */
public final class PortInfos {
    private PortInfos() {}

    /** Claims to understand extended speeds only to a port that has them, since others refuse the bit. */
    public static int modifier(int port, PortInfo capabilities) {
        return PortInfo.modifier(port, capabilities.has(Capability.EXTENDED_SPEEDS));
    }

    public static int modifier(Mirror mirror, PortId id) {
        FabricNode node = mirror.node(id.node());
        return modifier(id.number(), node.capabilities(mirror.port(id)));
    }

    /** @throws MalformedMadException if a port with a link reports no state that links have */
    public static PortInfo checked(int port, PortInfo answer) {
        if (port != 0) {
            var unused = answer.state();
        }
        return answer;
    }

    public static void store(Mirror mirror, PortId id, PortInfo answer) {
        mirror.updatePort(id, port -> port.withInfo(checked(id.number(), answer)));
    }
}
