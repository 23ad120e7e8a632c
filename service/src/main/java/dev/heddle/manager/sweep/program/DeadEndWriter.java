package dev.heddle.manager.sweep.program;

import com.google.common.math.IntMath;
import dev.heddle.ib.PKey;
import dev.heddle.ib.mad.MalformedMadException;
import dev.heddle.ib.mad.PKeyBlock;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.ib.mad.PortState;
import dev.heddle.manager.sweep.smp.Countdown;
import dev.heddle.manager.sweep.smp.PortInfos;
import dev.heddle.manager.sweep.smp.SmpSession;
import dev.heddle.model.fabric.Fabric;
import dev.heddle.model.fabric.Mirror;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.Topology;
import dev.heddle.plan.keys.LeftOutPort;
import dev.heddle.plan.keys.PortKeys;
import dev.heddle.plan.keys.ProvisionalKeys;
import dev.heddle.policy.partition.PartitionPolicy;
import java.math.RoundingMode;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * Deals with the links to nodes that are left out. One that works, to a node that answers, stays Active: it may be a plane
 * of an XDR port. It may also lead to a host that poses as another, so its switch port gains no key, and loses those that
 * it may not have.
 */
final class DeadEndWriter {
    private final SmpSession session;
    private final Mirror mirror;
    private final WriteOrder order;

    DeadEndWriter(SmpSession session, Mirror mirror, WriteOrder order) {
        this.session = session;
        this.mirror = mirror;
        this.order = order;
    }

    void write() {
        Fabric fabric = mirror.freeze();
        Topology topology = order.plan().forwarding().routing().tables().graph().topology();
        session.forEach(
                mirror.deadEnds().stream()
                        .filter(id -> !mirror.isWorkingDeadEnd(id))
                        .toList(),
                this::takeDown);
        session.forEach(
                LeftOutPort.in(fabric, topology),
                port -> PortKeys.in(fabric, port.id()).ifPresent(keys -> police(port, keys, topology)));
    }

    private void police(LeftOutPort port, PortKeys keys, Topology topology) {
        PartitionPolicy policy = order.plan().policy().endPorts().partitions();
        Set<PKey> denied = policy == null ? Set.of() : port.denied(policy, topology);
        if (keys.enforcing()) {
            List<PKey> kept = keys.table().stream()
                    .map(key ->
                            !denied.contains(key) ? key : denied.contains(key.limited()) ? PKey.NONE : key.limited())
                    .toList();
            if (!kept.equals(keys.table())) {
                writeKeys(port.id(), kept, () -> {});
            }
        } else if (policy == null || !denied.isEmpty()) {
            List<PKey> table = port.planeOf()
                    .map(holder -> order.pKeys().tables().get(holder.id()))
                    .orElse(ProvisionalKeys.table(keys.capacity()));
            if (keys.canEnforce() && table.size() <= keys.capacity()) {
                writeKeys(
                        port.id(),
                        table,
                        () -> change(
                                port.id(),
                                info -> info.with(PortInfo.PARTITION_ENFORCEMENT_INBOUND, true)
                                        .with(PortInfo.PARTITION_ENFORCEMENT_OUTBOUND, true)));
            } else if (policy != null && port.planeOf().isEmpty()) {
                takeDown(port.id());
            }
        }
    }

    private void writeKeys(PortId id, List<PKey> table, Runnable then) {
        int slots = Math.max(
                table.size(), Objects.requireNonNull(mirror.port(id).pKeys()).size());
        int blocks = IntMath.divide(slots, PKeyBlock.ENTRIES, RoundingMode.CEILING);
        mirror.updatePort(id, port -> port.withPKeys(null));
        Countdown pending = new Countdown(blocks, () -> {
            mirror.updatePort(id, port -> port.withPKeys(table));
            then.run();
        });
        for (int block = 0; block < blocks; block++) {
            PKeyBlock keys = PKeyBlock.of(table, block);
            session.set(id, keys, PKeyBlock.modifier(id.number(), block), answer -> {
                if (!answer.equals(keys)) {
                    throw new MalformedMadException("the table holds other keys than were written");
                }
                pending.ended();
            });
        }
    }

    private void takeDown(PortId id) {
        if (mirror.port(id).state().compareTo(PortState.ARMED) >= 0) {
            change(id, info -> info.with(PortInfo.PORT_STATE, PortState.DOWN.code()));
        }
    }

    private void change(PortId id, UnaryOperator<PortInfo> change) {
        session.set(
                id,
                change.apply(PortSettings.unchanged(mirror.port(id))),
                PortInfos.modifier(mirror, id),
                answer -> PortInfos.store(mirror, id, answer));
    }
}
