package dev.heddle.policy.cabling;

import com.google.common.base.Suppliers;
import dev.heddle.format.FormatException;
import dev.heddle.format.TopologyReader;
import dev.heddle.model.topology.Topology;
import dev.heddle.policy.audit.AuditEntry;
import dev.heddle.policy.audit.ChangeOptions;
import dev.heddle.util.change.PolicyReplica;
import dev.heddle.util.change.RefusedException;
import dev.heddle.util.change.RefusedException.Reason;
import dev.heddle.util.change.Resource;
import dev.heddle.util.change.Revisions;
import dev.heddle.util.change.StoreException;
import dev.heddle.util.change.Transaction;
import dev.heddle.util.text.Counted;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * The owner of one subnet's expected topology. Any thread may read it, and the replica runs one change at a time.
 * Changes fail as {@link PolicyReplica#change} says.
 */
public final class CablingPlan {
    private static final String SOURCE = "the expected topology";

    /** The plan at one moment. */
    public record Expected(Topology topology, String etag) {}

    /** @param text empty if there is no plan */
    private record Stored(String text, String etag, Supplier<Topology> topology) {
        static Stored of(String text, long revision) {
            return new Stored(
                    text,
                    Revisions.etag(revision),
                    Suppliers.memoize(() -> TopologyReader.parse(SOURCE, text).topology())::get);
        }

        Stored present() {
            if (text.isEmpty()) {
                throw new RefusedException(
                        Reason.NOT_FOUND, "there is no expected topology: upload one, or save the present one");
            }
            return this;
        }
    }

    private final CablingStore store;
    private final PolicyReplica replica;
    private volatile Stored stored = Stored.of("", 0);

    public CablingPlan(CablingStore store, PolicyReplica replica) {
        this.store = store;
        this.replica = replica;
        replica.follow(Resource.CABLING, (revision, whole) -> stored = Stored.of(store.load(), revision));
    }

    /** @throws RefusedException if there is none */
    public String text() {
        return known().text();
    }

    /** @throws RefusedException if there is none */
    public Expected expected() {
        Stored now = known();
        try {
            return new Expected(now.topology().get(), now.etag());
        } catch (FormatException e) {
            throw new StoreException("the stored copy is damaged, so upload it again: " + e.getMessage(), e);
        }
    }

    /** As last read, for those who must not wait for the database; empty if there is none, or it is damaged. */
    public Optional<Topology> lastRead() {
        Stored now = stored;
        try {
            return now.text().isEmpty()
                    ? Optional.empty()
                    : Optional.of(now.topology().get());
        } catch (FormatException e) {
            return Optional.empty();
        }
    }

    private Stored known() {
        replica.requireKnown(Resource.CABLING);
        return stored.present();
    }

    /** @throws FormatException if the text is no topology file */
    public Expected replace(String topologyFile, ChangeOptions options) {
        Topology topology = TopologyReader.parse(SOURCE, topologyFile).topology();
        return replica.change(Resource.CABLING, Transaction.Basis.EDIT, transaction -> {
            Stored next = new Stored(topologyFile, Revisions.etag(transaction.revision()), () -> topology);
            String what = (stored.text().isEmpty() ? "set to " : "replaced by ")
                    + Counted.of(topology.nodes().size(), "node") + " and "
                    + Counted.of(topology.links().size(), "link");
            save(transaction, next, what, options);
            return new Expected(topology, next.etag());
        });
    }

    public String delete(ChangeOptions options) {
        return replica.change(Resource.CABLING, Transaction.Basis.EDIT, transaction -> {
            String last = stored.present().text();
            save(transaction, Stored.of("", transaction.revision()), "deleted", options);
            return last;
        });
    }

    private void save(Transaction transaction, Stored next, String what, ChangeOptions options) {
        options.requireCurrent(stored::etag);
        if (!options.validateOnly()) {
            options.commit(
                    transaction, names -> AuditEntry.of("expected topology " + what), () -> store.save(next.text()));
            stored = next;
        }
    }
}
