package dev.heddle.sim;

import dev.heddle.model.topology.PortId;

/** Something that a client asked for and that real hardware or the kernel would not do. */
public record SimRefusal(Kind kind, PortId where, String reason) {
    /** The families of mistake. */
    public enum Kind {
        /** The kernel failed the send or the opening of issm. */
        KERNEL,
        /** A directed route that no fabric could follow. */
        DIRECTED_ROUTE,
        /** A version, method or attribute that the agent does not have. */
        UNSUPPORTED,
        /** A Set of a vendor's attribute, whose effect on hardware is not published. */
        VENDOR_SET,
        /** A modifier or field that is out of range. */
        INVALID_VALUE,
        /** A change of state that the port cannot make now. A Set that is repeated after a lost reply causes one. */
        PORT_STATE,
        /** Accepted, but without effect or with harm. */
        ILL_ADVISED,
        M_KEY,
        P_KEY,
        /** More SMPs at one node than it can hold. */
        SMP_OVERFLOW,
        /** A TrapRepress that matches no trap. */
        REPRESS,
        /** A response that its requester would discard or misread. */
        BAD_RESPONSE
    }

    @Override
    public String toString() {
        return kind + " at " + where + ": " + reason;
    }
}
