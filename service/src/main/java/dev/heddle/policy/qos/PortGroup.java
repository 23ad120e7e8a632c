package dev.heddle.policy.qos;

import com.google.common.collect.ImmutableSet;
import dev.heddle.ib.NodeType;
import dev.heddle.ib.PKey;
import dev.heddle.model.topology.EndPort;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * The end ports that any of these lists names.
 *
 * @param partitions by name; they count once {@link #withKeysOf} has found their P_Keys
 * @param pKeys by their low 15 bits
 */
public record PortGroup(
        String name,
        String use,
        NumberRanges guids,
        Set<PortName> portNames,
        Set<String> partitions,
        NumberRanges pKeys,
        Set<Kind> kinds) {

    /** A port by its node's description and its number. */
    public record PortName(String description, int number) {
        @Override
        public String toString() {
            return description + "/P" + number;
        }
    }

    /** The words of {@code node-type}. */
    public enum Kind {
        ALL,
        CA,
        SWITCH,
        ROUTER,
        SELF;

        boolean covers(NodeType type, boolean isManager) {
            return switch (this) {
                case ALL -> true;
                case CA -> type == NodeType.ADAPTER;
                case SWITCH -> type == NodeType.SWITCH;
                case ROUTER -> type == NodeType.ROUTER;
                case SELF -> isManager;
            };
        }
    }

    public PortGroup {
        portNames = ImmutableSet.copyOf(portNames);
        partitions = ImmutableSet.copyOf(partitions);
        kinds = ImmutableSet.copyOf(kinds);
    }

    static PortGroup ofGuids(String name, NumberRanges guids) {
        return new PortGroup(name, "", guids, Set.of(), Set.of(), NumberRanges.NONE, Set.of());
    }

    /** @param keys those that the port holds, of which limited ones count too */
    public boolean contains(EndPort port, List<PKey> keys, boolean isManager) {
        return guids.contains(port.guid().value())
                || kinds.stream().anyMatch(kind -> kind.covers(port.node().type(), isManager))
                || keys.stream().anyMatch(key -> key.isValid() && pKeys.contains(key.partition()))
                || (!portNames.isEmpty() && isNamed(port));
    }

    /** Any port of a switch stands for its port 0, whose GUID it has. */
    private boolean isNamed(EndPort port) {
        IntStream numbers = port.node().isSwitch()
                ? IntStream.rangeClosed(1, port.node().portCount())
                : IntStream.of(port.port().number());
        String description = port.node().description().strip();
        return numbers.anyMatch(number -> portNames.contains(new PortName(description, number)));
    }

    PortGroup withKeysOf(Map<PKey, String> names) {
        if (partitions.isEmpty()) {
            return this;
        }
        List<NumberRanges.Span> named = names.entrySet().stream()
                .filter(partition -> partitions.contains(partition.getValue()))
                .map(partition -> partition.getKey().partition())
                .map(key -> new NumberRanges.Span(key, key))
                .toList();
        return new PortGroup(name, use, guids, portNames, partitions, pKeys.plus(named), kinds);
    }
}
