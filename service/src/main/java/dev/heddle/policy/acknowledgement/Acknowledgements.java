package dev.heddle.policy.acknowledgement;

import static dev.heddle.util.change.RefusedException.Reason.ALREADY_EXISTS;
import static dev.heddle.util.change.RefusedException.Reason.EXHAUSTED;
import static dev.heddle.util.change.RefusedException.Reason.NOT_FOUND;

import dev.heddle.ib.Guid;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.PortId;
import dev.heddle.policy.audit.ChangeOptions;
import dev.heddle.util.change.PolicyReplica;
import dev.heddle.util.change.RefusedException;
import dev.heddle.util.change.Resource;
import dev.heddle.util.change.StoreException;
import dev.heddle.util.change.Transaction;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * One subnet's acknowledgements. A change is stored before it takes effect, and readers never wait for it. One that has
 * run out is passed over at once, and leaves the store with the next that is made.
 */
public final class Acknowledgements {
    /** The nodes and ends of links that all of them may name together. */
    public static final int MAX_PLACES = 50_000;

    private record Index(List<Acknowledgement> byId, Map<PortId, Acknowledgement> byPlace) {
        static Index of(List<Acknowledgement> all) {
            Map<PortId, Acknowledgement> byPlace = new HashMap<>();
            all.forEach(one -> one.places().forEach(place -> byPlace.put(place, one)));
            return new Index(
                    all.stream()
                            .sorted(Comparator.comparing(Acknowledgement::id))
                            .toList(),
                    byPlace);
        }
    }

    private final AcknowledgementStore store;
    private final PolicyReplica replica;
    private final InstantSource clock;
    private volatile Index index = Index.of(List.of());

    public Acknowledgements(AcknowledgementStore store, PolicyReplica replica, InstantSource clock) {
        this.store = store;
        this.replica = replica;
        this.clock = clock;
        replica.follow(Resource.ACKNOWLEDGEMENTS, (revision, whole) -> index = Index.of(store.load()));
    }

    /** Those in force, by id, as last read. */
    public List<Acknowledgement> all() {
        Instant now = clock.instant();
        return index.byId().stream().filter(one -> one.holdsAt(now)).toList();
    }

    /** As {@link #all}, but throws {@link StoreException} unless they are known to be current. */
    public List<Acknowledgement> known() {
        replica.requireKnown(Resource.ACKNOWLEDGEMENTS);
        return all();
    }

    /** Whether the link itself, or the node at either end, is acknowledged. */
    public boolean covers(Link link) {
        return covering(link).isPresent();
    }

    /** Whether this switch or adapter is acknowledged, by its node GUID. */
    public boolean covers(Guid node) {
        return covering(node).isPresent();
    }

    public Optional<Acknowledgement> covering(Link link) {
        return at(link.a())
                .or(() -> at(link.b()))
                .or(() -> covering(link.a().node()))
                .or(() -> covering(link.b().node()));
    }

    public Optional<Acknowledgement> covering(Guid node) {
        return at(new PortId(node, 0));
    }

    /** The one in force that names this very place. */
    public Optional<Acknowledgement> at(PortId place) {
        return Optional.ofNullable(index.byPlace().get(place)).filter(one -> one.holdsAt(clock.instant()));
    }

    /** @throws RefusedException if one of its places is acknowledged already */
    public Acknowledgement add(Acknowledgement wanted, ChangeOptions options) {
        return replica.change(Resource.ACKNOWLEDGEMENTS, Transaction.Basis.EDIT, transaction -> {
            Acknowledgement added = wanted.withRevision(transaction.revision());
            List<Acknowledgement> next = new ArrayList<>(all());
            refuseClash(added, next);
            next.add(added);
            if (!options.validateOnly()) {
                List<Acknowledgement> ended = new ArrayList<>(index.byId());
                ended.removeAll(new HashSet<>(next));
                options.commit(transaction, names -> added.entry("acknowledged"), () -> {
                    ended.forEach(one -> store.delete(one.id()));
                    store.save(added);
                });
                index = Index.of(next);
            }
            return added;
        });
    }

    public Acknowledgement remove(PortId place, ChangeOptions options) {
        return replica.change(Resource.ACKNOWLEDGEMENTS, Transaction.Basis.EDIT, transaction -> {
            Acknowledgement removed =
                    at(place).orElseThrow(() -> new RefusedException(NOT_FOUND, place + " is not acknowledged"));
            options.requireCurrent(removed::etag);
            if (!options.validateOnly()) {
                options.commit(
                        transaction,
                        names -> removed.entry("withdrew the acknowledgement of"),
                        () -> store.delete(removed.id()));
                index = Index.of(index.byId().stream()
                        .filter(one -> !one.equals(removed))
                        .toList());
            }
            return removed;
        });
    }

    private static void refuseClash(Acknowledgement added, List<Acknowledgement> inForce) {
        Set<PortId> wanted = Set.copyOf(added.places());
        int places = wanted.size();
        for (Acknowledgement other : inForce) {
            if (other.places().stream().anyMatch(wanted::contains)) {
                throw new RefusedException(
                        ALREADY_EXISTS,
                        other.describe() + " is already acknowledged until " + other.expireTime()
                                + "; delete that acknowledgement first");
            }
            places += other.places().size();
        }
        if (places > MAX_PLACES) {
            throw new RefusedException(
                    EXHAUSTED, "a subnet's acknowledgements name at most " + MAX_PLACES + " nodes and ends of links");
        }
    }
}
