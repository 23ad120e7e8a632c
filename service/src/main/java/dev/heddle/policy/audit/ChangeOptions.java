package dev.heddle.policy.audit;

import dev.heddle.util.change.RefusedException;
import dev.heddle.util.change.Transaction;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * How a change is to be made.
 *
 * @param validateOnly answer as if it had been made, and change nothing
 * @param etag the state that the caller has seen, or empty to change any state
 */
public record ChangeOptions(boolean validateOnly, String etag, Auditor auditor) {
    public static final ChangeOptions APPLY = new ChangeOptions(false, "");
    public static final ChangeOptions VALIDATE = new ChangeOptions(true, "");

    /** For a change that nobody asked for through the API, and that leaves no audit entry. */
    public ChangeOptions(boolean validateOnly, String etag) {
        this(validateOnly, etag, (transaction, entry, writes) -> transaction.commit(writes));
    }

    public void requireCurrent(Supplier<String> currentEtag) {
        if (!etag.isEmpty() && !etag.equals(currentEtag.get())) {
            throw new RefusedException(
                    RefusedException.Reason.STALE, "the etag is out of date: read the resource again");
        }
    }

    /** The same, for a caller that knows more about the change than the owner who describes it. */
    public ChangeOptions rewording(BiFunction<AuditNames, AuditEntry, AuditEntry> reword) {
        return new ChangeOptions(
                validateOnly,
                etag,
                (transaction, entry, writes) ->
                        auditor.commit(transaction, names -> reword.apply(names, entry.apply(names)), writes));
    }

    /** As {@link Transaction#commit}, with the change's audit entry among the writes. */
    public void commit(Transaction transaction, Function<AuditNames, AuditEntry> entry, Runnable writes) {
        auditor.commit(transaction, entry, writes);
    }

    /** A transaction whose commit has this entry among its writes, whichever owner makes it. */
    public Transaction auditing(Transaction transaction, AuditEntry entry) {
        return new Transaction() {
            @Override
            public long revision() {
                return transaction.revision();
            }

            @Override
            public boolean isBlind() {
                return transaction.isBlind();
            }

            @Override
            public void commit(Runnable writes) {
                auditor.commit(transaction, names -> entry, writes);
            }

            @Override
            public void afterChange(Runnable action) {
                transaction.afterChange(action);
            }
        };
    }
}
