package dev.heddle.web.rpc;

import com.google.common.base.Suppliers;
import dev.heddle.model.topology.EndPort;
import dev.heddle.policy.partition.Access;
import dev.heddle.policy.partition.Member;
import dev.heddle.policy.partition.Partition;
import dev.heddle.policy.partition.PortSelector;
import dev.heddle.policy.partition.PortSelector.Keyword;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Turns what callers call a partition's members into port GUIDs and keywords. A name is looked up once, when it is
 * given: were it stored, any host could enter a partition by taking a member's name.
 */
public record PartitionMembers(Names names) {
    public List<Member> named(String field, String text, Access access, boolean index0) {
        Optional<PortSelector> literal = literal(field, text).filter(selector -> !isInFabric(selector));
        if (literal.isPresent()) {
            return List.of(new Member(literal.get(), access, index0, ""));
        }
        return names.endPorts(field, text).stream()
                .map(port -> of(port, access, index0))
                .toList();
    }

    public static Member of(EndPort port, Access access, boolean index0) {
        return new Member(new PortSelector.Port(port.guid()), access, index0, label(port));
    }

    /** The members that these names stand for; each must stand for at least one. */
    public Set<PortSelector> in(Partition partition, String field, List<String> texts) {
        Predicate<PortSelector> present =
                ports -> partition.members().find(ports).isPresent();
        Supplier<Map<String, List<PortSelector>>> byHost = Suppliers.memoize(() -> partition.members().stream()
                .filter(member -> !member.host().isEmpty())
                .collect(Collectors.groupingBy(
                        member -> key(member.host()), Collectors.mapping(Member::ports, Collectors.toList()))))::get;
        Set<PortSelector> found = new HashSet<>();
        Fields.each(field, texts, (item, text) -> {
            Optional<PortSelector> literal = literal(item, text);
            List<PortSelector> fitting = literal.filter(present)
                    .map(List::of)
                    .or(() ->
                            Optional.ofNullable(literal.isEmpty() ? byHost.get().get(key(text)) : null))
                    .orElseGet(() -> named(item, text, Access.FULL, false).stream()
                            .map(Member::ports)
                            .filter(present)
                            .toList());
            if (fitting.isEmpty()) {
                throw Errors.notFound(item, "'" + text + "' is not a member of partition " + partition.key());
            }
            return found.addAll(fitting);
        });
        return found;
    }

    /** Keywords are in capitals, so that a host named {@code all} is not taken for every port. */
    private static Optional<PortSelector> literal(String field, String text) {
        String name = text.strip();
        return Keyword.named(name)
                .filter(keyword -> keyword.name().equals(name))
                .map(PortSelector.class::cast)
                .or(() -> Names.asGuid(name).map(guid -> Errors.checking(field, () -> new PortSelector.Port(guid))));
    }

    private boolean isInFabric(PortSelector selector) {
        return selector instanceof PortSelector.Port port && names.knows(port.guid());
    }

    /** PostgreSQL takes no NUL in text, and a host must not be able to make a change fail. */
    private static String label(EndPort port) {
        return Names.host(port.node()).replaceAll("\\p{Cc}", "?");
    }

    private static String key(String host) {
        return host.strip().toLowerCase(Locale.ROOT);
    }
}
