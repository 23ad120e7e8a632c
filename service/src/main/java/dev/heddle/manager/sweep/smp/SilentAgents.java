package dev.heddle.manager.sweep.smp;

import dev.heddle.model.fabric.Problem;
import dev.heddle.model.topology.PortId;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * The agents that left a request of the last sweep unanswered, longest untried first. A port with another M_Key can be
 * read but ignores every Set. Were such ports news to each sweep, a few of them would stop every sweep at the same place.
 */
public final class SilentAgents {
    private static final int ADAPTERS_RETRIED_PER_SWEEP = 4;

    private final Map<PortId, Problem> known = new LinkedHashMap<>();

    boolean contains(PortId agent) {
        return known.containsKey(agent);
    }

    /** The adapters whose turn has not come, so that their timeouts do not delay a repair. A switch's agent is port 0. */
    Map<PortId, Problem> passedOver() {
        return known.entrySet().stream()
                .filter(entry -> entry.getKey().number() != 0)
                .skip(ADAPTERS_RETRIED_PER_SWEEP)
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    /** Gives every agent its turn, as other keys may open them. */
    public void forget() {
        known.clear();
    }

    /** Takes in how a sweep went. A sweep that gave up shows no agent to be answering again. */
    public void learnFrom(Failures failures) {
        if (!failures.areTooMany()) {
            known.keySet().removeIf(failures::isHealthy);
        }
        known.keySet().removeAll(failures.timedOut().keySet());
        known.putAll(failures.timedOut());
    }
}
