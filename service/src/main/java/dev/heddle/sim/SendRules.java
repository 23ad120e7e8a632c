package dev.heddle.sim;

import dev.heddle.ib.Lid;
import dev.heddle.ib.mad.DirectedPath;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.ManagementClass;
import dev.heddle.ib.mad.Smp;
import dev.heddle.ib.port.Address;
import dev.heddle.ib.sa.Sa;
import org.jspecify.annotations.Nullable;

/** What the kernel checks before a MAD leaves the host. */
final class SendRules {
    private SendRules() {}

    /** Returns why the send fails with EINVAL, or null. */
    static @Nullable String objection(SimPort port, Address to, Mad mad) {
        boolean administration = mad.managementClass() == ManagementClass.SUBNET_ADMINISTRATION;
        if (administration && !mad.isComplete()) {
            return "an SA MAD is shorter than its headers";
        }
        if (mad.length() > Mad.SIZE && !(administration && mad.isSet(Sa.RMPP_ACTIVE))) {
            return "only RMPP carries more than 256 bytes";
        }
        if (mad.managementClass().isSmp() != (to.queuePair() == 0)) {
            return "SMPs, and only they, go to queue pair 0";
        }
        if (to.sl() < 0 || to.sl() > 15 || to.pKeyIndex() < 0 || to.pKeyIndex() >= port.keySlots()) {
            return "the SL or the P_Key index is out of range";
        }
        return mad.isDirected() ? routeObjection(port, to, mad) : null;
    }

    private static @Nullable String routeObjection(SimPort port, Address to, Mad smp) {
        int hops = smp.get(Smp.HOP_COUNT);
        int permissive = Lid.PERMISSIVE.value();
        if (hops > DirectedPath.MAX_HOPS) {
            return "a directed route has at most 63 hops";
        }
        if (to.lid().value() != permissive
                || smp.get(Smp.DR_SLID) != permissive
                || smp.get(Smp.DR_DLID) != permissive) {
            return "a directed route needs the permissive LID as address, DrSLID and DrDLID";
        }
        boolean returning = smp.isSet(Smp.RETURNING);
        if (returning != smp.method().isResponse()) {
            return "the direction bit is set in responses, and only there";
        }
        if (smp.get(Smp.HOP_POINTER) != (returning ? hops + 1 : 0)) {
            return "HopPointer must be 0 in a request and HopCount + 1 in a response";
        }
        int exit = smp.get(returning ? Smp.RETURN_PATH.element(hops) : Smp.INITIAL_PATH.element(1));
        return hops > 0 && !port.node.isSwitch() && exit != port.number
                ? "the first hop must leave by the port that was opened"
                : null;
    }
}
