package dev.heddle.manager.history;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.Port;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A node as it was last seen. Only its GUIDs, type, description, cables and their rates are stored.
 *
 * @param missingSince absent for one that is in the fabric
 * @param countedPorts those at the first end of a link whose error counters have been read
 */
public record SeenNode(Node node, @Nullable Instant missingSince, Set<Integer> countedPorts) {
    SeenNode(Node node, Instant missingSince) {
        this(node, missingSince, Set.of());
    }

    /** Whether the two differ in nothing that is stored. */
    static boolean areAlike(Node one, Node other) {
        return one.type() == other.type()
                && one.description().equals(other.description())
                && Iterables.elementsEqual(
                        Lists.transform(one.ports(), SeenNode::cable), Lists.transform(other.ports(), SeenNode::cable));
    }

    private static List<Object> cable(Port port) {
        return List.of(port.number(), port.guid(), Optional.ofNullable(port.peer()), LinkMode.of(port));
    }
}
