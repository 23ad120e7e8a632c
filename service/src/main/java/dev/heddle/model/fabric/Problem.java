package dev.heddle.model.fabric;

import dev.heddle.ib.Guid;
import dev.heddle.model.topology.PortId;

/**
 * Something wrong with the fabric that an operator may have to mend.
 *
 * @param port where it shows; number 0 stands for a switch as a whole
 * @param claimed the port GUID that a duplicate shows; zero for any other kind
 * @param isPlane whether that duplicate is another port of the same adapter, and has not been seen as anything else
 */
public record Problem(Kind kind, PortId port, String detail, Guid claimed, boolean isPlane) {
    public Problem(Kind kind, PortId port, String detail) {
        this(kind, port, detail, Guid.ZERO, false);
    }

    public enum Kind {
        /** The manager's own port has no link, or cannot be read. */
        LOCAL_PORT_DOWN,
        /** A link is up, but nothing answers behind it. */
        SILENT_NEIGHBOUR,
        /** The node behind a port claims a GUID that is in use elsewhere, and is left out. */
        DUPLICATE_GUID,
        /** The node behind a port refuses to be read or gives answers that cannot be true, and is left out. */
        INVALID_NODE,
        /** What is behind a port lies beyond the 63 hops of a directed route. */
        TOO_FAR,
        /** No LID is left for a port. */
        NO_LID,
        /** A switch may forward otherwise than its LFT says. */
        ADAPTIVE_ROUTING,
        /** A port discards the SL on which hosts are to reach the manager. */
        SM_SL_DISCARDED,
        /** A new master has yet to read the switches' tables. It shows at the manager's own port, and passes by itself. */
        TABLES_UNCONFIRMED,
        /** A read or write was refused or went unanswered. */
        REQUEST_FAILED
    }

    @Override
    public String toString() {
        return port + ": " + detail;
    }
}
