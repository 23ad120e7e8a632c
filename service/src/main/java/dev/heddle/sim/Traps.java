package dev.heddle.sim;

import dev.heddle.ib.Lid;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.Notice;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.ib.mad.Smp;
import dev.heddle.ib.mad.Trap;
import java.time.Duration;

/** Sends traps to the LID that a port takes for its manager's, and repeats each until it is repressed or replaced. */
final class Traps {
    private static final int ATTEMPTS = 3;
    private static final long REPEAT_AFTER = Duration.ofSeconds(1).toNanos();

    private final SimFabric fabric;

    Traps(SimFabric fabric) {
        this.fabric = fabric;
    }

    void linkStateChanged(SimNode node) {
        SimPort port = node.port(0);
        if (canSend(port)) {
            raise(port, Notice.linkStateChanged(new Lid(port.lid)));
        }
    }

    void capabilitiesChanged(SimPort port) {
        raise(port, localChange(port));
    }

    void descriptionChanged(SimPort port) {
        raise(
                port,
                localChange(port).with(Notice.OTHER_LOCAL_CHANGES, true).with(Notice.NODE_DESCRIPTION_CHANGED, true));
    }

    /** Any trap, about one port. */
    void raise(SimPort about, Trap trap) {
        SimPort port = about.endPort();
        switch (trap) {
            case LINK_STATE_CHANGED -> raise(port, notice(port, trap).with(Notice.SWITCH_LID, port.lid));
            case LOCAL_CHANGE -> capabilitiesChanged(port);
            case LINK_INTEGRITY, BUFFER_OVERRUN, FLOW_CONTROL_WATCHDOG ->
                raise(port, notice(port, trap).with(Notice.LID, port.lid).with(Notice.PORT, about.number));
            default -> raise(port, notice(port, trap).with(Notice.LID, port.lid));
        }
    }

    void repress(SimPort port, Mad repress) {
        SimNode node = port.node;
        long serial = repress.transactionId() - transactionId(node, 0);
        if (serial < 1 || serial > node.trapsRaised || !repress.status().isOk() || !repress.carries(Notice.TYPE)) {
            fabric.journal.refuse(SimRefusal.Kind.REPRESS, port, "a TrapRepress must echo its trap, with status 0");
        } else if (serial > node.trapsRepressed) {
            node.trapsRepressed = serial;
            fabric.journal.repressedTraps++;
        }
    }

    private static Notice localChange(SimPort port) {
        return notice(port, Trap.LOCAL_CHANGE)
                .edit()
                .set(Notice.LID, port.lid)
                .set(Notice.CAPABILITY_MASK, port.info().get(PortInfo.CAPABILITY_MASK))
                .set(Notice.CAPABILITY_MASK_2, port.info().get(PortInfo.CAPABILITY_MASK_2))
                .build();
    }

    private static Notice notice(SimPort port, Trap trap) {
        return Notice.of(trap, port.node.spec.type().code(), new Lid(port.lid));
    }

    private void raise(SimPort port, Notice notice) {
        if (canSend(port)) {
            fabric.journal.traps++;
            long serial = ++port.node.trapsRaised;
            Mad trap = Smp.trap(notice).with(Mad.TRANSACTION_ID, transactionId(port.node, serial));
            // Not within this call, so that the trap meets the fabric as its cause leaves it.
            fabric.time.schedule(0, () -> send(port, trap, serial, 1));
        }
    }

    private void send(SimPort port, Mad trap, long serial, int attempt) {
        SimNode node = port.node;
        boolean settled = attempt > 1 && (node.trapsRaised != serial || node.trapsRepressed >= serial);
        if (settled || !canSend(port)) {
            return;
        }
        fabric.network.send(port, Packet.smp(trap, port.lid, port.info().get(PortInfo.MASTER_SM_LID)));
        if (attempt < ATTEMPTS) {
            fabric.time.schedule(REPEAT_AFTER, () -> send(port, trap, serial, attempt + 1));
        }
    }

    private static boolean canSend(SimPort port) {
        return port.node.powered
                && !port.node.silent
                && port.info().isSet(PortInfo.MASTER_SM_LID)
                && (port.node.isSwitch() || port.isActive());
    }

    /** Both halves are in use, so a repress that echoes only one is caught. */
    private static long transactionId(SimNode node, long serial) {
        return ((node.index + 1L) << Integer.SIZE) + serial;
    }
}
