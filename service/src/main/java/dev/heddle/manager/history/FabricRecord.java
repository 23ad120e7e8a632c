package dev.heddle.manager.history;

import dev.heddle.ib.Guid;
import dev.heddle.manager.history.CablingChange.Retraining;
import dev.heddle.manager.history.Episode.Kind;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.Port;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.Topology;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What is known of the fabric: the nodes that are there, those that are missing, and each link's record. Every update
 * compares states, so it does no harm to make one twice, or to learn late what another manager stored.
 */
final class FabricRecord {
    /** The rows that differ from the database. An empty record is one to delete. */
    record Unsaved(List<LinkHistory> links, List<SeenNode> nodes, List<Guid> forgotten) {}

    private final LinkRecords links = new LinkRecords();
    private final MissingNodes missing = new MissingNodes();
    private final DownPorts downPorts = new DownPorts();
    private final Set<Guid> unsavedNodes = ConcurrentHashMap.newKeySet();
    private final CountedLinks counted = new CountedLinks(links, unsavedNodes);
    private volatile Topology present = Topology.EMPTY;
    private volatile boolean current;
    private final Predicate<Link> slowedOnPurpose;

    FabricRecord(Predicate<Link> slowedOnPurpose) {
        this.slowedOnPurpose = slowedOnPurpose;
    }

    Topology present() {
        return present;
    }

    /** For reading only. */
    LinkRecords links() {
        return links;
    }

    /** For reading only. */
    MissingNodes missing() {
        return missing;
    }

    /** For reading only. */
    CountedLinks counted() {
        return counted;
    }

    /** For reading only. */
    DownPorts downPorts() {
        return downPorts;
    }

    /** By node or port GUID. A node that is found by a port that is down has that port. */
    Optional<Node> lastSeen(Guid guid) {
        Topology now = present;
        return now.node(guid)
                .or(() -> now.endPort(guid).map(EndPort::node))
                .or(() -> missing.find(guid))
                .or(() -> downPorts
                        .nodeOf(guid)
                        .flatMap(node -> now.node(node).or(() -> missing.find(node)))
                        .map(downPorts::addTo));
    }

    /** Takes the fabric as it is, and leaves the recording to another manager. */
    synchronized void pass(Topology now) {
        if (!present.equals(now)) {
            present.nodesUnlike(now).forEach(was -> now.node(was.guid()).ifPresent(is -> downPorts.follow(was, is)));
        }
        present = now;
        current = false;
    }

    /** Whether this manager has recorded all that has happened since it last looked, so that no other knows better. */
    boolean isCurrent() {
        return current;
    }

    synchronized void noteOutdated() {
        current = false;
    }

    /** @param interrupted the links that have been down since the last look, even if they are up again */
    synchronized CablingChange observe(Topology now, Set<Link> interrupted, Instant time) {
        Topology before = present;
        CablingChange change = CablingChange.none();
        for (Link link : new TreeSet<>(interrupted)) {
            if (before.has(link)) {
                noteDown(link, before.port(link.a()).orElseThrow(), time, change);
            }
        }
        // The first look finds everything new, which is no news.
        if (!before.nodes().isEmpty() && !before.equals(now)) {
            compare(before.nodesUnlike(now), now, time, change);
            now.nodesUnlike(before).forEach(node -> noteNew(node, before, change));
        }
        noteReturns(now, time, change);
        present = now;
        current = true;
        return change;
    }

    /** Records how these nodes, as they were, differ from the fabric. */
    private void compare(Collection<Node> older, Topology now, Instant time, CablingChange change) {
        for (Node was : older) {
            Optional<Node> is = now.node(was.guid());
            if (is.filter(node -> SeenNode.areAlike(was, node)).isPresent()) {
                continue;
            }
            unsavedNodes.add(was.guid());
            is.ifPresent(node -> downPorts.follow(was, node));
            if (is.isEmpty() && missing.get(was.guid()).isEmpty()) {
                missing.put(new SeenNode(was, time));
                change.gone().add(was);
            }
            for (Port port : was.ports()) {
                PortId end = new PortId(was.guid(), port.number());
                PortId peer = port.peer();
                if (peer != null && !peer.equals(now.peerOf(end))) {
                    noteDown(new Link(end, peer), port, time, change);
                } else if (peer != null && end.compareTo(peer) < 0) {
                    noteRate(new Link(end, peer), LinkMode.of(port), now, time, change);
                }
            }
        }
    }

    private void noteDown(Link link, Port end, Instant time, CablingChange change) {
        LinkHistory record = links.of(link);
        if (!record.isMissing()) {
            links.put(record.running(LinkMode.of(end)).noting(Kind.DOWN, time, 0, "the link is down"));
            change.down().add(link);
        }
        counted.put(link, ErrorCounts.UNKNOWN, time);
    }

    private void noteRate(Link link, LinkMode before, Topology topology, Instant time, CablingChange change) {
        LinkMode now = LinkMode.of(topology.port(link.a()).orElseThrow());
        if (now.gbps() == before.gbps()
                || (now.equals(links.of(link).rate())
                        && links.of(link).current(Kind.SLOW).isPresent())) {
            return;
        }
        LinkHistory record = links.of(link).running(before).running(now);
        LinkMode best = Objects.requireNonNull(record.best());
        boolean intended = slowedOnPurpose.test(link);
        links.put(
                now.gbps() < best.gbps() && !intended
                        ? record.noting(
                                Kind.SLOW,
                                time,
                                1 - now.gbps() / best.gbps(),
                                "runs at " + now + ", and ran at " + best)
                        : record.ending(Kind.SLOW, time));
        change.retrained().add(new Retraining(link, before, now, intended));
    }

    /** What was missing is left to {@link #noteReturns}. */
    private void noteNew(Node node, Topology before, CablingChange change) {
        Optional<Node> was = before.node(node.guid());
        if (was.isEmpty()) {
            unsavedNodes.add(node.guid());
            if (missing.get(node.guid()).isEmpty()) {
                change.appeared().add(node);
            }
        }
        node.links().stream()
                .filter(link -> link.a().node().equals(node.guid()))
                .filter(link -> !before.has(link) && !links.missing().contains(link))
                .distinct()
                .forEach(change.up()::add);
    }

    private void noteReturns(Topology now, Instant time, CablingChange change) {
        List<Node> returned = missing.all().stream()
                .flatMap(seen -> now.node(seen.node().guid()).stream())
                .sorted(Comparator.comparing(Node::guid))
                .toList();
        for (Node node : returned) {
            missing.get(node.guid()).ifPresent(seen -> downPorts.follow(seen.node(), node));
            missing.remove(node.guid());
            unsavedNodes.add(node.guid());
            change.appeared().add(node);
        }
        for (Link link :
                links.missing().stream().filter(link -> now.has(link)).sorted().toList()) {
            LinkHistory record = links.of(link).ending(Kind.DOWN, time);
            links.put(record);
            change.up().add(link);
            if (record.rate() != null) {
                noteRate(link, record.rate(), now, time, change);
            }
        }
    }

    /** Takes what the database holds of links and missing nodes, keeping what has happened since. */
    synchronized void load(List<LinkHistory> storedLinks, List<SeenNode> storedMissing) {
        links.replaceBy(storedLinks);
        Set<Guid> kept = new HashSet<>(unsavedNodes);
        for (SeenNode seen : storedMissing) {
            Guid guid = seen.node().guid();
            if (kept.add(guid) || missing.get(guid).isPresent()) {
                missing.put(downPorts.takeFrom(seen));
            }
        }
        missing.all().stream()
                .map(seen -> seen.node().guid())
                .filter(guid -> !kept.contains(guid))
                .forEach(missing::remove);
    }

    /** Records how the fabric differs from the nodes that the last manager saw. */
    synchronized CablingChange reconcile(List<SeenNode> lastSeen, Instant time) {
        List<Node> lastPresent =
                lastSeen.stream().map(downPorts::takeFrom).map(SeenNode::node).toList();
        counted.replaceBy(lastSeen);
        CablingChange change = CablingChange.none();
        compare(lastPresent, present, time, change);
        noteReturns(present, time, change);
        Set<Guid> stored = lastPresent.stream().map(Node::guid).collect(Collectors.toSet());
        present.nodes().stream()
                .map(Node::guid)
                .filter(guid -> !stored.contains(guid))
                .forEach(unsavedNodes::add);
        return change;
    }

    /**
     * Whether most links that were seen are gone and most that are there are new. A fabric that has grown, or of which
     * a fragment is left, shows only one of the two.
     */
    boolean isAnotherFabricThan(List<Node> lastPresent) {
        Topology now = present;
        List<Link> known = lastPresent.stream()
                .flatMap(node -> node.links().stream())
                .distinct()
                .toList();
        long still = known.stream().filter(link -> now.has(link)).count();
        long back = links.missing().stream().filter(link -> now.has(link)).count();
        return 2 * still < known.size() && 2 * (still + back) < now.links().size();
    }

    /** Returns whether an episode began. */
    synchronized boolean note(Link link, Kind kind, Instant time, double amount, String detail) {
        return links.note(link, kind, time, amount, detail);
    }

    /** Takes the counts in one step with the errors that they include. Returns whether an episode began. */
    synchronized boolean count(Link link, ErrorCounts counts, Instant time, double errors, String detail) {
        boolean began = errors > 0 && links.note(link, Kind.ERRORS, time, errors, detail);
        counted.put(link, links.missing().contains(link) ? ErrorCounts.UNKNOWN : counts, time);
        return began;
    }

    synchronized void update(Link link, UnaryOperator<LinkHistory> change) {
        links.put(change.apply(links.of(link)));
    }

    /** Forgets these nodes and the whole records of these links. One that is there again stays known. */
    synchronized void forget(Collection<Guid> nodes, Collection<Link> forgottenLinks) {
        nodes.forEach(missing::remove);
        nodes.forEach(downPorts::forget);
        unsavedNodes.addAll(nodes);
        forgottenLinks.stream()
                .flatMap(link -> Stream.of(link.a(), link.b()))
                .filter(downPorts::forget)
                .forEach(end -> unsavedNodes.add(end.node()));
        forgottenLinks.forEach(link -> links.put(LinkHistory.of(link)));
    }

    synchronized void age(Instant now) {
        links.age(now);
        forget(missing.excess(), List.of());
        downPorts.nodes().stream().filter(node -> lastSeen(node).isEmpty()).forEach(downPorts::forget);
    }

    boolean hasUnsaved() {
        return unsavedCount() > 0;
    }

    int unsavedCount() {
        return unsavedNodes.size() + links.unsaved().size();
    }

    /** For a database that has lost what it was given. */
    synchronized void markAllUnsaved() {
        links.all().forEach(record -> links.unsaved().add(record.link()));
        missing.all().forEach(seen -> unsavedNodes.add(seen.node().guid()));
        present.nodes().forEach(node -> unsavedNodes.add(node.guid()));
    }

    /** For a manager that leaves the recording to another. */
    synchronized void dropUnsaved() {
        links.dropUnsaved();
        unsavedNodes.clear();
    }

    /** Links come before nodes, so that after a crash in between the nodes show the same change again. */
    synchronized Unsaved takeUnsaved(int limit) {
        List<Link> someLinks = take(links.unsaved(), limit);
        List<SeenNode> nodes = new ArrayList<>();
        List<Guid> forgotten = new ArrayList<>();
        for (Guid guid : take(unsavedNodes, limit - someLinks.size())) {
            present.node(guid)
                    .map(node -> new SeenNode(node, null, counted.portsOf(node)))
                    .or(() -> missing.get(guid))
                    .map(seen -> new SeenNode(downPorts.addTo(seen.node()), seen.missingSince(), seen.countedPorts()))
                    .ifPresentOrElse(nodes::add, () -> forgotten.add(guid));
        }
        return new Unsaved(someLinks.stream().map(links::of).toList(), nodes, forgotten);
    }

    synchronized void markUnsaved(Link link) {
        links.unsaved().add(link);
    }

    synchronized void markUnsaved(Unsaved rows) {
        rows.links().forEach(record -> links.unsaved().add(record.link()));
        rows.nodes().forEach(seen -> unsavedNodes.add(seen.node().guid()));
        unsavedNodes.addAll(rows.forgotten());
    }

    private static <T> List<T> take(Set<T> from, int limit) {
        List<T> taken = from.stream().limit(limit).toList();
        taken.forEach(from::remove);
        return taken;
    }
}
