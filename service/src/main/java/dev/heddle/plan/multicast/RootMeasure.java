package dev.heddle.plan.multicast;

/** What makes a switch a good root. An adapter or router is one hop beyond its switch. */
public enum RootMeasure {
    /** The hops to the farthest member. */
    MAX_HOPS,
    /** The mean of the hops to each member. */
    AVERAGE_HOPS
}
