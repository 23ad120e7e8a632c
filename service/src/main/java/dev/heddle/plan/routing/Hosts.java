package dev.heddle.plan.routing;

import dev.heddle.model.forwarding.Destinations;

/** Where the hosts are. An aggregation node is no host: it sits on every switch, and says nothing of its place. */
public final class Hosts {
    private Hosts() {}

    /** The adapter and router ports on each switch. */
    public static int[] perSwitch(Destinations destinations) {
        int[] hosts = new int[destinations.graph().switchCount()];
        for (int destination = 0; destination < destinations.count(); destination++) {
            if (destinations.lidOffset(destination) == 0
                    && destinations.endPort(destination).node().isHost()) {
                hosts[destinations.switchOf(destination)]++;
            }
        }
        return hosts;
    }
}
