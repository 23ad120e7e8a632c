package dev.heddle.policy.qos;

import dev.heddle.ib.PKey;
import dev.heddle.policy.services.ServiceId;
import java.util.List;

/**
 * Gives a level to the queries that fit each of its lists. An empty list asks nothing.
 *
 * @param sources the names of port groups, as are the destinations
 */
public record MatchRule(
        String use,
        List<String> sources,
        List<String> destinations,
        NumberRanges serviceIds,
        NumberRanges qosClasses,
        NumberRanges pKeys,
        QosLevel level) {
    public MatchRule {
        sources = List.copyOf(sources);
        destinations = List.copyOf(destinations);
    }

    /** A query that leaves a component open does not fit a rule that asks for it. */
    public boolean fits(PathDemand demand) {
        ServiceId service = demand.service();
        PKey key = demand.pKey();
        return (serviceIds.isEmpty() || (service != null && serviceIds.contains(service.value())))
                && (pKeys.isEmpty() || (key != null && pKeys.contains(key.partition())))
                && (qosClasses.isEmpty()
                        || (demand.qosClass().isPresent()
                                && qosClasses.contains(demand.qosClass().getAsInt())));
    }

    /** Whether it fits all of IPoIB's queries in its partitions. */
    public boolean asksForKeyAlone() {
        return !pKeys.isEmpty() && asksNothingElse();
    }

    boolean fitsAll() {
        return pKeys.isEmpty() && asksNothingElse();
    }

    private boolean asksNothingElse() {
        return sources.isEmpty() && destinations.isEmpty() && serviceIds.isEmpty() && qosClasses.isEmpty();
    }
}
