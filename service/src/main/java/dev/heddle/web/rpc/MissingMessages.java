package dev.heddle.web.rpc;

import dev.heddle.api.v1.MissingItem;
import dev.heddle.api.v1.Problem;
import dev.heddle.manager.history.Missing;
import dev.heddle.manager.history.Missing.MissingLink;
import dev.heddle.manager.history.Missing.MissingNode;
import dev.heddle.manager.history.Missing.State;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.Port;
import dev.heddle.model.topology.PortId;
import dev.heddle.util.text.Counted;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What is missing, as items of its own list and as the subnet's problems. */
record MissingMessages(Refs refs) {
    /** An item whose message is made only if a page shows it. */
    record Item(MissingItem.Kind kind, State state, Object key, List<Link> links, Supplier<MissingItem> message) {}

    /** Switches, hosts and then links. */
    List<Item> items(Missing missing) {
        return Stream.concat(
                        missing.nodes().stream().map(this::item),
                        missing.links().stream().map(this::item))
                .sorted(Comparator.comparing(Item::kind))
                .toList();
    }

    private Item item(MissingNode missing) {
        Node node = missing.node();
        MissingItem.Kind kind = node.isSwitch() ? MissingItem.Kind.SWITCH : MissingItem.Kind.HOST;
        return new Item(
                kind,
                missing.state(),
                node.guid(),
                node.links(),
                () -> begin(kind, missing.since(), missing.state())
                        .setNode(refs.node(node.guid()))
                        .addAllLastLinks(node.links().stream().map(refs::link).toList())
                        .build());
    }

    private Item item(MissingLink missing) {
        MissingItem.Kind kind = MissingItem.Kind.LINK;
        return new Item(
                kind,
                missing.state(),
                missing.link(),
                List.of(missing.link()),
                () -> begin(kind, missing.since(), missing.state())
                        .setLink(refs.link(missing.link()))
                        .setWithNode(!missing.alone())
                        .build());
    }

    private static MissingItem.Builder begin(MissingItem.Kind kind, Instant since, State state) {
        return MissingItem.newBuilder()
                .setKind(kind)
                .setSinceTime(Replies.timestamp(since))
                .setState(Enums.like(state, MissingItem.State.class));
    }

    /** What is lost: switches, the links whose nodes are both there, and then hosts. It is lazy, since few are shown. */
    Stream<Problem> problems(Missing missing) {
        List<MissingNode> nodes = missing.nodes().stream()
                .filter(node -> node.state() == State.LOST)
                .toList();
        return com.google.common.collect.Streams.concat(
                nodes.stream().filter(lost -> lost.node().isSwitch()).map(this::switchProblem),
                missing.links().stream()
                        .filter(link -> link.alone() && link.state() == State.LOST)
                        .map(this::linkProblem),
                nodes.stream().filter(lost -> !lost.node().isSwitch()).map(this::hostProblem));
    }

    private Problem switchProblem(MissingNode lost) {
        PortId port = new PortId(lost.node().guid(), 0);
        return problem(
                "MISSING_SWITCH",
                port,
                "the switch " + label(port),
                lost.since(),
                ", with " + Counted.of(lost.node().links().size(), "link"));
    }

    private Problem linkProblem(MissingLink lost) {
        Link link = lost.link();
        return problem(
                "MISSING_LINK", link.a(), "the link " + label(link.a()) + " - " + label(link.b()), lost.since(), "");
    }

    private Problem hostProblem(MissingNode lost) {
        Node node = lost.node();
        String place = node.ports().stream()
                .map(Port::peer)
                .filter(Objects::nonNull)
                .map(this::label)
                .collect(Collectors.joining(", "));
        return problem(
                "MISSING_HOST",
                new PortId(
                        node.guid(),
                        node.ports().stream().mapToInt(Port::number).findFirst().orElse(0)),
                refs.node(node.guid()).getLabel(),
                lost.since(),
                place.isEmpty() ? "" : ", and was at " + place);
    }

    private Problem problem(String kind, PortId port, String what, Instant since, String more) {
        return Problem.newBuilder()
                .setKind(kind)
                .setPort(refs.port(port))
                .setDetail(what + " has been missing since " + since.truncatedTo(ChronoUnit.SECONDS) + more)
                .build();
    }

    private String label(PortId port) {
        return refs.port(port).getLabel();
    }
}
