package dev.heddle.web.rpc;

import com.google.common.base.CharMatcher;
import com.google.common.base.Suppliers;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.heddle.model.fabric.Aliases;
import dev.heddle.model.topology.Labels;
import dev.heddle.policy.partition.Access;
import dev.heddle.policy.partition.Member;
import dev.heddle.policy.partition.Members;
import dev.heddle.policy.partition.Partition;
import dev.heddle.policy.partition.PartitionPolicy;
import dev.heddle.policy.partition.PortSelector;
import dev.heddle.policy.partition.PortSelector.Keyword;
import dev.heddle.policy.partition.SeenPorts;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Turns what callers call a partition's members into port GUIDs and keywords, for one request. A name is looked up once,
 * when it is given: were it stored, any host could enter a partition by taking a member's name.
 */
public final class PartitionMembers {
    private final Names names;
    private final Aliases aliases;
    private final SeenPorts seen;
    private final Supplier<HostPorts> missing;

    public PartitionMembers(View view) {
        // Hosts choose their aliases, so one that stood for its port would let a host take a key that is meant for
        // another.
        names = view.names().withAliases(() -> Aliases.NONE);
        aliases = view.aliases();
        seen = view.subnet().partitions().seen();
        missing = Suppliers.memoize(() -> new HostPorts(
                view.subnet().history().missingNodes().stream()
                        .flatMap(gone -> gone.node().endPorts().stream())
                        .map(port -> Member.of(new PortSelector.Port(port.guid()), Access.FULL)),
                seen::hostsOf))::get;
    }

    /** Ports by the names of their hosts. Either side may leave the domain out. */
    private static final class HostPorts {
        private record Entry(String host, PortSelector port) {}

        private final ListMultimap<String, Entry> byShortName = ArrayListMultimap.create();

        HostPorts(Stream<Member> members, Function<Member, Stream<String>> hosts) {
            members.forEach(member -> hosts.apply(member)
                    .forEach(host -> byShortName.put(SeenPorts.withoutDomain(host), new Entry(host, member.ports()))));
        }

        List<PortSelector> of(String field, String text) {
            String name = text.strip();
            // A whole description or a numbered port may begin with a host's name and a domain.
            if (CharMatcher.anyOf(" [").matchesAnyOf(name)) {
                return List.of();
            }
            List<Entry> fitting = byShortName.get(SeenPorts.withoutDomain(name)).stream()
                    .filter(entry -> SeenPorts.isOneHost(entry.host, name))
                    .toList();
            List<String> domains = fitting.stream()
                    .map(entry -> Labels.key(entry.host))
                    .filter(host -> host.contains("."))
                    .distinct()
                    .toList();
            if (domains.size() > 1) {
                throw Errors.ambiguous(
                        field,
                        "'" + name + "' could be '" + domains.get(0) + "' or '" + domains.get(1) + "': give its domain",
                        domains);
            }
            return fitting.stream().map(Entry::port).distinct().toList();
        }
    }

    /** The members that a name or list stands for. A host that is off stands for the ports that it last had. */
    public List<Member> named(String field, String list, Access access, boolean index0) {
        return names.expand(field, list).stream()
                .flatMap(name -> find(field, name, (item, gone) -> missing.get().of(item, gone)).stream())
                .map(ports -> labelled(ports, access, index0))
                .toList();
    }

    /** With the name that its host has now, or last had. */
    public Member labelled(PortSelector ports, Access access, boolean index0) {
        Member member = new Member(ports, access, index0, "");
        return member.withHost(seen.hostsOf(member).findFirst().orElse(""));
    }

    /** The members that these names and lists stand for; each name must stand for at least one. */
    Set<PortSelector> in(Partition partition, String field, List<String> lists) {
        return among(partition.members(), field, lists, "is not a member of partition " + partition.title());
    }

    /**
     * As {@link #in}, for any members. The name under which a port was added comes before a description, so that a host
     * cannot be moved in another's place by taking its name.
     */
    Set<PortSelector> among(List<Member> members, String field, List<String> lists, String otherwise) {
        Members sorted = Members.of(members);
        Predicate<PortSelector> present = ports -> sorted.find(ports).isPresent();
        Supplier<HostPorts> asAdded = Suppliers.memoize(() ->
                new HostPorts(members.stream(), member -> seen.hostsOf(member).limit(1)))::get;
        Supplier<HostPorts> asLastSeen = Suppliers.memoize(() -> new HostPorts(members.stream(), seen::hostsOf))::get;
        return new LinkedHashSet<>(names.each(field, lists, (item, name) -> {
            Optional<PortSelector> literal = literal(item, name);
            List<PortSelector> fitting = literal.filter(present)
                    .map(List::of)
                    .orElseGet(() ->
                            literal.isPresent() ? List.of() : asAdded.get().of(item, name));
            if (fitting.isEmpty()) {
                fitting = find(item, name, (unused, gone) -> asLastSeen.get().of(item, gone)).stream()
                        .filter(present)
                        .toList();
            }
            if (fitting.isEmpty()) {
                throw Errors.notFound(item, "'" + name + "' " + otherwise);
            }
            return fitting;
        }));
    }

    /** All ports of the hosts in a list: those in the fabric, those that have left it, and members never seen there. An alias stands for its port. */
    List<PortSelector.Port> portsOf(String field, String list, PartitionPolicy policy) {
        HostPorts absentMembers = new HostPorts(
                policy.partitions().values().stream()
                        .flatMap(partition -> partition.members().stream())
                        .filter(member -> !member.host().isEmpty() && !isInFabric(member.ports())),
                member -> Stream.of(member.host()));
        BiFunction<String, String, List<PortSelector>> absent = (item, name) -> Stream.of(missing.get(), absentMembers)
                .flatMap(ports -> ports.of(item, name).stream())
                .toList();
        return names.expand(field, list).stream()
                .flatMap(name -> Stream.concat(find(field, name, absent).stream(), absent.apply(field, name).stream()))
                .map(ports -> {
                    if (ports instanceof PortSelector.Port port) {
                        return port;
                    }
                    throw Errors.invalid(field, "must name hosts or ports, not " + ports);
                })
                .map(port -> new PortSelector.Port(aliases.portOf(port.guid())))
                .distinct()
                .toList();
    }

    /** @param absent the ports of a host that is not in the fabric */
    private List<PortSelector> find(String field, String name, BiFunction<String, String, List<PortSelector>> absent) {
        Optional<PortSelector> literal = literal(field, name).filter(selector -> !isInFabric(selector));
        if (literal.isPresent()) {
            return List.of(literal.get());
        }
        try {
            return names.jobPorts(field, name).stream()
                    .<PortSelector>map(port -> new PortSelector.Port(port.guid()))
                    .toList();
        } catch (StatusRuntimeException refusal) {
            List<PortSelector> gone =
                    refusal.getStatus().getCode() == Status.Code.NOT_FOUND ? absent.apply(field, name) : List.of();
            if (gone.isEmpty()) {
                throw refusal;
            }
            return gone;
        }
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
}
