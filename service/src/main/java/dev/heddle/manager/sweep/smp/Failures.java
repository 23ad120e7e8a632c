package dev.heddle.manager.sweep.smp;

import dev.heddle.ib.transport.Outcome;
import dev.heddle.model.fabric.Mirror;
import dev.heddle.model.fabric.Problem;
import dev.heddle.model.topology.PortId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The requests of one sweep that went wrong, and the agents that it therefore asks no more. */
public final class Failures {
    /** This many newly silent agents mean that the routes to them are broken, and that the fabric must be read again. */
    private static final int MAX_SILENT_AGENTS = 8;

    private final Mirror mirror;
    private final SilentAgents silentBefore;
    private final Map<PortId, Problem> passedOver;
    private final Map<PortId, Problem> timedOut = new LinkedHashMap<>();
    private final Map<PortId, Problem> byPort = new LinkedHashMap<>();
    private int newlySilent;

    Failures(Mirror mirror, SilentAgents silentBefore) {
        this.mirror = mirror;
        this.silentBefore = silentBefore;
        passedOver = silentBefore.passedOver();
    }

    /** The first failure of each port. */
    public List<Problem> all() {
        return List.copyOf(byPort.values());
    }

    /** Whether every request for this port, and for its switch as a whole, has gone well. */
    public boolean isHealthy(PortId port) {
        if (byPort.isEmpty() && timedOut.isEmpty()) {
            return true;
        }
        PortId agent = mirror.agentOf(port);
        return !byPort.containsKey(port) && !byPort.containsKey(agent) && !isGivenUp(agent);
    }

    /** Takes back a port's failure, once a further look has shown that it did no harm. */
    public void forgive(PortId port) {
        byPort.remove(port);
    }

    void note(Problem problem, Outcome outcome) {
        byPort.putIfAbsent(problem.port(), problem);
        PortId agent = mirror.agentOf(problem.port());
        if (!(outcome instanceof Outcome.Answered)
                && timedOut.putIfAbsent(agent, problem) == null
                && !silentBefore.contains(agent)) {
            newlySilent++;
        }
    }

    /**
     * Whether a request for this agent is left unsent. An agent that was silent before keeps the problem that it had.
     */
    boolean skip(PortId agent) {
        Problem unmended = passedOver.isEmpty() ? null : passedOver.get(agent);
        if (unmended != null) {
            byPort.putIfAbsent(unmended.port(), unmended);
        }
        return unmended != null || isGivenUp(agent);
    }

    /** Whether so many agents fell silent that nothing more is sent. */
    boolean areTooMany() {
        return newlySilent >= MAX_SILENT_AGENTS;
    }

    Map<PortId, Problem> timedOut() {
        return timedOut;
    }

    private boolean isGivenUp(PortId agent) {
        return !timedOut.isEmpty() && (areTooMany() || timedOut.containsKey(agent));
    }
}
