package dev.heddle.manager.election;

import dev.heddle.ib.Guid;
import dev.heddle.ib.mad.SmState;

/** Hears each SMInfo of another Heddle that shows our SM_Key. The port's thread and the sweep's call it, so it must not block. */
@FunctionalInterface
public interface PeerListener {
    /** @param state as the SMInfo gives it: a handover says master, and its acknowledgement standby */
    void heard(Guid manager, SmState state, StoreTag tag);
}
