package dev.heddle.manager.sweep.program;

import dev.heddle.ib.Guid;
import dev.heddle.ib.PKey;
import dev.heddle.ib.mad.Capability;
import dev.heddle.ib.mad.MalformedMadException;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.ib.mad.PortState;
import dev.heddle.ib.transport.Outcome;
import dev.heddle.manager.sweep.smp.PortInfos;
import dev.heddle.manager.sweep.smp.SmpSession;
import dev.heddle.model.fabric.FabricNode;
import dev.heddle.model.fabric.FabricPort;
import dev.heddle.model.fabric.Mirror;
import dev.heddle.model.topology.PortId;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** Gives ports their addresses and link parameters, and takes them through Armed to Active. */
final class PortWriter {
    private final SmpSession session;
    private final Mirror mirror;
    private final PortMemory memory;
    private final PortSettings settings;
    private final List<Guid> unsettled;
    private final WriteOrder order;

    PortWriter(SmpSession session, Mirror mirror, PortMemory memory, WriteOrder order, List<Guid> unsettled) {
        this.session = session;
        this.mirror = mirror;
        this.memory = memory;
        settings = new PortSettings(mirror, order);
        this.unsettled = unsettled;
        this.order = order;
    }

    /** The manager's own port goes first, since the others are told its LID. */
    void configureEndPorts() {
        session.forEach(List.of(mirror.local()), this::configure);
        session.forEach(portsWhere(FabricNode::isEndPort), this::configure);
    }

    void configureSwitchPorts() {
        session.forEach(portsWhere((node, port) -> !node.isEndPort(port)), this::configure);
    }

    private void configure(PortId id) {
        FabricNode node = mirror.node(id.node());
        FabricPort port = mirror.port(id);
        if (!settings.appliesTo(node, port) || !session.failures().isHealthy(id) || !mayUseKeys(id)) {
            return;
        }
        PortInfo wanted = settings.wanted(node, port);
        if (memory.isSettled(id, port.info(), wanted)) {
            return;
        }
        if (node.isEndPort(port) && !wanted.masterSmLid().equals(port.info().masterSmLid())) {
            memory.oweReregistration(id);
        }
        // A port that is not Active has nothing to register yet, so it is told at no extra cost.
        boolean reregister = !port.isActive() && port.info().has(Capability.CLIENT_REREGISTRATION) && !node.isSwitch();
        write(id, wanted.with(PortInfo.CLIENT_REREGISTER, reregister), whileKeysHold(id), answer -> {
            if (node.isEndPort(port) && !answer.lid().equals(wanted.lid())) {
                throw new MalformedMadException("the port did not take LID " + wanted.lid());
            }
            memory.acknowledged(id, wanted, answer);
            if (!port.isActive()) {
                memory.owedReregistration().remove(id);
            }
        });
    }

    /** An end that is Armed with an MTU or VLs that the other has not, or cannot have, keeps its link from ever being Active. */
    void restartMismatchedLinks() {
        session.forEach(
                portsWhere(this::cannotAgree),
                id -> write(id, stateChange(mirror.port(id), PortState.DOWN), answer -> {}));
    }

    private boolean cannotAgree(FabricNode node, FabricPort port) {
        PortId peer = port.peer();
        if (peer == null || port.state() != PortState.ARMED) {
            return false;
        }
        PortInfo own = port.info();
        PortInfo far = mirror.port(peer).info();
        return far.state() == PortState.INIT
                ? own.neighborMtu().compareTo(far.mtuCap()) > 0 || own.operationalVls() > far.vlCap()
                : own.neighborMtu() != far.neighborMtu() || own.operationalVls() != far.operationalVls();
    }

    /** Returns whether any port was to be moved. */
    boolean advance(PortState from, PortState to) {
        List<PortId> ready = portsWhere((node, port) -> isReady(node, port, from));
        session.forEach(ready, id -> {
            int modifier = PortInfos.modifier(mirror, id);
            session.setWhile(
                    whileKeysHold(id),
                    id,
                    stateChange(mirror.port(id), to),
                    modifier,
                    answer -> reached(id, answer, to),
                    outcome -> {
                        // A port refuses the state that it has, so a Set that was repeated fails although it worked.
                        if (outcome instanceof Outcome.Answered) {
                            session.get(id, PortInfo.TYPE, modifier, answer -> {
                                reached(id, answer, to);
                                session.failures().forgive(id);
                            });
                        }
                    });
        });
        return !ready.isEmpty();
    }

    private void reached(PortId id, PortInfo answer, PortState wanted) {
        PortInfos.store(mirror, id, answer);
        if (answer.state().compareTo(wanted) < 0) {
            throw new MalformedMadException("the port is " + answer.state() + " and not " + wanted);
        }
    }

    /** A link comes up only when all that was meant for both its ends has been written. */
    private boolean isReady(FabricNode node, FabricPort port, PortState state) {
        if (port.info().get(PortInfo.PORT_STATE) != state.code() || !settings.appliesTo(node, port)) {
            return false;
        }
        PortId peer = port.peer();
        if (peer == null) {
            return node.isSwitch()
                    && node.asSwitch().info().hasEnhancedPort0()
                    && session.failures().isHealthy(node.idOf(port));
        }
        FabricPort far = mirror.port(peer);
        return session.failures().isHealthy(node.idOf(port))
                && session.failures().isHealthy(peer)
                && settings.appliesTo(mirror.node(peer.node()), far)
                && far.state().compareTo(state) >= 0
                && mayUseKeys(node.idOf(port))
                && mayUseKeys(peer);
    }

    /** A port that is not in use yet waits for the next sweep if one of its keys has been revoked during this one. */
    private boolean mayUseKeys(PortId id) {
        boolean allowed = whileKeysHold(id).getAsBoolean();
        if (!allowed) {
            memory.noteUnserved(id.node());
        }
        return allowed;
    }

    private BooleanSupplier whileKeysHold(PortId id) {
        FabricPort port = mirror.port(id);
        List<PKey> table = port.pKeys();
        return table == null || !mirror.node(id.node()).isEndPort(port) || (port.isActive() && port.isManaged())
                ? SmpSession.ALWAYS
                : () -> order.keyFence().permits(id, table);
    }

    boolean hasArmedAdapter() {
        return unsettled.stream()
                .map(mirror::node)
                .filter(node -> !node.isSwitch())
                .flatMap(node -> node.ports().stream())
                .anyMatch(port -> port.state() == PortState.ARMED);
    }

    /** Only a working adapter port that offers the feature can be asked. */
    boolean owesReregistration() {
        memory.owedReregistration().removeIf(id -> {
            FabricPort port = mirror.port(id);
            return id.number() == 0 || !port.isActive() || !port.info().has(Capability.CLIENT_REREGISTRATION);
        });
        return !memory.owedReregistration().isEmpty();
    }

    /** Asks hosts to join their groups again. It comes last, when the SA can answer them. */
    void requestReregistration() {
        session.forEach(memory.owedReregistration().stream().sorted().toList(), id -> {
            FabricNode node = mirror.node(id.node());
            FabricPort port = mirror.port(id);
            if (session.failures().isHealthy(id) && settings.appliesTo(node, port)) {
                PortInfo request = settings.wanted(node, port).with(PortInfo.CLIENT_REREGISTER, true);
                write(id, request, answer -> memory.owedReregistration().remove(id));
            }
        });
    }

    private PortInfo stateChange(FabricPort port, PortState state) {
        return PortSettings.unchanged(port).with(PortInfo.PORT_STATE, state.code());
    }

    private void write(PortId id, PortInfo request, Consumer<PortInfo> onAnswer) {
        write(id, request, SmpSession.ALWAYS, onAnswer);
    }

    private void write(PortId id, PortInfo request, BooleanSupplier allowed, Consumer<PortInfo> onAnswer) {
        session.setWhile(
                allowed,
                id,
                request,
                PortInfos.modifier(mirror, id),
                answer -> {
                    PortInfos.store(mirror, id, answer);
                    onAnswer.accept(answer);
                },
                outcome -> {});
    }

    private List<PortId> portsWhere(BiPredicate<FabricNode, FabricPort> condition) {
        List<PortId> ports = new ArrayList<>();
        for (Guid guid : unsettled) {
            FabricNode node = mirror.node(guid);
            for (FabricPort port : node.ports()) {
                if (condition.test(node, port)) {
                    ports.add(node.idOf(port));
                }
            }
        }
        return ports;
    }
}
