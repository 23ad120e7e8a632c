package dev.heddle.plan.keys;

import com.google.common.collect.Comparators;

/**
 * Whether a member is in effect.
 *
 * @param state the worst among its ports
 * @param ports the ports in the fabric whose place this member decides
 * @param applied those of them that have acknowledged the key
 * @param unenforced those of them whose switch port does not check packets both ways: it cannot, or has too few slots
 */
public record MemberStatus(State state, int ports, int applied, int unenforced) {
    static final MemberStatus ABSENT = new MemberStatus(State.ABSENT, 0, 0, 0);

    /** From best to worst. */
    public enum State {
        APPLIED,
        /** No port in the fabric answers to it. */
        ABSENT,
        /** The port has not acknowledged its table yet. */
        PENDING,
        /** The port has the key, but another partition's is at index 0. */
        INDEX0_TAKEN,
        /** Another manager's choice stands until the operator imports or confirms. */
        KEPT,
        TABLE_FULL
    }

    MemberStatus plus(MemberStatus other) {
        return new MemberStatus(
                Comparators.max(state, other.state),
                ports + other.ports,
                applied + other.applied,
                unenforced + other.unenforced);
    }
}
