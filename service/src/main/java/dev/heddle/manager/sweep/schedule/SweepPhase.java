package dev.heddle.manager.sweep.schedule;

/** The parts of a sweep, in order. A sweep leaves out those that it does not need. */
public enum SweepPhase {
    DISCOVER,
    ELECT,
    READ_TABLES,
    PLAN,
    VERIFY,
    CONFIGURE_PORTS,
    WRITE_TABLES,
    ACTIVATE
}
