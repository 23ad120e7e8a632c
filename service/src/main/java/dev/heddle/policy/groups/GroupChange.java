package dev.heddle.policy.groups;

/** One change of a group. {@code group} is how it ended up, or what it last was. */
public record GroupChange(Kind kind, Group group) {
    /** What happened to the group. */
    public enum Kind {
        CREATED,
        UPDATED,
        DELETED
    }
}
