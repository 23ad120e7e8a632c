package dev.heddle.manager.event;

/** The kinds of event, each with its severity. */
public enum EventType {
    MANAGER_STATE_CHANGED(Severity.INFO),
    FOREIGN_MANAGER(Severity.WARNING),
    /** A manager runs on a port that may not be master. */
    UNLISTED_MANAGER(Severity.WARNING),
    /** No port holds an old M_Key any more. */
    M_KEYS_CHANGED(Severity.INFO),
    M_KEYS_EXPORTED(Severity.WARNING),
    SWEEP_STARTED(Severity.DEBUG),
    SWEEP_FINISHED(Severity.DEBUG),
    SWEEP_FAILED(Severity.ERROR),
    SUBNET_UP(Severity.INFO),
    /** A new master serves a running fabric whose tables it has yet to read. {@link #SUBNET_UP} follows. */
    TABLES_UNCONFIRMED(Severity.INFO),
    NODE_ADDED(Severity.INFO),
    NODE_REMOVED(Severity.WARNING),
    LINK_UP(Severity.INFO),
    LINK_DOWN(Severity.WARNING),
    LINK_RATE_CHANGED(Severity.WARNING),
    /** A link has begun to count errors, after ten minutes or more without. */
    LINK_ERRORS(Severity.WARNING),
    LINK_HELD(Severity.WARNING),
    /** A link that counts too many errors stays in use. */
    LINK_HOLD_REFUSED(Severity.WARNING),
    LINK_RELEASED(Severity.INFO),
    FABRIC_PROBLEM(Severity.WARNING),
    TRAP(Severity.WARNING),
    PORT_BABBLING(Severity.WARNING),
    /** By the policy for babbling ports. */
    PORT_DISABLED(Severity.ERROR),
    ROUTING_CHANGED(Severity.INFO),
    REROUTE_ADVISED(Severity.INFO),
    ROUTING_REFUSED(Severity.WARNING),
    /** A list in the settings names what is not in the fabric, or has no effect. */
    ROUTING_WARNING(Severity.WARNING),
    ROUTING_UNSOUND(Severity.ERROR),
    /** Only paths from or to the switches themselves are at fault, as OpenSM leaves them on a healthy tree. */
    SWITCH_ROUTES_UNSOUND(Severity.INFO),
    SETTINGS_KEPT(Severity.WARNING),
    JOIN_REFUSED(Severity.WARNING),
    /** The SA did not grant an alias GUID, or a port's table did not take it. */
    ALIAS_REFUSED(Severity.WARNING),
    /** A port asked for more groups, services or subscriptions than one may hold. */
    PORT_LIMIT_REACHED(Severity.WARNING),
    JOB_EXPIRED(Severity.INFO),
    STORE_FAILED(Severity.ERROR),
    POLICY_IN_DOUBT(Severity.ERROR),
    STORE_RECOVERED(Severity.INFO),
    RELOAD_FAILED(Severity.ERROR),
    RESTART_NEEDED(Severity.WARNING),
    /** Somebody changed something through the API. */
    CHANGE(Severity.INFO);

    /** Events above DEBUG are also logged. */
    public enum Severity {
        DEBUG,
        INFO,
        WARNING,
        ERROR
    }

    private final Severity severity;

    EventType(Severity severity) {
        this.severity = severity;
    }

    public Severity severity() {
        return severity;
    }
}
