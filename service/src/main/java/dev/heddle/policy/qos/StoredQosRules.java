package dev.heddle.policy.qos;

import dev.heddle.format.FormatException;
import dev.heddle.policy.audit.AuditEntry;
import dev.heddle.policy.audit.ChangeOptions;
import dev.heddle.util.change.DamagedRowException;
import dev.heddle.util.change.PolicyReplica;
import dev.heddle.util.change.Resource;
import dev.heddle.util.change.Revisions;
import dev.heddle.util.change.StoreException;
import dev.heddle.util.change.Transaction;
import dev.heddle.util.text.Counted;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;

/** The owner of one subnet's QoS policy. A change is stored before it takes effect, and readers never wait for it. */
public final class StoredQosRules {
    private static final String SOURCE = "the stored QoS policy";

    /**
     * The policy at one moment.
     *
     * @param text as {@link QosPolicyWriter} writes it
     */
    public record Version(QosRules rules, String text, String etag) {}

    private final QosRuleStore store;
    private final PolicyReplica replica;
    private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
    private volatile Version current = new Version(QosRules.NONE, "", Revisions.etag(0));

    /** @param lastSeen the text of the policy that holds until the store has been read */
    public StoredQosRules(QosRuleStore store, PolicyReplica replica, String lastSeen) {
        this.store = store;
        this.replica = replica;
        try {
            take(lastSeen, 0);
        } catch (DamagedRowException e) {
            // A damaged local copy says nothing, and the first reading of the database replaces it.
        }
        replica.follow(Resource.QOS, (revision, whole) -> take(store.load(), revision));
    }

    /** The listener runs after each change, and must not block. */
    public void onChange(Runnable listener) {
        listeners.add(listener);
    }

    /** As last read, for those who must not wait for the database. */
    public Version lastRead() {
        return current;
    }

    /** As {@link #lastRead}, but throws {@link StoreException} unless it is known to be current. */
    public Version known() {
        replica.requireKnown(Resource.QOS);
        return current;
    }

    /** Adds the policy in memory to a database that may have none. */
    public void storeIfAbsent() {
        if (!current.text().isEmpty()) {
            store.saveIfAbsent(current.text());
        }
    }

    /**
     * Fails as {@link PolicyReplica#change} says. Storing the policy that is there already changes nothing.
     *
     * @param rules {@link QosRules#NONE} to remove the policy
     */
    public Version replace(QosRules rules, ChangeOptions options) {
        String text = QosPolicyWriter.write(rules);
        return replica.change(Resource.QOS, Transaction.Basis.EDIT, transaction -> {
            Version before = current;
            options.requireCurrent(before::etag);
            if (text.equals(before.text())) {
                return before;
            }
            Version next = new Version(rules, text, Revisions.etag(transaction.revision()));
            if (!options.validateOnly()) {
                options.commit(transaction, names -> entry(before.rules(), rules), () -> store.save(text));
                publish(next);
            }
            return next;
        });
    }

    private static AuditEntry entry(QosRules before, QosRules after) {
        if (after.isEmpty()) {
            return AuditEntry.of("QoS policy cleared, which had " + summary(before));
        }
        return AuditEntry.of(
                "QoS policy set to " + summary(after) + (before.isEmpty() ? "" : ", from " + summary(before)));
    }

    private static String summary(QosRules rules) {
        return Counted.of(rules.allRules().size(), "rule") + " with SL "
                + rules.levelsInUse().stream()
                        .map(QosLevel::sl)
                        .distinct()
                        .sorted()
                        .map(String::valueOf)
                        .collect(Collectors.joining(", "));
    }

    private void take(String text, long revision) {
        try {
            QosRules rules = text.equals(current.text())
                    ? current.rules()
                    : QosPolicyFile.parse(SOURCE, text).rules();
            publish(new Version(rules, text, Revisions.etag(revision)));
        } catch (FormatException e) {
            throw new DamagedRowException("in table qos_policy: " + e.getMessage(), e);
        }
    }

    private void publish(Version next) {
        boolean changed = !next.text().equals(current.text());
        current = next;
        if (changed) {
            listeners.forEach(Runnable::run);
        }
    }
}
