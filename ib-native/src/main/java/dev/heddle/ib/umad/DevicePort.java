package dev.heddle.ib.umad;

import dev.heddle.ib.Guid;
import dev.heddle.ib.mad.Capability;
import dev.heddle.ib.mad.PortState;

/** A local RDMA port as the kernel lists it. The number is 0 on a switch. */
record DevicePort(
        String device, int number, Guid guid, String linkLayer, int state, int physicalState, int capabilityMask) {
    boolean isInfiniBand() {
        return linkLayer.equals("InfiniBand") || linkLayer.equals("IB");
    }

    /** A switch's port 0 counts as up, since its state means nothing. */
    boolean isUp() {
        return number == 0 || state > PortState.DOWN.code();
    }

    /** True of the general-services half of a split device, and of virtual functions. */
    boolean refusesSmps() {
        return (capabilityMask & Capability.SM_DISABLED.mask()) != 0;
    }

    @Override
    public String toString() {
        return device + ":" + number;
    }
}
