package dev.heddle.manager.subnet;

import dev.heddle.ib.Guid;
import dev.heddle.ib.mad.DirectedPath;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.MadStatus;
import dev.heddle.ib.mad.ManagementClass;
import dev.heddle.ib.mad.Method;
import dev.heddle.ib.mad.Notice;
import dev.heddle.ib.mad.SmInfo;
import dev.heddle.ib.mad.Smp;
import dev.heddle.ib.port.Ticker;
import dev.heddle.ib.transport.Incoming;
import dev.heddle.ib.transport.Transport;
import dev.heddle.manager.election.Election;
import dev.heddle.manager.election.ManagerState;
import dev.heddle.manager.election.SmInfoAgent;
import dev.heddle.manager.event.EventLog;
import dev.heddle.manager.mkey.HeldKeys;
import dev.heddle.manager.snapshot.Snapshot;
import dev.heddle.manager.sweep.Sweeper;
import dev.heddle.manager.sweep.schedule.SweepQueue;
import dev.heddle.model.fabric.Fabric;
import dev.heddle.model.fabric.FabricNode;
import dev.heddle.model.fabric.FabricPort;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.PortId;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Takes the SMPs that others send to the manager: traps and SMInfo. It runs on the port's thread. */
final class SmpListener {
    private final Transport transport;
    private final Election election;
    private final Sweeper sweeper;
    private final SweepQueue queue;
    private final TrapListener traps;
    private final SmInfoAgent smInfo;

    SmpListener(
            Transport transport,
            Election election,
            Sweeper sweeper,
            SweepQueue queue,
            EventLog events,
            Ticker ticker,
            HeldKeys keys) {
        this.transport = transport;
        this.election = election;
        this.sweeper = sweeper;
        this.queue = queue;
        traps = new TrapListener(transport, keys, sweeper::snapshot, this::suspect, sweeper.babbling(), events, ticker);
        smInfo = new SmInfoAgent(transport, election, keys, this::originOf, this::noteCaller);
    }

    /** @param subscribers hears of each trap after it has been repressed */
    void listen(Consumer<Notice> subscribers) {
        transport.handle(ManagementClass.SMP_DIRECTED, request -> receive(request, subscribers));
        transport.handle(ManagementClass.SMP_LID_ROUTED, request -> receive(request, subscribers));
    }

    private void receive(Incoming request, Consumer<Notice> subscribers) {
        Mad mad = request.mad();
        if (mad.method() == Method.TRAP) {
            if (traps.receive(request)) {
                subscribers.accept(mad.attribute(Notice.TYPE));
            }
        } else if (mad.method() == Method.GET || mad.method() == Method.SET) {
            if (!mad.hasKnownVersion()) {
                transport.reply(request, mad.response(MadStatus.BAD_VERSION));
            } else if (mad.carries(SmInfo.TYPE)) {
                smInfo.answer(request);
            } else {
                transport.reply(request, mad.response(MadStatus.UNSUPPORTED_ATTRIBUTE));
            }
        }
    }

    /** Switches write the return path, so a host can only add to its far end, which is not followed beyond an adapter. */
    private Guid originOf(Incoming request) {
        Snapshot snapshot = sweeper.snapshot();
        Mad mad = request.mad();
        if (!mad.isDirected()) {
            return snapshot.lids().portOf(request.from().lid()).orElse(Guid.ZERO);
        }
        Fabric fabric = snapshot.fabric();
        Optional<PortId> at = Optional.ofNullable(fabric.local());
        int hops = Math.min(mad.get(Smp.HOP_COUNT), DirectedPath.MAX_HOPS);
        for (int hop = hops; hop > 0 && at.isPresent(); hop--) {
            PortId here = at.get();
            boolean onSwitch =
                    fabric.node(here.node()).filter(FabricNode::isSwitch).isPresent();
            if (!onSwitch && hop < hops) {
                break;
            }
            PortId exit = onSwitch ? new PortId(here.node(), mad.get(Smp.RETURN_PATH.element(hop))) : here;
            at = fabric.port(exit).map(FabricPort::peer);
        }
        return at.flatMap(fabric::port).map(FabricPort::guid).orElse(Guid.ZERO);
    }

    /** A manager that we do not know, or know in another state, is looked at before its trap or the timer would lead to it. */
    private void noteCaller(SmInfo caller) {
        boolean known = sweeper.managers().stream()
                .anyMatch(manager -> manager.guid().equals(caller.guid())
                        && manager.state().code() == caller.get(SmInfo.SM_STATE)
                        && manager.priority() == caller.priority());
        if (!known) {
            List<PortId> port = sweeper.snapshot().topology().endPort(caller.guid()).map(EndPort::id).stream()
                    .toList();
            suspect(port, "manager " + caller.guid() + " asked for SMInfo");
        }
    }

    private void suspect(List<PortId> ports, String cause) {
        if (election.state() == ManagerState.MASTER) {
            queue.suspect(ports, cause);
        }
    }
}
