package dev.heddle.manager.sa;

import dev.heddle.ib.sa.Sa;
import java.util.function.Supplier;

/** Refuses what a port asks for beyond its limits, and tells the operator. Only the SA's thread uses it. */
record PortLimits(Supplier<SaSettings> settings, SaCounters counters, RefusalEvents refusals) {
    int of(PortLimit limit) {
        return limit.in(settings.get());
    }

    /** @throws SaException unless a port that holds so many may have one more */
    void requireRoom(PortLimit limit, Endpoint port, int held) {
        int most = of(limit);
        if (held >= most) {
            String cause = "max-" + limit.noun() + "-per-port is " + most;
            counters.count(limit);
            refusals.report(port, "hold more " + limit.noun(), cause);
            throw new SaException(Sa.NO_RESOURCES, cause);
        }
    }
}
