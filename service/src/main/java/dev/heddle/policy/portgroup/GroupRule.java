package dev.heddle.policy.portgroup;

import dev.heddle.ib.Guid;
import dev.heddle.ib.NodeType;
import dev.heddle.model.topology.EndPort;
import dev.heddle.policy.qos.NumberRanges;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** One way in which a port group names ports. A list of port numbers narrows an adapter; a switch counts as a whole. */
sealed interface GroupRule {
    /** @param others gives the ports of another group, by its name */
    Predicate<EndPort> test(Function<String, Set<Guid>> others);

    /** The other groups that it is made from. */
    default List<String> groups() {
        return List.of();
    }

    private static boolean isAmong(EndPort port, NumberRanges numbers) {
        return numbers.isEmpty()
                || port.node().isSwitch()
                || numbers.contains(port.port().number());
    }

    /** By the GUID of the port or of its node. */
    record ByGuid(NumberRanges guids, NumberRanges ports) implements GroupRule {
        @Override
        public Predicate<EndPort> test(Function<String, Set<Guid>> others) {
            return port -> isAmong(port, ports)
                    && (guids.contains(port.guid().value())
                            || guids.contains(port.node().guid().value()));
        }
    }

    /** By a regular expression that is found in the node's description. */
    record ByDescription(String regex, NumberRanges ports) implements GroupRule {
        @Override
        public Predicate<EndPort> test(Function<String, Set<Guid>> others) {
            Predicate<String> found = Pattern.compile(regex).asPredicate();
            return port -> isAmong(port, ports) && found.test(port.node().description());
        }
    }

    record ByType(Set<NodeType> types) implements GroupRule {
        @Override
        public Predicate<EndPort> test(Function<String, Set<Guid>> others) {
            return port -> types.contains(port.node().type());
        }
    }

    record Including(String group) implements GroupRule {
        @Override
        public Predicate<EndPort> test(Function<String, Set<Guid>> others) {
            Set<Guid> members = others.apply(group);
            return port -> members.contains(port.guid());
        }

        @Override
        public List<String> groups() {
            return List.of(group);
        }
    }

    record Subtracting(String from, String less) implements GroupRule {
        @Override
        public Predicate<EndPort> test(Function<String, Set<Guid>> others) {
            return new Including(from)
                    .test(others)
                    .and(new Including(less).test(others).negate());
        }

        @Override
        public List<String> groups() {
            return List.of(from, less);
        }
    }
}
