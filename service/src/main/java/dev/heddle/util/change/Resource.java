package dev.heddle.util.change;

/** The parts of a subnet's stored state, in the order in which they are read. Their names are stored. */
public enum Resource {
    /** What one master leaves to the next: LIDs, notes on routes, and what is kept of another manager. */
    TAKEOVER("settings of the last master"),

    /** Before the partitions, whose groups would take the stored groups' MLIDs. */
    GROUPS("multicast groups"),
    PARTITIONS("partitions"),
    DRAINS("drains"),
    QOS("QoS rules"),
    ACKNOWLEDGEMENTS("acknowledgements"),
    SERVICES("services"),
    CABLING("expected cables"),
    JOBS("jobs");

    private final String plural;

    Resource(String plural) {
        this.plural = plural;
    }

    public String plural() {
        return plural;
    }
}
