package dev.heddle.manager.history;

import dev.heddle.ib.Guid;
import dev.heddle.manager.event.Event;
import dev.heddle.manager.event.EventLog;
import dev.heddle.manager.event.EventType;
import dev.heddle.manager.history.Missing.State;
import dev.heddle.model.topology.Labels;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.PortId;
import dev.heddle.policy.audit.AuditNames;
import dev.heddle.policy.audit.Subject;
import dev.heddle.util.text.Counted;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Tells in events what has changed in the cabling. What an operator has announced is no warning. */
record CablingEvents(EventLog events, Function<Guid, Optional<Node>> lastSeen, Supplier<ExpectedFaults> expected) {
    /** Of each type and severity at one time. The others share one event, which is found by each of their ports. */
    private static final int MAX_NAMED = 50;

    private record Item(Supplier<String> words, List<PortId> ports, String excuse) {}

    /** @param when empty, or how the time of the change differs from that of the event */
    void tell(CablingChange change, String when) {
        ExpectedFaults faults = expected.get();
        tell(
                EventType.LINK_DOWN,
                "link",
                change.down().stream().map(link -> item(link, "went down" + when, faults.of(link))));
        tell(
                EventType.NODE_REMOVED,
                "node",
                change.gone().stream().map(node -> item(node, "is gone" + when, faults.of(node))));
        tell(
                EventType.NODE_ADDED,
                "node",
                change.appeared().stream().map(node -> item(node, "has appeared" + when, State.LOST)));
        tell(EventType.LINK_UP, "link", change.up().stream().map(link -> item(link, "came up" + when, State.LOST)));
        tell(
                EventType.LINK_RATE_CHANGED,
                "link",
                change.retrained().stream()
                        .map(retraining -> item(
                                retraining.link(),
                                "went from " + retraining.before() + " to " + retraining.now() + when,
                                retraining.intended()
                                        ? ", as its ports are set"
                                        : excuse(faults.of(retraining.link())))));
    }

    /** @param details by link, the errors with which its episode began */
    void tellErrors(Map<Link, String> details) {
        ExpectedFaults faults = expected.get();
        tell(
                EventType.LINK_ERRORS,
                "link",
                details.entrySet().stream()
                        .map(link -> item(link.getKey(), "has errors: " + link.getValue(), faults.of(link.getKey()))));
    }

    private void tell(EventType type, String noun, Stream<Item> items) {
        items.collect(Collectors.groupingBy(Item::excuse, TreeMap::new, Collectors.toList()))
                .forEach((excuse, all) -> {
                    all.stream()
                            .limit(MAX_NAMED)
                            .forEach(item -> add(type, item.words().get(), item.ports(), excuse));
                    if (all.size() > MAX_NAMED) {
                        List<PortId> rest = all.stream()
                                .skip(MAX_NAMED)
                                .flatMap(item -> item.ports().stream())
                                .toList();
                        add(type, "and so for " + Counted.of(all.size() - MAX_NAMED, "more " + noun), rest, excuse);
                    }
                });
    }

    private static String excuse(State state) {
        return switch (state) {
            case DRAINED -> ", under a drain";
            case ACKNOWLEDGED -> ", which is acknowledged";
            case LOST, REPLACED -> "";
        };
    }

    private void add(EventType type, String words, List<PortId> ports, String excuse) {
        Event event = events.draft(type, words + excuse, Subject.of(ports));
        events.add(excuse.isEmpty() ? event : event.expected());
    }

    private Item item(Link link, String verb, State state) {
        return item(link, verb, excuse(state));
    }

    private Item item(Link link, String verb, String excuse) {
        return new Item(
                () -> name(link.a()) + " - " + name(link.b()) + " " + verb, List.of(link.a(), link.b()), excuse);
    }

    private Item item(Node node, String verb, State state) {
        return new Item(() -> name(node.guid()) + " " + verb, List.of(new PortId(node.guid(), 0)), excuse(state));
    }

    private String name(PortId port) {
        return name(port.node()) + "[" + port.number() + "]";
    }

    /** Not from a topology's {@link Labels}, which take too long to build for the thread of a sweep. */
    private String name(Guid node) {
        String name = new AuditNames(lastSeen).node(node);
        return lastSeen.apply(node).filter(Node::hasFactoryDescription).isPresent()
                ? Labels.withGuid(name, node)
                : name;
    }
}
