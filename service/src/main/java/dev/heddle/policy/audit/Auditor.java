package dev.heddle.policy.audit;

import dev.heddle.util.change.Transaction;
import java.util.function.Function;

/** Commits one caller's changes, each together with its audit entry. */
@FunctionalInterface
public interface Auditor {
    void commit(Transaction transaction, Function<AuditNames, AuditEntry> entry, Runnable writes);
}
