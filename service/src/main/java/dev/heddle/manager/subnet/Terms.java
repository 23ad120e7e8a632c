package dev.heddle.manager.subnet;

import dev.heddle.manager.election.Election;
import dev.heddle.manager.election.Manager;
import dev.heddle.manager.election.ManagerState;
import dev.heddle.manager.event.EventLog;
import dev.heddle.manager.event.EventType;
import dev.heddle.manager.mkey.HeldKeys;
import dev.heddle.manager.state.StorePoller;
import dev.heddle.model.topology.Topology;
import dev.heddle.util.change.RefusedException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Tells the keys, the store and the operator what an election has made of this manager. */
final class Terms {
    private final HeldKeys keys;
    private final EventLog events;
    private final StorePoller store;
    private volatile boolean wasMaster;

    Terms(HeldKeys keys, EventLog events, StorePoller store) {
        this.keys = keys;
        this.events = events;
        this.store = store;
    }

    void announce(Election.Term term, String reason) {
        keys.expectOldKeys();
        events.add(
                EventType.MANAGER_STATE_CHANGED, "this manager is now " + describe(term.state()) + ", since " + reason);
        if (term.state() != ManagerState.MASTER) {
            store.noteDeposed();
        } else if (term.predecessor() != null || !wasMaster) {
            // A master that begins a new term by itself may have been deposed, and waits for its next election.
            store.noteElected(term.number());
        }
        wasMaster = term.state() == ManagerState.MASTER;
    }

    /** The refusal of a change, which names the master. */
    static RefusedException notMaster(Election.Term term, List<Manager> managers, Topology topology) {
        String master = Optional.ofNullable(term.leader())
                .or(() -> managers.stream().filter(Manager::isMaster).findFirst())
                .map(manager -> "the master is " + manager
                        + topology.node(manager.port().node())
                                .map(node -> " on '" + node.description() + "'")
                                .orElse(""))
                .orElse("no master is known");
        return new RefusedException(
                RefusedException.Reason.NOT_MASTER,
                "this manager is " + describe(term.state()) + " and makes no changes; " + master);
    }

    private static String describe(ManagerState state) {
        return state.name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
}
