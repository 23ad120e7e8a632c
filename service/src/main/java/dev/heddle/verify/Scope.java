package dev.heddle.verify;

/** The end ports whose unicast traffic a verdict covers. */
public enum Scope {
    /** Adapters, routers and the switches themselves. */
    ALL_PORTS,
    /** Adapters and routers alone, which is all that some managers route soundly. */
    ADAPTERS
}
