package dev.heddle.analysis;

/** What becomes of a packet. */
public enum Disposition {
    DELIVERED,
    /** The source or the destination is not a port with a LID. */
    NO_LID,
    /** A switch has no entry for the destination. */
    NO_ENTRY,
    /** The packet is sent to a port without a cable. */
    NO_CABLE,
    /** The packet reaches an end port that is not its destination. */
    WRONG_PORT,
    /** The packet comes back to a switch that it has passed. */
    LOOP
}
