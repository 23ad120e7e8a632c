package dev.heddle.manager.sweep.program;

import com.google.common.math.IntMath;
import dev.heddle.ib.Guid;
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
import dev.heddle.plan.keys.PortKeys;
import dev.heddle.policy.partition.Partition;
import dev.heddle.policy.partition.PartitionPolicy;
import java.math.RoundingMode;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * Deals with the links to nodes that are left out. One that works, to a node that answers, stays Active: it may be a plane
 * of an XDR port. It may also lead to a host that poses as another, so its switch port gains no key, and loses those that
 * the policy denies the GUID that it shows.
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
        PartitionPolicy policy = order.plan().policy().endPorts().partitions();
        session.forEach(fabric.deadEnds().values(), problem -> {
            PortId id = problem.port();
            if (!mirror.isWorkingDeadEnd(id)) {
                takeDown(id);
            } else if (policy != null) {
                PortKeys.in(fabric, id)
                        .ifPresent(keys -> police(id, keys, grantedTo(problem.claimed()), policy.claimed()));
            }
        });
    }

    /** Every port is at least a limited member of the default partition. */
    private List<PKey> grantedTo(Guid port) {
        return order.plan()
                .forwarding()
                .routing()
                .tables()
                .graph()
                .topology()
                .endPort(port)
                .filter(holder -> !holder.node().isSwitch())
                .map(holder -> order.pKeys().tables().get(holder.id()))
                .orElse(List.of(Partition.DEFAULT_KEY));
    }

    private void police(PortId id, PortKeys keys, List<PKey> granted, Set<PKey> claimed) {
        if (keys.enforcing()) {
            List<PKey> kept = keys.table().stream()
                    .map(key -> narrowed(key, granted, claimed))
                    .toList();
            if (!kept.equals(keys.table())) {
                writeKeys(id, kept, () -> {});
            }
        } else if (!claimed.stream().map(PKey::full).allMatch(granted::contains)) {
            if (keys.canEnforce() && granted.size() <= keys.capacity()) {
                writeKeys(
                        id,
                        granted,
                        () -> change(
                                id,
                                info -> info.with(PortInfo.PARTITION_ENFORCEMENT_INBOUND, true)
                                        .with(PortInfo.PARTITION_ENFORCEMENT_OUTBOUND, true)));
            } else {
                takeDown(id);
            }
        }
    }

    private static PKey narrowed(PKey key, List<PKey> granted, Set<PKey> claimed) {
        if (!key.isValid()
                || !claimed.contains(key.limited())
                || granted.contains(key)
                || granted.contains(key.full())) {
            return key;
        }
        return granted.contains(key.limited()) ? key.limited() : PKey.NONE;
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
