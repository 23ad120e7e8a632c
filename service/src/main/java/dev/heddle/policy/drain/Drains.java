package dev.heddle.policy.drain;

import static dev.heddle.util.change.RefusedException.Reason.ALREADY_EXISTS;
import static dev.heddle.util.change.RefusedException.Reason.EXHAUSTED;
import static dev.heddle.util.change.RefusedException.Reason.NOT_ALLOWED;
import static dev.heddle.util.change.RefusedException.Reason.NOT_FOUND;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.heddle.analysis.Isolation;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.Topology;
import dev.heddle.policy.audit.ChangeOptions;
import dev.heddle.util.change.PolicyReplica;
import dev.heddle.util.change.RefusedException;
import dev.heddle.util.change.Resource;
import dev.heddle.util.change.StoreException;
import dev.heddle.util.change.Transaction;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/** One subnet's drains. A change is stored before it takes effect, and readers never wait for it. */
public final class Drains {
    public static final int MAX = 10_000;

    private static final int HOSTS_NAMED = 5;

    private final DrainStore store;
    private final PolicyReplica replica;
    private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
    private volatile List<Drain> drains;

    /** @param lastSeen the drains that hold until the store has been read */
    public Drains(DrainStore store, PolicyReplica replica, List<Drain> lastSeen) {
        this.store = store;
        this.replica = replica;
        drains = lastSeen;
        replica.follow(Resource.DRAINS, (revision, whole) -> publish(store.load()));
    }

    /** The listener runs after each change, and must not block. */
    public void onChange(Runnable listener) {
        listeners.add(listener);
    }

    /** By place, as last read. */
    public List<Drain> all() {
        return drains;
    }

    /** As {@link #all}, but throws {@link StoreException} unless they are known to be current. */
    public List<Drain> known() {
        replica.requireKnown(Resource.DRAINS);
        return drains;
    }

    /** Adds the drains in memory to a database that may lack them. */
    public void storeAll() {
        drains.forEach(store::save);
    }

    /** The links that routing must not use in this fabric. They may include the links of hosts. */
    public Set<Link> avoidedLinks(Topology topology) {
        return Detour.avoidedLinks(topology, drains);
    }

    /** The links that a drain is about, avoided or not. */
    public static List<Link> linksOf(Drain drain, Topology topology) {
        return Detour.covered(drain, topology);
    }

    /** The oldest drain of a link, or of the switch at either end. */
    public Optional<Drain> covering(Link link) {
        return drains.stream()
                .filter(drain -> drain.isSwitch()
                        ? drain.place().node().equals(link.a().node())
                                || drain.place().node().equals(link.b().node())
                        : drain.place().equals(link.a()) || drain.place().equals(link.b()))
                .min(Comparator.comparing(Drain::createTime));
    }

    /** The drain at this place, or at the other end of its cable. */
    public Optional<Drain> find(PortId place, Topology topology) {
        List<Drain> present = drains;
        return Stream.concat(Stream.of(place), Stream.ofNullable(topology.peerOf(place)))
                .flatMap(end -> present.stream().filter(drain -> drain.place().equals(end)))
                .findFirst();
    }

    /**
     * @param manager the end port of this manager
     * @throws RefusedException if it would cut off the manager, or a host without being forced
     */
    public Effect add(Drain wanted, Topology topology, PortId manager, ChangeOptions options) {
        return replica.change(Resource.DRAINS, Transaction.Basis.EDIT, transaction -> {
            Drain drain = wanted.withRevision(transaction.revision());
            if (find(drain.place(), topology).isPresent()) {
                throw new RefusedException(ALREADY_EXISTS, drain.place() + " is already drained");
            }
            if (drains.size() >= MAX) {
                throw new RefusedException(EXHAUSTED, "a subnet has at most " + MAX + " drains");
            }
            if (!drain.isSwitch() && topology.peerOf(drain.place()) == null) {
                throw new RefusedException(NOT_FOUND, drain.place() + " has no link");
            }
            Isolation lost = isolationBy(drain, topology, manager);
            refuseHarm(drain, lost);
            List<Drain> next = with(drain);
            if (!options.validateOnly()) {
                options.commit(
                        transaction,
                        names -> drain.entry(drain.forced() ? "drained by force" : "drained", names),
                        () -> store.save(drain));
                publish(next);
            }
            return new Effect(drain, lost, Detour.avoidedLinks(topology, next));
        });
    }

    /** @param avoidedLinks by all drains together */
    public record Effect(Drain drain, Isolation cutOff, Set<Link> avoidedLinks) {}

    public Drain remove(PortId place, Topology topology, ChangeOptions options) {
        return replica.change(Resource.DRAINS, Transaction.Basis.EDIT, transaction -> {
            Drain drain =
                    find(place, topology).orElseThrow(() -> new RefusedException(NOT_FOUND, place + " is not drained"));
            options.requireCurrent(drain::etag);
            if (!options.validateOnly()) {
                options.commit(
                        transaction,
                        names -> drain.entry("ended the drain of", names),
                        () -> store.delete(drain.place()));
                publish(drains.stream().filter(other -> !other.equals(drain)).toList());
            }
            return drain;
        });
    }

    /** Drained things are about to be switched off, so none of them counts as a way, even if routing still keeps it. */
    private Isolation isolationBy(Drain drain, Topology topology, PortId manager) {
        Topology before = topology.without(linksOf(drains, topology), Set.of());
        Topology after = topology.without(linksOf(with(drain), topology), Set.of());
        // Earlier drains may have come to surround the manager, through failures since.
        boolean managerIsClear = !Isolation.of(topology, before, manager).manager();
        return Isolation.of(managerIsClear ? before : topology, after, manager);
    }

    private static Set<Link> linksOf(List<Drain> drains, Topology topology) {
        return drains.stream()
                .flatMap(drain -> linksOf(drain, topology).stream())
                .collect(toSet());
    }

    private static void refuseHarm(Drain drain, Isolation lost) {
        if (lost.manager()) {
            throw new RefusedException(NOT_ALLOWED, "it would cut the manager off from the fabric");
        }
        if (!drain.forced() && !lost.hosts().isEmpty()) {
            String names = lost.hosts().stream()
                    .limit(HOSTS_NAMED)
                    .map(host -> host.node().description())
                    .collect(joining(", ", "", lost.hosts().size() > HOSTS_NAMED ? ", ..." : ""));
            throw new RefusedException(
                    NOT_ALLOWED,
                    "it would cut off " + lost.hosts().size() + " of the hosts' ports (" + names
                            + "); set force to drain all the same");
        }
    }

    private List<Drain> with(Drain drain) {
        List<Drain> next = new ArrayList<>(drains);
        next.add(drain);
        return next;
    }

    private void publish(List<Drain> next) {
        List<Drain> sorted =
                next.stream().sorted(Comparator.comparing(Drain::place)).toList();
        if (!sorted.equals(drains)) {
            drains = sorted;
            listeners.forEach(Runnable::run);
        }
    }
}
