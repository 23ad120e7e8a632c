package dev.heddle.sim;

/** Something that an {@link Audit} found wrong with the simulated hardware. */
public record Defect(Kind kind, String witness) {
    /** What can be wrong. */
    public enum Kind {
        NOT_ACTIVE,
        /** An end port with no LID, with another port's LID, or with no manager's LID. */
        BAD_ADDRESS,
        DEAD_END,
        LOOP,
        /** A member gets a multicast packet more than once. */
        DUPLICATE,
        /** A member does not get a multicast packet. */
        MISSED,
        /** A port outside the group gets a multicast packet, or an MFT entry names a port to no purpose. */
        STRAY,
        CREDIT_CYCLE
    }

    @Override
    public String toString() {
        return kind + ": " + witness;
    }
}
