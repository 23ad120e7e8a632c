package dev.heddle.policy.port;

import java.util.OptionalInt;

/**
 * What the operator asks of ports, beside addresses, keys and QoS tables. Start from {@link #DEFAULT}.
 *
 * @param maxVls the most data VLs that a link is given when it comes up; if absent, as many as both ends offer
 * @param smSl the SL of traffic to and from the manager, unless the routing gives each path its own
 * @param disablesBabbling whether a port that floods the manager with traps about its link is disabled
 */
public record PortPolicy(
        ForcedRates rates,
        OptionalInt maxVls,
        int smSl,
        PortTimers timers,
        boolean disablesBabbling,
        CongestionPolicy congestion) {
    public static final PortPolicy DEFAULT =
            new PortPolicy(ForcedRates.NONE, OptionalInt.empty(), 0, PortTimers.DEFAULT, false, CongestionPolicy.OFF);
}
