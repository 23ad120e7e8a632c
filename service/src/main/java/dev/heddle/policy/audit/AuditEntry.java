package dev.heddle.policy.audit;

/** What a change did, from what to what, in words that name hosts as people do. */
public record AuditEntry(String message, Subject subject) {
    public static AuditEntry of(String message) {
        return new AuditEntry(message, Subject.NONE);
    }
}
