package dev.heddle.manager.election;

import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.ib.mad.DirectedPath;
import dev.heddle.ib.mad.SmState;
import dev.heddle.model.topology.PortId;

/**
 * Another subnet manager, as it last answered.
 *
 * @param guid its port's GUID
 * @param trusted whether it showed our SM_Key
 * @param heddle whether its SMInfo bore Heddle's marker
 */
public record Manager(
        Guid guid,
        PortId port,
        Lid lid,
        DirectedPath path,
        int priority,
        SmState state,
        int activity,
        boolean trusted,
        boolean heddle) {

    public boolean isMaster() {
        return state == SmState.MASTER;
    }

    public boolean outranks(int otherPriority, Guid other) {
        return priority != otherPriority ? priority > otherPriority : guid.compareTo(other) < 0;
    }

    /** What to report if it may not be master. */
    public String asUnlisted() {
        return "manager " + this + " is not in allowed-managers, and is ignored"
                + (isMaster() ? " although it acts as master, so only an m-key keeps it from writing" : "")
                + "; stop it, or list its port";
    }

    @Override
    public String toString() {
        return guid + " (" + (lid.isUnicast() ? "LID " + lid + ", " : "") + "priority " + priority + ")";
    }
}
