package dev.heddle.sim;

import dev.heddle.ib.mad.Capability;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.ib.mad.PortState;

/** Reads and writes PortInfo, and runs the port state machine. */
final class PortAgent {
    private final SimFabric fabric;

    PortAgent(SimFabric fabric) {
        this.fabric = fabric;
    }

    /** On an adapter, 0 means the port that the SMP came in by. */
    static SimPort select(SimPort entry, int number) {
        if (number == 0) {
            return entry.endPort();
        }
        if (!entry.node.hasPort(number)) {
            throw Refused.invalid("the node has no port " + Integer.toUnsignedString(number));
        }
        return entry.node.port(number);
    }

    static PortInfo get(SimPort entry, Mad request) {
        return addressed(entry, request).info().with(PortInfo.LOCAL_PORT_NUM, entry.number);
    }

    private static SimPort addressed(SimPort entry, Mad request) {
        boolean extended = entry.endPort().info().has(Capability.EXTENDED_SPEEDS);
        return select(entry, extended ? PortInfo.portOf(request.modifier()) : request.modifier());
    }

    PortInfo set(SimPort entry, Mad request) {
        SimPort port = addressed(entry, request);
        boolean qibLike = port.node.firmware.qibLike();
        if (!port.node.isSwitch() && port.number != entry.number) {
            String reason = "a Set for port " + port.number + " of an adapter came in by another port";
            if (!qibLike) {
                throw Refused.invalid(reason);
            }
            fabric.journal.refuse(SimRefusal.Kind.ILL_ADVISED, entry, reason);
            return get(entry, request);
        }
        PortInfo wanted = request.attribute(PortInfo.TYPE);
        PortInfoChange change = new PortInfoChange(port, wanted, request.modifier() < 0);
        Refused refused = change.refusal();
        if (refused == null || qibLike) {
            apply(port, change, wanted);
        }
        if (refused != null) {
            throw refused;
        }
        return get(entry, request).with(PortInfo.CLIENT_REREGISTER, wanted.isSet(PortInfo.CLIENT_REREGISTER));
    }

    private void apply(SimPort port, PortInfoChange change, PortInfo wanted) {
        PortInfo before = port.info();
        port.update(change.result());
        if (wanted.isSet(PortInfo.CLIENT_REREGISTER) && !before.has(Capability.CLIENT_REREGISTRATION)) {
            fabric.journal.refuse(SimRefusal.Kind.ILL_ADVISED, port, "the port does not offer ClientReregister");
        }
        boolean disturbed = port.number != 0
                && before.state() == PortState.ACTIVE
                && !(before.agrees(port.info(), PortInfo.NEIGHBOR_MTU)
                        && before.agrees(port.info(), PortInfo.OPERATIONAL_VLS));
        if (disturbed && !change.restartsLink()) {
            fabric.journal.refuse(SimRefusal.Kind.ILL_ADVISED, port, "a new MTU or VL count took an Active link down");
        }
        if (port.number == 0 && change.restartsLink()) {
            port.update(port.info().with(PortInfo.PORT_STATE, PortState.INIT.code()));
        } else if (disturbed || change.restartsLink()) {
            fabric.links.bounce(port);
        }
        if (port.host != null) {
            tell(port.host, before, wanted);
        }
    }

    private static void tell(SimHost host, PortInfo before, PortInfo wanted) {
        PortInfo now = host.port.info();
        boolean reregister = wanted.isSet(PortInfo.CLIENT_REREGISTER) && now.has(Capability.CLIENT_REREGISTRATION);
        if (reregister || !now.agrees(before, PortInfo.PORT_STATE) || !now.agrees(before, PortInfo.LID)) {
            host.restart();
        } else if (!now.agrees(before, PortInfo.MASTER_SM_LID)) {
            host.managerChanged();
        }
    }
}
