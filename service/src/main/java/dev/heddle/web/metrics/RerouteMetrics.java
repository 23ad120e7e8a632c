package dev.heddle.web.metrics;

import dev.heddle.manager.subnet.Subnet;
import dev.heddle.plan.RerouteGain;
import java.util.Optional;
import java.util.function.Supplier;

/** What a REROUTE sweep would gain. The figures are NaN until the master has worked them out. */
final class RerouteMetrics {
    private RerouteMetrics() {}

    static void register(Meters meters, Subnet subnet) {
        Supplier<Optional<RerouteGain>> gain = () -> subnet.rerouteGain(subnet.snapshot());
        meters.flag(
                "reroute.advised",
                "Whether a REROUTE sweep would pay",
                () -> gain.get().filter(RerouteGain::pays).isPresent());
        meters.gauge(
                "reroute.load.ratio",
                "The worst load by rate, over what a REROUTE sweep would make it",
                () -> gain.get().map(RerouteGain::loadFactor).orElse(Double.NaN));
    }
}
