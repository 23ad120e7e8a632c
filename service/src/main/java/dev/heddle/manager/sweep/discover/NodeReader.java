package dev.heddle.manager.sweep.discover;

import dev.heddle.ib.Guid;
import dev.heddle.ib.LinkSpeed;
import dev.heddle.ib.mad.Attribute;
import dev.heddle.ib.mad.AttributeType;
import dev.heddle.ib.mad.DirectedPath;
import dev.heddle.ib.mad.MadStatus;
import dev.heddle.ib.mad.MalformedMadException;
import dev.heddle.ib.mad.MlnxExtendedPortInfo;
import dev.heddle.ib.mad.NodeDescription;
import dev.heddle.ib.mad.NodeInfo;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.ib.mad.PortState;
import dev.heddle.ib.mad.SwitchInfo;
import dev.heddle.ib.transport.Outcome;
import dev.heddle.ib.transport.Request;
import dev.heddle.manager.sweep.smp.PortInfos;
import dev.heddle.manager.sweep.smp.SmpSession;
import dev.heddle.model.fabric.FabricNode;
import dev.heddle.model.fabric.Mirror;
import dev.heddle.model.fabric.Problem;
import dev.heddle.model.topology.PortId;
import java.util.HashSet;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads one switch, or one port of an adapter. What it read counts only if all of it was answered. */
final class NodeReader {
    private final SmpSession session;
    private final FabricNode node;
    private final PortId target;
    private final DirectedPath path;
    private final SortedMap<Integer, PortInfo> ports = new TreeMap<>();
    private final Set<Integer> fdr10 = new HashSet<>();
    private @Nullable SwitchInfo switchInfo;
    private NodeInfo identity;
    private String description;
    private @Nullable String failure;
    private boolean unanswered;

    NodeReader(SmpSession session, Mirror mirror, PortId target) {
        this.session = session;
        this.target = target;
        node = mirror.node(target.node());
        path = mirror.pathTo(target);
        identity = node.info();
        description = node.description();
    }

    PortId target() {
        return target;
    }

    @Nullable
    String failure() {
        return failure;
    }

    /** The failure, as it shows at a port that leads to the node. */
    Problem problemAt(PortId before) {
        String cause = String.valueOf(failure);
        return unanswered ? Prober.silence(before, cause) : Prober.invalid(before, cause);
    }

    /** Empty if SwitchInfo showed that nothing has changed. */
    SortedMap<Integer, PortInfo> ports() {
        return ports;
    }

    boolean isFdr10(int port) {
        return fdr10.contains(port);
    }

    @Nullable
    SwitchInfo switchInfo() {
        return switchInfo;
    }

    NodeInfo identity() {
        return identity;
    }

    String description() {
        return description;
    }

    /** Makes sure first that the route still leads to this node, in case a cable has moved unnoticed. */
    void afterIdentifying(Runnable read) {
        get(NodeInfo.TYPE, 0, info -> {
            Guid found = info.nodeGuid();
            if (found.equals(node.guid())) {
                identity = identity.with(
                        NodeInfo.SYSTEM_IMAGE_GUID, info.systemImageGuid().value());
                read.run();
            } else {
                unanswered = true;
                failure = "its route now leads to " + found;
            }
        });
    }

    void readSwitch(boolean onlyIfChanged, boolean clearChangeFlag) {
        get(SwitchInfo.TYPE, 0, info -> {
            switchInfo = info;
            if (info.portStateChanged() && clearChangeFlag) {
                // PortStateChange is cleared before the ports are read, so that a later change sets it again.
                expect(Request.set(path, info.forClearingChange(), 0), SwitchInfo.TYPE, cleared -> {
                    switchInfo = cleared;
                    readSwitchPorts();
                });
            } else if (!onlyIfChanged
                    || info.portStateChanged()
                    || !info.equals(node.asSwitch().info())) {
                readSwitchPorts();
            }
        });
    }

    private void readSwitchPorts() {
        readDescription();
        get(PortInfo.TYPE, 0, portZero -> {
            ports.put(0, portZero);
            readSwitchPort(1, portZero);
        });
    }

    /** Ports are read one after another, so that a switch that falls silent costs a single timeout. */
    private void readSwitchPort(int number, PortInfo portZero) {
        if (number > node.info().numPorts()) {
            return;
        }
        session.ask(Request.get(path, PortInfo.TYPE, PortInfos.modifier(number, portZero)), outcome -> {
            if (isDisowned(number, outcome)) {
                readSwitchPort(number + 1, portZero);
            } else {
                take(outcome, PortInfo.TYPE, info -> {
                    accept(number, info, portZero);
                    readSwitchPort(number + 1, portZero);
                });
            }
        });
    }

    /** A switch may count a port that it says nothing of. That port stays Down, and is no reason to lose the others. */
    private boolean isDisowned(int number, Outcome outcome) {
        return outcome instanceof Outcome.Answered answer
                && answer.status().equals(MadStatus.INVALID_VALUE)
                && !node.port(number).orElseThrow().isUp();
    }

    void readAdapterPort() {
        int number = target.number();
        int modifier =
                PortInfos.modifier(number, node.port(number).orElseThrow().info());
        get(PortInfo.TYPE, modifier, info -> {
            readDescription();
            int better = PortInfos.modifier(number, info);
            if (better == modifier) {
                accept(number, info, info);
            } else {
                get(PortInfo.TYPE, better, fuller -> accept(number, fuller, fuller));
            }
        });
    }

    private void readDescription() {
        get(NodeDescription.TYPE, 0, answer -> description = answer.text());
    }

    private void accept(int number, PortInfo info, PortInfo capabilities) {
        ports.put(number, PortInfos.checked(number, info));
        if (info.state() != PortState.DOWN
                && info.speed(capabilities) == LinkSpeed.QDR
                && MlnxExtendedPortInfo.isOfferedBy(node.info())) {
            // A refusal only means that the device has no FDR10.
            session.ask(
                    Request.get(path, MlnxExtendedPortInfo.TYPE, number),
                    outcome -> outcome.attribute(MlnxExtendedPortInfo.TYPE)
                            .filter(extended -> extended.isSet(MlnxExtendedPortInfo.FDR10_ACTIVE))
                            .ifPresent(extended -> fdr10.add(number)));
        }
    }

    private <A extends Attribute<A>> void get(AttributeType<A> type, int modifier, Consumer<A> onAnswer) {
        expect(Request.get(path, type, modifier), type, onAnswer);
    }

    private <A extends Attribute<A>> void expect(Request request, AttributeType<A> type, Consumer<A> onAnswer) {
        session.ask(request, outcome -> take(outcome, type, onAnswer));
    }

    private <A extends Attribute<A>> void take(Outcome outcome, AttributeType<A> type, Consumer<A> onAnswer) {
        unanswered |= !(outcome instanceof Outcome.Answered);
        try {
            outcome.attribute(type).ifPresentOrElse(onAnswer, () -> failure = type + ": " + outcome);
        } catch (MalformedMadException e) {
            failure = type + ": " + e.getMessage();
        }
    }
}
