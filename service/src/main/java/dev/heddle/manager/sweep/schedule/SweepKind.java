package dev.heddle.manager.sweep.schedule;

/** What a sweep sets out to do. Sweeps that wait together run as one, named for the kind listed last. */
public enum SweepKind {
    /** Applies a change of policy, such as a partition or a drain. */
    UPDATE,
    /** An update that lets the routes of all jobs move together. */
    OPTIMIZE,
    /** Reads the nodes that sent traps or failed to answer, and whatever has changed around them. */
    REPAIR,
    /** Asks every switch whether a port has changed, and goes on as a repair where one has. */
    LIGHT,
    /** Reads every node, port and table, trusting nothing. */
    HEAVY,
    /** A light sweep that routes the whole fabric afresh, instead of keeping the routes that still work. */
    REROUTE
}
