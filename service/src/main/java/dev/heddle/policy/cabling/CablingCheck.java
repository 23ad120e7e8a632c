package dev.heddle.policy.cabling;

import dev.heddle.ib.Guid;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.Topology;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Compares a fabric's cables with a plan. */
public final class CablingCheck {
    private final Topology expected;
    private final Topology actual;
    private final Map<Guid, Guid> nodes;
    private final Set<Link> unexplained = new LinkedHashSet<>();
    private final List<CablingFault> faults = new ArrayList<>();

    private CablingCheck(Topology expected, Topology actual) {
        this.expected = expected;
        this.actual = actual;
        nodes = NodeMatching.of(expected, actual);
        actual.links().stream().filter(actual::isCable).forEach(unexplained::add);
    }

    /** The faults by kind. A cable that is both moved and slow is listed as each. */
    public static List<CablingFault> compare(Topology expected, Topology actual) {
        return new CablingCheck(expected, actual).run();
    }

    /** The likeliest explanations go first, so that two swapped cables are each paired with their own plan. */
    private List<CablingFault> run() {
        List<Link> open = expected.links().stream().filter(expected::isCable).toList();
        open = explain(open, link -> atEnds(link).filter(found -> isAsPlanned(link, found)));
        open = explain(open, link -> atEnds(link).filter(found -> joinsSameNodes(link, found)));
        open = explain(open, link -> atNode(link.a()).filter(found -> joinsSameNodes(link, found)));
        open = explain(open, link -> ends(link).filter(this::isOnAdapter).flatMap(this::at));
        open = explain(open, this::atEnds);
        open.forEach(link -> faults.add(CablingFault.missing(Cable.in(expected, link))));
        unexplained.forEach(link -> faults.add(CablingFault.extra(Cable.in(actual, link))));
        faults.sort(Comparator.comparing(CablingFault::kind));
        return List.copyOf(faults);
    }

    /** @return the planned cables for which no candidate is left */
    private List<Link> explain(List<Link> planned, Function<Link, Stream<Link>> candidates) {
        List<Link> open = new ArrayList<>();
        for (Link link : planned) {
            candidates
                    .apply(link)
                    .filter(unexplained::contains)
                    .findFirst()
                    .ifPresentOrElse(found -> pair(link, found), () -> open.add(link));
        }
        return open;
    }

    private void pair(Link planned, Link found) {
        unexplained.remove(found);
        Cable wanted = Cable.in(expected, planned);
        Cable cable = Cable.in(actual, found);
        if (!isAsPlanned(planned, found)) {
            faults.add(CablingFault.moved(wanted, cable));
        }
        if (cable.rate().compareTo(wanted.rate()) < 0) {
            faults.add(CablingFault.slow(wanted, cable));
        }
    }

    private boolean isAsPlanned(Link planned, Link found) {
        return ends(planned)
                .flatMap(end -> locate(end).stream())
                .sorted()
                .toList()
                .equals(ends(found).toList());
    }

    private boolean joinsSameNodes(Link planned, Link found) {
        return ends(planned)
                .flatMap(end -> locate(end).stream())
                .map(PortId::node)
                .sorted()
                .toList()
                .equals(ends(found).map(PortId::node).toList());
    }

    private boolean isOnAdapter(PortId planned) {
        return !expected.node(planned.node()).orElseThrow().isSwitch();
    }

    private Stream<Link> atEnds(Link planned) {
        return ends(planned).flatMap(this::at);
    }

    /** The fabric's cable at a port of the plan, if there is one. */
    private Stream<Link> at(PortId planned) {
        return locate(planned).stream().flatMap(this::cableAt);
    }

    private Stream<Link> atNode(PortId planned) {
        return locate(planned).flatMap(port -> actual.node(port.node())).stream()
                .flatMap(node ->
                        node.ports().stream().flatMap(port -> cableAt(new PortId(node.guid(), port.number()))));
    }

    private Stream<Link> cableAt(PortId port) {
        return Stream.ofNullable(actual.peerOf(port)).map(peer -> new Link(port, peer));
    }

    private Optional<PortId> locate(PortId planned) {
        return Optional.ofNullable(nodes.get(planned.node())).map(node -> new PortId(node, planned.number()));
    }

    private static Stream<PortId> ends(Link link) {
        return Stream.of(link.a(), link.b());
    }
}
