package dev.heddle.manager.sweep.program;

import dev.heddle.ib.Lid;
import dev.heddle.ib.PKey;
import dev.heddle.ib.mad.Attribute;
import dev.heddle.ib.mad.AttributeType;
import dev.heddle.ib.mad.Capability;
import dev.heddle.ib.mad.DirectedPath;
import dev.heddle.ib.mad.Editor;
import dev.heddle.ib.mad.MalformedMadException;
import dev.heddle.ib.mad.NodeInfo;
import dev.heddle.ib.mad.PKeyBlock;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.ib.mad.PortState;
import dev.heddle.ib.transport.Outcome;
import dev.heddle.ib.transport.Request;
import dev.heddle.manager.mkey.ManagementKey;
import dev.heddle.manager.sweep.smp.PortInfos;
import dev.heddle.manager.sweep.smp.SmpSession;
import dev.heddle.model.fabric.FabricNode;
import dev.heddle.model.fabric.FabricPort;
import dev.heddle.model.fabric.Mirror;
import dev.heddle.model.topology.PortId;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Points hosts at a new master long before it has a plan, and changes nothing else of them. The mirror may be old, so each
 * Set follows at once on Gets that show the very port at work, and is never repeated. A port that is passed over is
 * written with the rest of the sweep.
 */
public final class MasterLidWriter {
    /** Each host that has gone since the mirror was read costs a timeout. */
    private static final int MAX_SILENT_HOSTS = 64;

    private final SmpSession session;
    private final Mirror mirror;
    private final ManagementKey key;
    private final Lid predecessor;
    private final Lid own;
    private int silent;
    private boolean metRival;

    /** @param predecessor the last master's LID */
    public MasterLidWriter(SmpSession session, Mirror mirror, ManagementKey key, Lid predecessor) {
        this.session = session;
        this.mirror = mirror;
        this.key = key;
        this.predecessor = predecessor;
        own = mirror.port(mirror.local()).info().lid();
    }

    /** Limited members could not reach the SA on a limited port, so a master's is a full member whatever the policy says. */
    public void becomeFullMember() {
        PortId facing = mirror.peerOf(mirror.local());
        List<PortId> ports = Stream.concat(
                        Stream.of(mirror.local()), Stream.ofNullable(facing).filter(id -> mirror.isSwitch(id.node())))
                .filter(id ->
                        isLimited(Objects.requireNonNullElse(mirror.port(id).pKeys(), List.of())))
                .toList();
        session.forEach(ports, id -> {
            int modifier = PKeyBlock.modifier(mirror.isSwitch(id.node()) ? id.number() : 0, 0);
            session.get(id, PKeyBlock.TYPE, modifier, block -> {
                if (isLimited(block.keys())) {
                    session.set(
                            id,
                            PKeyBlock.of(withFullDefault(block.keys()), 0),
                            modifier,
                            answer -> mirror.updatePort(
                                    id, port -> port.withPKeys(withFullDefault(Objects.requireNonNull(port.pKeys())))),
                            outcome -> mirror.updatePort(id, port -> port.withPKeys(null)));
                }
            });
        });
    }

    /** A provisional table shows the key several times, and is left for the plan to replace. */
    private static boolean isLimited(List<PKey> table) {
        return !table.contains(PKey.DEFAULT) && Collections.frequency(table, PKey.DEFAULT.limited()) == 1;
    }

    private static List<PKey> withFullDefault(List<PKey> table) {
        return table.stream()
                .map(held -> held.equals(PKey.DEFAULT.limited()) ? PKey.DEFAULT : held)
                .toList();
    }

    /**
     * The manager's own port goes first, since other managers tell a master by it. Switches keep the last master's LID, by
     * which a successor still knows who wrote the tables.
     *
     * @param slToManager gives nothing where a port keeps its SL
     */
    public void write(Function<PortId, OptionalInt> slToManager) {
        session.forEach(List.of(mirror.local().node()), guid -> pointPortsOf(mirror.node(guid), slToManager));
        session.forEach(mirror.nodes(), node -> pointPortsOf(node, slToManager));
    }

    private void pointPortsOf(FabricNode node, Function<PortId, OptionalInt> slToManager) {
        if (node.isSwitch() || metRival || silent >= MAX_SILENT_HOSTS) {
            return;
        }
        for (FabricPort port : node.ports()) {
            if (port.isActive()
                    && port.isManaged()
                    && !port.info().masterSmLid().equals(own)) {
                point(node.idOf(port), port, slToManager);
            }
        }
    }

    private void point(PortId id, FabricPort known, Function<PortId, OptionalInt> slToManager) {
        DirectedPath path = mirror.pathTo(id);
        int modifier = PortInfos.modifier(id.number(), known.info());
        ask(Request.get(path, NodeInfo.TYPE, 0), NodeInfo.TYPE, node -> {
            if (node.portGuid().equals(known.guid()) && node.nodeGuid().equals(id.node())) {
                ask(Request.get(path, PortInfo.TYPE, modifier), PortInfo.TYPE, info -> {
                    if (mayPoint(known.info(), info)) {
                        PortInfo wanted = wanted(known.withInfo(info), slToManager.apply(id));
                        ask(Request.set(path, wanted, modifier), PortInfo.TYPE, answer -> notePointed(id, answer));
                    }
                });
            }
        });
    }

    /** A manager that the election has not heard of ends the work. */
    private boolean mayPoint(PortInfo known, PortInfo found) {
        Lid master = found.masterSmLid();
        metRival |= (found.has(Capability.IS_SM)
                        && !known.has(Capability.IS_SM)
                        && !found.lid().equals(own))
                || (master.isUnicast()
                        && !List.of(predecessor, own, known.masterSmLid()).contains(master));
        return !metRival
                && master.isUnicast()
                && found.lid().equals(known.lid())
                && found.get(PortInfo.PORT_STATE) == PortState.ACTIVE.code();
    }

    /** A port may hide its M_Key from a Get, so the Set names it. */
    private PortInfo wanted(FabricPort port, OptionalInt sl) {
        Editor<PortInfo> info = PortSettings.unchanged(port)
                .edit()
                .set(PortInfo.M_KEY, key.current().keyOf(port.guid()))
                .set(PortInfo.M_KEY_LEASE_PERIOD, key.leaseSeconds())
                .set(PortInfo.M_KEY_PROTECT_BITS, key.levelInForce())
                .set(PortInfo.MASTER_SM_LID, own.value());
        sl.ifPresent(level -> info.set(PortInfo.MASTER_SM_SL, level));
        return info.build();
    }

    /** Only discovery may take note of a change of state, since the link must then be followed. */
    private void notePointed(PortId id, PortInfo answer) {
        if (answer.get(PortInfo.PORT_STATE) == PortState.ACTIVE.code()) {
            PortInfos.store(mirror, id, answer);
        }
    }

    private <A extends Attribute<A>> void ask(Request request, AttributeType<A> type, Consumer<A> onAnswer) {
        session.ask(request.withRetries(0), outcome -> {
            silent += outcome instanceof Outcome.Answered ? 0 : 1;
            try {
                outcome.attribute(type).ifPresent(onAnswer);
            } catch (MalformedMadException e) {
                silent++;
            }
        });
    }
}
