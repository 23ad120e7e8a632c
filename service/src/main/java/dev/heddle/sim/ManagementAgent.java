package dev.heddle.sim;

import dev.heddle.ib.mad.Attribute;
import dev.heddle.ib.mad.GuidInfo;
import dev.heddle.ib.mad.LftBlock;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.MadStatus;
import dev.heddle.ib.mad.Method;
import dev.heddle.ib.mad.MftBlock;
import dev.heddle.ib.mad.PKeyBlock;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.ib.mad.SlToVlTable;
import dev.heddle.ib.mad.SmInfo;
import dev.heddle.ib.mad.Smp;
import dev.heddle.ib.mad.SwitchInfo;
import dev.heddle.ib.mad.Trap;
import dev.heddle.ib.mad.VlArbitrationBlock;
import dev.heddle.ib.perf.PortCounter;
import java.util.concurrent.TimeUnit;

/** The subnet management agent of every node: queues SMPs, checks their M_Key and answers them. */
final class ManagementAgent {
    private static final int HIDES_KEY = 1;
    private static final int GUARDS_GETS = 2;

    private final SimFabric fabric;
    private final PortAgent ports;

    ManagementAgent(SimFabric fabric) {
        this.fabric = fabric;
        this.ports = new PortAgent(fabric);
    }

    void receive(SimPort entry, Packet packet) {
        long service = fabric.settings.smpService().toNanos();
        if (service == 0) {
            serve(entry, packet);
            return;
        }
        SimNode node = entry.node;
        long now = fabric.time.nanos();
        long backlog = Math.max(0, node.busyUntil - now);
        if (backlog + service > service * fabric.settings.smpQueue()) {
            entry.meter().add(PortCounter.VL15_DROPPED, 1);
            // Represses come as fast as the node's own traps did, which is no fault of their sender.
            if (packet.mad().method() != Method.TRAP_REPRESS) {
                fabric.journal.refuse(SimRefusal.Kind.SMP_OVERFLOW, entry, "the node has no buffer for another SMP");
            }
            return;
        }
        node.busyUntil = now + backlog + service;
        fabric.time.schedule(backlog + service, () -> serve(entry, packet));
    }

    private void serve(SimPort entry, Packet packet) {
        Mad request = packet.mad();
        SimPort port = entry.endPort();
        // Mellanox's drivers pass SMInfo up before the firmware sees its M_Key.
        boolean guarded = !request.carries(SmInfo.TYPE) || port.node.firmware.qibLike();
        if (!port.node.powered || (guarded && !passesKeyCheck(port, request))) {
            return;
        }
        if (request.method() == Method.TRAP_REPRESS) {
            fabric.traps.repress(port, request);
        } else if (request.carries(SmInfo.TYPE)) {
            fabric.network.handUp(port, packet);
        } else {
            fabric.network.reply(port, packet, answer(entry, request));
        }
    }

    private boolean passesKeyCheck(SimPort port, Mad request) {
        if (port.leaseEnds != 0 && fabric.time.nanos() >= port.leaseEnds) {
            port.leaseEnds = 0;
            port.update(port.info().with(PortInfo.M_KEY_PROTECT_BITS, 0));
        }
        if (knowsKey(port, request)) {
            port.leaseEnds = 0;
            return true;
        }
        PortInfo info = port.info();
        if (request.method() == Method.GET && info.get(PortInfo.M_KEY_PROTECT_BITS) < GUARDS_GETS) {
            return true;
        }
        if (port.leaseEnds == 0 && info.isSet(PortInfo.M_KEY_LEASE_PERIOD)) {
            port.leaseEnds = fabric.time.nanos() + TimeUnit.SECONDS.toNanos(info.get(PortInfo.M_KEY_LEASE_PERIOD));
        }
        port.count(PortInfo.M_KEY_VIOLATIONS);
        fabric.journal.refuse(SimRefusal.Kind.M_KEY, port, "wrong M_Key in " + request);
        // A trap about a bad repress would bring another bad repress, without end.
        if (request.method() != Method.TRAP_REPRESS) {
            fabric.traps.raise(port, Trap.BAD_M_KEY);
        }
        return false;
    }

    private static boolean knowsKey(SimPort port, Mad request) {
        long key = port.info().get(PortInfo.M_KEY);
        return key == 0 || key == request.get(Smp.M_KEY);
    }

    private Mad answer(SimPort entry, Mad request) {
        boolean set = request.method() == Method.SET;
        if (set) {
            fabric.journal.sets++;
        } else {
            fabric.journal.gets++;
        }
        try {
            if (!request.hasKnownVersion()) {
                throw new Refused(SimRefusal.Kind.UNSUPPORTED, MadStatus.BAD_VERSION, "unknown version in " + request);
            }
            Attribute<?> value = attribute(entry, request, set);
            if (set) {
                fabric.journal.applied(entry.node, request);
            }
            return request.response(MadStatus.OK, value);
        } catch (Refused refused) {
            fabric.journal.refuse(refused.kind, entry, refused.reason);
            return request.response(refused.status());
        }
    }

    private Attribute<?> attribute(SimPort entry, Mad request, boolean set) {
        if (request.carries(LftBlock.TYPE)) {
            return SwitchAgent.linear(switchAt(entry), request, set);
        } else if (request.carries(PortInfo.TYPE)) {
            SimPort keyHolder = entry.endPort();
            return set ? ports.set(entry, request) : shownTo(request, keyHolder, PortAgent.get(entry, request));
        } else if (request.carries(MftBlock.TYPE)) {
            return SwitchAgent.multicast(switchAt(entry), request, set);
        } else if (request.carries(SwitchInfo.TYPE)) {
            return SwitchAgent.info(switchAt(entry), request, set);
        } else if (request.carries(PKeyBlock.TYPE)) {
            return PortTables.keys(entry, request, set);
        } else if (request.carries(GuidInfo.TYPE)) {
            return PortTables.guids(entry.endPort(), request, set);
        } else if (request.carries(SlToVlTable.TYPE)) {
            return PortTables.vlMap(entry, request, set);
        } else if (request.carries(VlArbitrationBlock.TYPE)) {
            return PortTables.arbitration(entry, request, set);
        } else if (set && NodeIdentity.takesFdr10(entry, request)) {
            return NodeIdentity.setFdr10(entry, request);
        } else if (set && VendorAgent.isVendors(request)) {
            throw new Refused(
                    SimRefusal.Kind.VENDOR_SET,
                    MadStatus.UNSUPPORTED_ATTRIBUTE,
                    "nobody knows the effect of " + request);
        } else if (set) {
            throw Refused.unsupported("the agent cannot apply " + request);
        }
        return NodeIdentity.get(entry, request);
    }

    private static PortInfo shownTo(Mad request, SimPort keyHolder, PortInfo info) {
        boolean hidden =
                !knowsKey(keyHolder, request) && keyHolder.info().get(PortInfo.M_KEY_PROTECT_BITS) == HIDES_KEY;
        return hidden ? info.with(PortInfo.M_KEY, 0) : info;
    }

    private static SimNode switchAt(SimPort entry) {
        if (!entry.node.isSwitch()) {
            throw Refused.unsupported("only switches have this attribute");
        }
        return entry.node;
    }
}
