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
import dev.heddle.manager.mkey.NeighborMemory;
import dev.heddle.manager.snapshot.Snapshot;
import dev.heddle.manager.sweep.Sweeper;
import dev.heddle.manager.sweep.schedule.SweepQueue;
import dev.heddle.model.fabric.Fabric;
import dev.heddle.model.fabric.FabricNode;
import dev.heddle.model.fabric.FabricPort;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.PortAddress;
import dev.heddle.model.topology.PortId;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Takes the SMPs that others send to the manager: traps and SMInfo. It runs on the port's thread. */
final class SmpListener {
    /** A port at which a hop of a directed SMP arrived. */
    private record Entry(FabricPort port, int hop) {}

    private final Transport transport;
    private final Election election;
    private final Sweeper sweeper;
    private final SweepQueue queue;
    private final HeldKeys keys;
    private final NeighborMemory neighbors;
    private final TrapListener traps;
    private final SmInfoAgent smInfo;

    SmpListener(
            Transport transport,
            Election election,
            Sweeper sweeper,
            SweepQueue queue,
            EventLog events,
            Ticker ticker,
            HeldKeys keys,
            NeighborMemory neighbors) {
        this.transport = transport;
        this.election = election;
        this.sweeper = sweeper;
        this.queue = queue;
        this.keys = keys;
        this.neighbors = neighbors;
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
                Guid named = mad.attribute(SmInfo.TYPE).guid();
                sweeper.noteCaller(named.isZero() ? originOf(request) : named);
                locatePeer(mad);
                smInfo.answer(request);
            } else {
                transport.reply(request, mad.response(MadStatus.UNSUPPORTED_ATTRIBUTE));
            }
        }
    }

    private Guid originOf(Incoming request) {
        Snapshot snapshot = sweeper.snapshot();
        if (!request.mad().isDirected()) {
            return snapshot.lids().portOf(request.from().lid()).orElse(Guid.ZERO);
        }
        return firstEntry(request.mad(), snapshot.fabric())
                .map(Entry::port)
                .map(FabricPort::peer)
                .flatMap(snapshot.fabric()::port)
                .map(FabricPort::guid)
                .orElse(Guid.ZERO);
    }

    /**
     * The port by which a directed SMP entered the known fabric, or came from its sender. Switches write the return path, so a
     * host can only add to its far end, which is not followed beyond an adapter.
     */
    private static Optional<Entry> firstEntry(Mad smp, Fabric fabric) {
        Optional<Entry> entry = Optional.empty();
        PortId at = fabric.local();
        for (int hop = Math.min(smp.get(Smp.HOP_COUNT), DirectedPath.MAX_HOPS); hop > 0 && at != null; hop--) {
            boolean onSwitch =
                    fabric.node(at.node()).filter(FabricNode::isSwitch).isPresent();
            if (!onSwitch && entry.isPresent()) {
                break;
            }
            int number = hop;
            entry = fabric.port(onSwitch ? new PortId(at.node(), smp.get(Smp.RETURN_PATH.element(hop))) : at)
                    .map(port -> new Entry(port, number));
            at = entry.map(Entry::port).map(FabricPort::peer).orElse(null);
        }
        return entry;
    }

    /** Notes a peer that calls from where this manager cannot read. Only one with the secret can show this port's key. */
    private void locatePeer(Mad smp) {
        SmInfo caller = smp.attribute(SmInfo.TYPE);
        long key = smp.get(Smp.M_KEY);
        if (!smp.isDirected()
                || !election.trusts(caller)
                || !election.candidacy().allows(caller.guid())
                || !keys.admits(key)
                || !keys.settings().isDerivedFor(keys.ownPort(), key)) {
            return;
        }
        firstEntry(smp, sweeper.snapshot().fabric())
                .filter(entry -> entry.port().peer() == null)
                .ifPresent(entry -> {
                    PortAddress place = NeighborMemory.at(entry.port());
                    if (entry.hop() == 1) {
                        neighbors.notePeer(place, new PortAddress(caller.guid(), smp.get(Smp.INITIAL_PATH.element(1))));
                    } else {
                        neighbors.notePeerBeyond(place);
                    }
                });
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
