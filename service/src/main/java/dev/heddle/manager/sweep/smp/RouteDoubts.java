package dev.heddle.manager.sweep.smp;

import dev.heddle.model.topology.PortId;
import java.util.HashMap;
import java.util.Map;

/**
 * Which directed routes may lead elsewhere by now. A cable on the move shows first as a timeout, so each timeout puts
 * all routes in doubt.
 */
final class RouteDoubts {
    private int timeouts;

    /** How many timeouts there had been when all routes, or that to one agent, were last confirmed. */
    private int allConfirmedAt;

    private final Map<PortId, Integer> confirmedAt = new HashMap<>();

    void noteTimeout() {
        timeouts++;
    }

    boolean hasSeenTimeout() {
        return timeouts > 0;
    }

    boolean any() {
        return allConfirmedAt < timeouts;
    }

    boolean about(PortId agent) {
        return any() && confirmedAt.getOrDefault(agent, 0) < timeouts;
    }

    /** What to run if a question that is asked now gets the right answer. It clears no doubt that arises meanwhile. */
    Runnable confirmation(PortId agent) {
        int asked = timeouts;
        return () -> confirmedAt.put(agent, asked);
    }

    void confirmAll() {
        allConfirmedAt = timeouts;
    }
}
