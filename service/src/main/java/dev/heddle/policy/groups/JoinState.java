package dev.heddle.policy.groups;

import dev.heddle.util.change.RefusedException;

/** The ways in which a port belongs to a group: any of four flags. */
public record JoinState(int bits) {
    public static final JoinState NONE = new JoinState(0);
    public static final JoinState FULL = new JoinState(1);
    public static final JoinState NON_MEMBER = new JoinState(2);
    public static final JoinState SEND_ONLY_NON_MEMBER = new JoinState(4);
    public static final JoinState SEND_ONLY_FULL = new JoinState(8);

    public JoinState {
        if (bits < 0 || bits > 0xF) {
            throw new IllegalArgumentException(bits + " is not a join state: it has four bits");
        }
    }

    public boolean isNone() {
        return bits == 0;
    }

    /** Only the two kinds of full member create a group and keep it in being. */
    public boolean sustainsGroup() {
        return overlaps(FULL) || overlaps(SEND_ONLY_FULL);
    }

    /** @throws RefusedException unless a member of this kind may create a group */
    public void requireCreator() {
        if (!sustainsGroup()) {
            throw new RefusedException(
                    RefusedException.Reason.INVALID, "the group does not exist, and only a full member creates one");
        }
    }

    void requireAny() {
        if (isNone()) {
            throw new RefusedException(RefusedException.Reason.INVALID, "the join state is empty");
        }
    }

    public boolean receives() {
        return overlaps(FULL) || overlaps(NON_MEMBER);
    }

    public boolean overlaps(JoinState other) {
        return (bits & other.bits) != 0;
    }

    public JoinState plus(JoinState other) {
        return new JoinState(bits | other.bits);
    }

    public JoinState minus(JoinState other) {
        return new JoinState(bits & ~other.bits);
    }
}
