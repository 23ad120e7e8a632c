package dev.heddle.manager.election;

import dev.heddle.ib.Guid;
import dev.heddle.model.topology.PortId;
import java.time.Duration;

/**
 * A manager that may be master, and whose port shows IsSM but leaves SMInfo unanswered.
 *
 * @param guid its port's GUID
 * @param timeout the silence after which it counts as dead
 */
public record SilentManager(Guid guid, PortId port, Duration timeout) {
    /** The text of the event that begins the wait. */
    public String explanation() {
        return "manager " + guid
                + " shows IsSM but does not answer, and may be a busy master; this manager waits up to "
                + timeout.toSeconds() + " s for it, and writes nothing";
    }
}
