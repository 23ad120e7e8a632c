package dev.heddle.plan.routing.engine;

import dev.heddle.ib.Guid;
import dev.heddle.model.topology.Topology;
import dev.heddle.policy.portgroup.PortGroups;
import java.util.List;
import java.util.stream.Stream;

/** The port groups that the lists of {@link EngineOptions} name beside their GUIDs. Each fabric gives them their members. */
public record ListedGroups(
        PortGroups definitions, List<String> roots, List<String> computeNodes, List<String> ioNodes) {
    public static final ListedGroups NONE = new ListedGroups(PortGroups.NONE, List.of(), List.of(), List.of());

    public ListedGroups {
        // A change to groups that no list names must not count as a change of the routing.
        if (roots.isEmpty() && computeNodes.isEmpty() && ioNodes.isEmpty()) {
            definitions = PortGroups.NONE;
        }
    }

    boolean isEmpty() {
        return roots.isEmpty() && computeNodes.isEmpty() && ioNodes.isEmpty();
    }

    EngineOptions addTo(EngineOptions options, Topology topology) {
        return options.withRoots(with(options.roots(), roots, topology))
                .withComputeNodes(with(options.computeNodes(), computeNodes, topology))
                .withIoNodes(with(options.ioNodes(), ioNodes, topology));
    }

    private List<Guid> with(List<Guid> guids, List<String> groups, Topology topology) {
        return Stream.concat(guids.stream(), definitions.membersOf(groups, topology).stream())
                .distinct()
                .toList();
    }
}
