package dev.heddle.manager.diagnosis;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Sets;
import dev.heddle.ib.Guid;
import dev.heddle.manager.diagnosis.Fault.Handling;
import dev.heddle.manager.diagnosis.Fault.Kind;
import dev.heddle.manager.history.Episode;
import dev.heddle.manager.history.Missing;
import dev.heddle.manager.history.Missing.MissingNode;
import dev.heddle.model.topology.DisjointSets;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.Topology;
import dev.heddle.util.text.Counted;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The switches and hosts that are or were away, each as one fault in place of one for each of its links. */
final class Outages {
    /** Nodes that go within this time of each other are taken to have gone for one cause. */
    private static final Duration TOGETHER = Duration.ofMinutes(1);

    private final Evidence evidence;
    private final Question question;
    private final Topology whole;
    private final ListMultimap<Link, Episode> downs = ArrayListMultimap.create();
    private final ListMultimap<Guid, Link> missingLinks = ArrayListMultimap.create();
    private final Set<Episode> explained = Sets.newIdentityHashSet();
    private final List<Fault> faults = new ArrayList<>();

    Outages(Evidence evidence, Question question) {
        this.evidence = evidence;
        this.question = question;
        this.whole = evidence.whole();
        evidence.records()
                .forEach((link, record) -> record.episodes().stream()
                        .filter(episode -> episode.kind() == Episode.Kind.DOWN && question.overlaps(episode))
                        .filter(episode -> !LinkFaults.isRetraining(episode, record.episodes()))
                        .forEach(episode -> downs.put(link, episode)));
        for (Missing.MissingLink missing : evidence.missing().links()) {
            ends(missing.link()).forEach(node -> missingLinks.put(node, missing.link()));
            if (!missing.alone() || missing.state() == Missing.State.REPLACED) {
                lasting(missing.link()).forEach(explained::add);
            }
        }
        findMissing();
        findReturned();
    }

    List<Fault> faults() {
        return faults;
    }

    /** Whether a link was down only because its switch or host was away, or because its cable was moved. */
    boolean explains(Episode down) {
        return explained.contains(down);
    }

    static boolean areTogether(Instant one, Instant other) {
        return Duration.between(one, other).abs().compareTo(TOGETHER) <= 0;
    }

    private void findMissing() {
        Map<Boolean, List<MissingNode>> byType = evidence.missing().nodes().stream()
                .filter(gone -> gone.state() != Missing.State.REPLACED && question.overlaps(gone.since(), null))
                .collect(Collectors.partitioningBy(gone -> gone.node().isSwitch()));
        List<MissingNode> switches = byType.getOrDefault(true, List.of());
        Map<Guid, Integer> places = new HashMap<>();
        switches.forEach(gone -> places.put(gone.node().guid(), places.size()));
        DisjointSets components = new DisjointSets(switches.size());
        for (int sw = 0; sw < switches.size(); sw++) {
            for (int other : wentWith(switches.get(sw), switches, places)) {
                if (switches.get(other).state() == switches.get(sw).state()) {
                    components.join(sw, other);
                }
            }
        }
        Map<Integer, List<MissingNode>> byComponent = new TreeMap<>();
        for (int sw = 0; sw < switches.size(); sw++) {
            byComponent
                    .computeIfAbsent(components.root(sw), root -> new ArrayList<>())
                    .add(switches.get(sw));
        }
        Map<String, List<MissingNode>> byHost = new TreeMap<>();
        for (MissingNode adapter : byType.getOrDefault(false, List.of())) {
            List<Integer> behind = wentWith(adapter, switches, places);
            (behind.isEmpty()
                            ? byHost.computeIfAbsent(Wording.hostKey(adapter.node()), host -> new ArrayList<>())
                            : byComponent.computeIfAbsent(components.root(behind.get(0)), root -> new ArrayList<>()))
                    .add(adapter);
        }
        Stream.concat(byComponent.values().stream(), byHost.values().stream()).forEach(this::addMissing);
    }

    /** The places of the missing switches that were next to a node and went when it did. */
    private List<Integer> wentWith(MissingNode gone, List<MissingNode> switches, Map<Guid, Integer> places) {
        return missingLinks.get(gone.node().guid()).stream()
                .flatMap(Outages::ends)
                .flatMap(node -> Stream.ofNullable(places.get(node)))
                .filter(sw -> areTogether(gone.since(), switches.get(sw).since()))
                .toList();
    }

    private void addMissing(List<MissingNode> gone) {
        List<Node> nodes = gone.stream().map(MissingNode::node).toList();
        List<Link> links = nodes.stream()
                .flatMap(node -> missingLinks.get(node.guid()).stream())
                .distinct()
                .sorted()
                .toList();
        Instant since = Collections.min(gone.stream().map(MissingNode::since).toList());
        List<Episode> episodes = links.stream().flatMap(this::lasting).toList();
        add(nodes, links, episodes, since, null, 1, gone.get(0).state() == Missing.State.DRAINED);
    }

    /** The history keeps no node that has come back, but all its links were down at once. */
    private void findReturned() {
        Set<Guid> touched = downs.entries().stream()
                .filter(down -> down.getValue().over())
                .flatMap(down -> ends(down.getKey()))
                .collect(Collectors.toCollection(TreeSet::new));
        List<Node> nodes =
                touched.stream().flatMap(guid -> whole.node(guid).stream()).toList();
        for (Node sw : nodes.stream().filter(Node::isSwitch).toList()) {
            List<Link> cables = cablesOf(List.of(sw));
            List<Link> trunks = cables.stream().filter(whole::joinsSwitches).toList();
            addReturned(
                    List.of(sw),
                    cables,
                    episode -> true,
                    down -> down.size() > 1 && 2 * down.size() >= cables.size() && down.containsAll(trunks));
        }
        Set<String> hosts =
                nodes.stream().filter(Node::isHost).map(Wording::hostKey).collect(Collectors.toSet());
        (hosts.isEmpty() ? Stream.<Node>empty() : whole.nodes().stream())
                .filter(node -> node.isHost() && hosts.contains(Wording.hostKey(node)))
                .collect(groupingBy(Wording::hostKey, TreeMap::new, toList()))
                .forEach((host, adapters) -> {
                    List<Link> cables = cablesOf(adapters);
                    // With one link, a host that restarts again and again cannot be told from a bad cable.
                    if (cables.size() != 1 || downs.get(cables.get(0)).size() < LinkFaults.FLAPS) {
                        addReturned(adapters, cables, down -> !explains(down), down -> down.size() == cables.size());
                    }
                });
    }

    private void addReturned(
            List<Node> nodes, List<Link> cables, Predicate<Episode> counts, Predicate<Set<Link>> isOutage) {
        TreeMap<Instant, Instant> outages = new TreeMap<>();
        List<Episode> episodes = new ArrayList<>();
        for (Instant time : cables.stream()
                .flatMap(link -> downs.get(link).stream())
                .map(Episode::start)
                .collect(Collectors.toCollection(TreeSet::new))) {
            Map<Link, Episode> down = new HashMap<>();
            cables.forEach(link -> downs.get(link).stream()
                    .filter(episode ->
                            counts.test(episode) && !episode.start().isAfter(time) && episode.lastedUntil(time))
                    .forEach(episode -> down.put(link, episode)));
            List<Episode> ended = down.values().stream().filter(Episode::over).toList();
            if (!ended.isEmpty() && isOutage.test(down.keySet())) {
                Instant end = Collections.min(ended.stream().map(Episode::last).toList());
                if (!outages.containsValue(end)) {
                    outages.put(time, end);
                }
                episodes.addAll(ended);
            }
        }
        if (!outages.isEmpty()) {
            explained.addAll(episodes);
            List<Node> behind = nodes.get(0).isSwitch()
                    ? cables.stream()
                            .flatMap(Outages::ends)
                            .flatMap(end -> whole.node(end).stream())
                            .filter(Node::isHost)
                            .toList()
                    : List.of();
            List<Node> all = Stream.concat(nodes.stream(), behind.stream()).toList();
            boolean drained = cables.stream().allMatch(evidence::isDrained);
            add(all, cables, episodes, outages.firstKey(), outages.lastEntry().getValue(), outages.size(), drained);
        }
    }

    /** @param nodes the switches first */
    private void add(
            List<Node> nodes,
            List<Link> links,
            List<Episode> episodes,
            Instant start,
            @Nullable Instant end,
            int times,
            boolean drained) {
        List<Node> switches = nodes.stream().filter(Node::isSwitch).toList();
        List<Node> adapters = nodes.stream().filter(Node::isHost).toList();
        String lost = end == null
                ? "not in the fabric"
                : times == 1 ? "out of the fabric" : "out of the fabric " + times + " times";
        faults.add(new Fault(
                switches.isEmpty() ? Kind.MISSING_HOST : Kind.MISSING_SWITCH,
                switches.isEmpty() && adapters.size() > 1 ? Wording.hosts(adapters) : label(nodes.get(0)),
                lost
                        + Wording.when(start, end)
                        + (switches.isEmpty() ? lastPlace(adapters, links) : lostWith(switches, adapters, links)),
                start,
                end,
                nodes.size(),
                links,
                switches.isEmpty() ? adapters : switches,
                adapters,
                episodes.stream().flatMap(episode -> episode.jobs().stream()).collect(Collectors.toSet()),
                new Handling(false, drained, evidence.acknowledgement(nodes.get(0), links))));
    }

    private String lostWith(List<Node> switches, List<Node> adapters, List<Link> links) {
        List<String> others = switches.stream().skip(1).map(this::label).toList();
        return ", with " + Counted.of(links.size(), "link")
                + (others.isEmpty()
                        ? ""
                        : ", the " + (others.size() == 1 ? "switch " : "switches ") + Wording.some(others, 5))
                + (adapters.isEmpty()
                        ? ""
                        : " and " + Counted.of(adapters.size(), "adapter") + " of "
                                + Counted.of(Wording.hostCount(adapters), "host"));
    }

    private String lastPlace(List<Node> adapters, List<Link> links) {
        Set<Guid> own = adapters.stream().map(Node::guid).collect(Collectors.toSet());
        List<String> places = links.stream()
                .map(link -> whole.labels().of(own.contains(link.a().node()) ? link.b() : link.a()))
                .toList();
        return ": " + Counted.of(adapters.size(), "adapter")
                + (places.isEmpty() ? "" : " on " + Wording.some(places, 4));
    }

    private String label(Node node) {
        return whole.labels().of(node.guid());
    }

    private Stream<Episode> lasting(Link link) {
        return downs.get(link).stream().filter(episode -> !episode.over());
    }

    private List<Link> cablesOf(Collection<Node> nodes) {
        return nodes.stream()
                .flatMap(node -> node.links().stream())
                .filter(whole::isCable)
                .distinct()
                .toList();
    }

    private static Stream<Guid> ends(Link link) {
        return Stream.of(link.a().node(), link.b().node());
    }
}
