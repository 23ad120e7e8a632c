package dev.heddle.sim;

import dev.heddle.ib.PKey;
import dev.heddle.ib.mad.Editor;
import dev.heddle.ib.mad.Field;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.MadStatus;
import dev.heddle.ib.mad.ManagementClass;
import dev.heddle.ib.mad.Method;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.ib.mad.PortState;
import dev.heddle.ib.mad.Smp;
import dev.heddle.ib.perf.PortCounter;
import dev.heddle.ib.sa.Sa;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Carries packets: along their directed route, or wherever the forwarding tables take them. */
final class Network {
    private static final int MAX_HOPS = 256;

    private final SimFabric fabric;

    Network(SimFabric fabric) {
        this.fabric = fabric;
    }

    void send(SimPort from, Packet packet) {
        Mad mad = packet.mad();
        if (!mad.isDirected()) {
            travel(routeByLid(from, packet), packet);
        } else if (mad.isSet(Smp.RETURNING)) {
            travel(routeBack(from, mad), packet);
        } else {
            Editor<Mad> arrived = mad.edit().set(Smp.HOP_POINTER, mad.get(Smp.HOP_COUNT) + 1);
            travel(routeOut(from, mad, arrived), packet.carrying(arrived.build()));
        }
    }

    private void travel(@Nullable SimPort entry, Packet packet) {
        if (entry == null) {
            fabric.journal.undeliverable++;
            return;
        }
        Method method = packet.mad().method();
        long delay = fabric.faultInjector.delay(method);
        for (int copies = fabric.faultInjector.copies(method); copies > 0; copies--) {
            fabric.time.after(delay, () -> arrive(entry, packet));
        }
    }

    private void arrive(SimPort entry, Packet packet) {
        SimPort port = entry.endPort();
        Mad mad = packet.mad();
        if (!port.node.powered || port.node.silent) {
            fabric.journal.undeliverable++;
        } else if (packet.isSmp() && (mad.method() == Method.TRAP_REPRESS || isGetOrSet(mad))) {
            fabric.sma.receive(entry, packet);
        } else if (packet.isSmp()) {
            handUp(port, packet);
        } else if (admits(port, packet)) {
            serveGeneral(port, packet);
        }
    }

    private void serveGeneral(SimPort port, Packet packet) {
        Mad mad = packet.mad();
        boolean administration = mad.managementClass() == ManagementClass.SUBNET_ADMINISTRATION;
        String objection = administration && mad.method().isResponse() ? SaRules.objection(mad) : null;
        if (objection != null) {
            fabric.journal.refuse(SimRefusal.Kind.BAD_RESPONSE, port, objection);
        } else if (mad.managementClass() == ManagementClass.CONGESTION_CONTROL && isGetOrSet(mad)) {
            CongestionAgent.receive(fabric, port, packet);
        } else if (!administration && isGetOrSet(mad)) {
            fabric.pma.receive(port, packet);
        } else if (port.host == null || !port.host.sa.accept(packet)) {
            handUp(port, packet);
        }
    }

    private boolean admits(SimPort port, Packet packet) {
        if (port.findKey(packet.key()::admits) >= 0) {
            return true;
        }
        port.count(PortInfo.P_KEY_VIOLATIONS);
        fabric.journal.refuse(SimRefusal.Kind.P_KEY, port, "no key of the port admits " + packet.key());
        return false;
    }

    /** Does what the kernel does: a response goes to who asked, and a request to who registered for it. */
    void handUp(SimPort port, Packet packet) {
        Mad mad = packet.mad();
        for (SimulatedPort client : port.clients) {
            if (client.takes(packet)) {
                client.accept(packet);
                return;
            }
        }
        if (isGetOrSet(mad)) {
            MadStatus unowned = MadStatus.UNSUPPORTED_ATTRIBUTE;
            reply(port, packet, packet.isSmp() ? mad.response(unowned) : Sa.refusal(mad, unowned));
        }
    }

    void reply(SimPort port, Packet request, Mad response) {
        PKey key = request.isSmp() ? PKey.DEFAULT : port.key(Math.max(0, port.findKey(request.key()::admits)));
        send(port, request.reply(response, key));
    }

    private static boolean isGetOrSet(Mad mad) {
        return mad.method() == Method.GET || mad.method() == Method.SET;
    }

    /** Returns the port by which the SMP enters its last node, and notes the way back. */
    private @Nullable SimPort routeOut(SimPort from, Mad smp, Editor<Mad> arrived) {
        SimPort at = from;
        int hops = smp.get(Smp.HOP_COUNT);
        for (int hop = 1; hop <= hops && at != null; hop++) {
            int exit = smp.get(Smp.INITIAL_PATH.element(hop));
            if (hop > 1 && !at.node.isSwitch()) {
                fabric.journal.refuse(SimRefusal.Kind.DIRECTED_ROUTE, at, "only switches pass SMPs on");
                return null;
            }
            if (exit == 0 || !at.node.hasPort(exit)) {
                fabric.journal.refuse(SimRefusal.Kind.DIRECTED_ROUTE, at, "no SMP can leave by port " + exit);
                return null;
            }
            at = cross(at.node.port(exit), true);
            if (at != null) {
                arrived.set(Smp.RETURN_PATH.element(hop), at.number);
            }
        }
        return at;
    }

    private static @Nullable SimPort routeBack(SimPort from, Mad smp) {
        SimPort at = from;
        int hops = smp.get(Smp.HOP_COUNT);
        for (int hop = hops; hop >= 1 && at != null; hop--) {
            int exit = smp.get(Smp.RETURN_PATH.element(hop));
            boolean passable = at.node.isSwitch() ? at.node.hasPort(exit) : hop == hops && exit == at.number;
            at = passable ? cross(at.node.port(exit), true) : null;
        }
        return at;
    }

    private @Nullable SimPort routeByLid(SimPort from, Packet packet) {
        int lid = packet.destination();
        if (!packet.isSmp() && !from.isActive()) {
            return null;
        }
        SimPort at = from.node.isSwitch() || from.owns(lid) ? from : leave(from, from, packet);
        for (int hop = 0; hop < MAX_HOPS && at != null; hop++) {
            boolean forwards = at.node.isSwitch() && !(hop == 0 && from.owns(lid));
            int exit = forwards ? at.node.tables().route(lid) : 0;
            if (exit == 0) {
                return at.endPort().owns(lid) && (packet.isSmp() || at.endPort().isActive()) ? at : null;
            }
            at = at.node.hasPort(exit) ? leave(at, at.node.port(exit), packet) : null;
        }
        return null;
    }

    private @Nullable SimPort leave(SimPort entry, SimPort exit, Packet packet) {
        SimPort next = cross(exit, packet.isSmp());
        if (next == null || packet.isSmp()) {
            return next;
        }
        boolean passes = exit.vlOut(entry.number, packet.sl()) >= 0
                && passesFilter(exit, PortInfo.PARTITION_ENFORCEMENT_OUTBOUND, packet.key())
                && passesFilter(next, PortInfo.PARTITION_ENFORCEMENT_INBOUND, packet.key());
        return passes ? next : null;
    }

    /** Outbound the port behind must be able to take the key, and inbound it must have been entitled to send it. */
    private boolean passesFilter(SimPort port, Field<PortInfo> direction, PKey key) {
        if (!port.info().isSet(direction)) {
            return true;
        }
        boolean outbound = direction.equals(PortInfo.PARTITION_ENFORCEMENT_OUTBOUND);
        Predicate<PKey> match =
                outbound ? key::admits : own -> own.partition() == key.partition() && (own.isFull() || !key.isFull());
        if (port.findKey(match) < 0) {
            port.meter()
                    .add(outbound ? PortCounter.TRANSMIT_CONSTRAINT_ERRORS : PortCounter.RECEIVE_CONSTRAINT_ERRORS, 1);
            fabric.journal.refuse(SimRefusal.Kind.P_KEY, port, "the switch port filters out " + key);
            return false;
        }
        return true;
    }

    /** SMPs cross any link that has trained. Other packets need an Active sender and a receiver that is Armed or more. */
    private static @Nullable SimPort cross(SimPort exit, boolean smp) {
        SimPort next = exit.linked();
        if (next == null || exit.silent || next.silent) {
            return null;
        }
        return smp || (exit.state == PortState.ACTIVE && next.state != PortState.INIT) ? next : null;
    }
}
