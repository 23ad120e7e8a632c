package dev.heddle.model.traffic;

import dev.heddle.ib.Guid;
import java.util.Set;

/** What the ports of one job send to each other. */
public sealed interface Traffic permits Collective, FlowList {
    /** Hears of one flow, whose share is of the rate of the slower of its two ports' links. */
    @FunctionalInterface
    interface FlowSink {
        void accept(Guid from, Guid to, double share);
    }

    /** The port GUIDs, with those that have no partner. */
    Set<Guid> ports();

    long flowCount();

    /** No port's shares add up to more than 1, sent or received. */
    void forEachFlow(FlowSink sink);
}
