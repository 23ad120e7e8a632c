package dev.heddle.manager.sweep;

import dev.heddle.model.fabric.Mirror;

/** Routes in use that could not be read would be replaced by a first plan, so they get another try. A switch may never answer. */
final class UnreadTables {
    private static final int MAX_TRIES = 2;

    private int tries;

    /** Whether to read again in another sweep, before anything is planned. */
    boolean putOff(Mirror mirror) {
        boolean unread =
                mirror.switches().stream().anyMatch(sw -> !sw.asSwitch().certain() && sw.carriesTraffic());
        tries = unread && tries < MAX_TRIES ? tries + 1 : 0;
        return tries > 0;
    }
}
