package dev.heddle.manager.election;

import dev.heddle.ib.mad.SmState;

/** What this manager is to its subnet. */
public enum ManagerState {
    /** Looking for other managers, and writing nothing. */
    DISCOVERING(SmState.DISCOVERING),
    /** Watching another manager, to take over when it is gone. */
    STANDBY(SmState.STANDBY),
    MASTER(SmState.MASTER),
    /** Told by the master to stay out of elections. */
    NOT_ACTIVE(SmState.NOT_ACTIVE),
    /** Only ever reading, unknown to the other managers. */
    OBSERVING(SmState.NOT_ACTIVE);

    private final SmState reported;

    ManagerState(SmState reported) {
        this.reported = reported;
    }

    /** The state as SMInfo spells it. */
    public SmState reported() {
        return reported;
    }
}
