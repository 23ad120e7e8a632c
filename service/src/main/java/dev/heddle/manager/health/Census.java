package dev.heddle.manager.health;

import dev.heddle.ib.Guid;
import dev.heddle.manager.history.Missing;
import dev.heddle.manager.history.Missing.MissingLink;
import dev.heddle.manager.history.Missing.MissingNode;
import dev.heddle.manager.snapshot.Snapshot;
import dev.heddle.model.fabric.FabricPort;
import dev.heddle.model.topology.Labels;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.Topology;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * What is in the fabric, beside what should be. An aggregation node and its link are part of their switch.
 *
 * @param hosts adapters and routers
 */
public record Census(Tally switches, Tally hosts, Tally links, int activeLinks) {
    private static final int NAMED = 3;

    /**
     * @param unseen neither present nor known to be missing, as while the manager's own port is down
     * @param excused missing, and drained or acknowledged
     * @param firstLost the names of the first few
     */
    public record Tally(int present, int unseen, int lost, int excused, List<String> firstLost) {
        public int expected() {
            return present + unseen + lost + excused;
        }
    }

    /**
     * The record outranks the snapshot, which on a standby may still show what the master has lost.
     *
     * @param labels also of what is missing
     */
    static Census of(Snapshot snapshot, Topology recorded, Missing missing, Supplier<Labels> labels) {
        Topology topology = snapshot.topology();
        Set<Guid> goneNodes =
                missing.nodes().stream().map(gone -> gone.node().guid()).collect(Collectors.toSet());
        Set<Link> goneLinks = missing.links().stream().map(MissingLink::link).collect(Collectors.toSet());
        List<Link> cables = topology.links().stream()
                .filter(link -> topology.isCable(link) && !goneLinks.contains(link))
                .toList();
        Function<Predicate<Node>, Tally> nodes = sort -> tally(
                topology.nodes().stream()
                        .filter(node -> sort.test(node) && !goneNodes.contains(node.guid()))
                        .count(),
                recorded.nodes().stream()
                        .filter(node -> sort.test(node) && !goneNodes.contains(node.guid()))
                        .filter(node -> topology.node(node.guid()).isEmpty())
                        .count(),
                missing.nodes().stream().filter(gone -> sort.test(gone.node())).toList(),
                MissingNode::state,
                gone -> labels.get().of(gone.node().guid()));
        // A cable that is missing by itself tells more than one that went with its node.
        List<MissingLink> links = missing.links().stream()
                .sorted(Comparator.comparing(gone -> !gone.alone()))
                .toList();
        long unseenCables = recorded.equals(topology)
                ? 0
                : recorded.links().stream()
                        .filter(link -> recorded.isCable(link) && !topology.has(link) && !goneLinks.contains(link))
                        .count();
        return new Census(
                nodes.apply(Node::isSwitch),
                nodes.apply(node -> !node.isSwitch() && !node.isAggregationNode()),
                tally(
                        cables.size(),
                        unseenCables,
                        links,
                        MissingLink::state,
                        gone -> labels.get().of(gone.link())),
                (int) cables.stream()
                        .filter(link -> isActive(link.a(), snapshot) && isActive(link.b(), snapshot))
                        .count());
    }

    private static boolean isActive(PortId end, Snapshot snapshot) {
        return snapshot.fabric().port(end).filter(FabricPort::isActive).isPresent();
    }

    private static <T> Tally tally(
            long present, long unseen, List<T> missing, Function<T, Missing.State> state, Function<T, String> name) {
        List<T> lost = missing.stream()
                .filter(gone -> state.apply(gone) == Missing.State.LOST)
                .toList();
        long excused = missing.stream()
                .map(state)
                .filter(is -> is == Missing.State.DRAINED || is == Missing.State.ACKNOWLEDGED)
                .count();
        return new Tally(
                (int) present,
                (int) unseen,
                lost.size(),
                (int) excused,
                lost.stream().limit(NAMED).map(name).toList());
    }
}
