package dev.heddle.policy.partition;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.heddle.ib.Guid;
import dev.heddle.model.topology.Labels;
import dev.heddle.policy.partition.PortSelector.Keyword;
import dev.heddle.util.change.RefusedException;
import dev.heddle.util.change.RefusedException.Reason;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Keeps each host in one exclusive partition at most. Two ports are of one host if they are on one adapter, or if their
 * hosts have or had one name. A description can thus make a change fail, and never lets a port into a second tenant.
 */
public record Exclusivity(SeenPorts seen) {
    /** No host's name has a space. */
    private static final String IN_ANY_DOMAIN = "any ";

    /** A port's place in a partition. */
    public record Place(Partition partition, Member member, Guid port) {}

    /** Two places of one host in different partitions. */
    public record Clash(Place entering, Place held) {}

    /**
     * Judges only what a change adds, so that hosts which have since taken one name hold up no other change.
     *
     * @throws RefusedException naming the host and its tenant
     */
    void check(PartitionPolicy before, PartitionPolicy after) {
        List<Place> entering = exclusive(after)
                .flatMap(partition -> {
                    requireNamedHosts(partition);
                    return entering(before.find(partition.key()).filter(Partition::exclusive), partition);
                })
                .toList();
        clashes(entering, after, partition -> true).findFirst().ifPresent(clash -> {
            throw new RefusedException(
                    Reason.NOT_ALLOWED,
                    describe(clash) + ", and cannot also be in exclusive partition " + clash.entering.partition.title()
                            + ": move it, or remove it there first");
        });
    }

    /** The ports that are in two tenants after all, as their hosts were not known when they were added. */
    public Stream<Clash> clashesIn(PartitionPolicy policy) {
        List<Place> all = exclusive(policy)
                .flatMap(partition -> places(partition, partition.members()))
                .toList();
        return clashes(all, policy, partition -> true)
                .filter(clash -> clash.held.partition.key().compareTo(clash.entering.partition.key()) < 0)
                .collect(Collectors.toMap(
                        clash -> clash.entering.port, clash -> clash, (first, later) -> first, TreeMap::new))
                .values()
                .stream();
    }

    /** The ports of a partition that it did not have before. */
    private static Stream<Place> entering(Optional<Partition> before, Partition after) {
        Members had = before.map(Partition::members).orElse(Members.NONE);
        return places(after, after.members().notIn(had))
                .filter(place -> had.find(place.member.ports()).isEmpty());
    }

    /** For each port of these exclusive partitions, one of the entering ports that is of its host and elsewhere. */
    public Stream<Clash> clashes(List<Place> entering, PartitionPolicy policy, Predicate<Partition> among) {
        if (entering.isEmpty()) {
            return Stream.empty();
        }
        // Two places of different partitions are enough for a mark, however many hosts call themselves the same.
        ListMultimap<Object, Place> byMark = ArrayListMultimap.create();
        entering.forEach(place -> marksOf(place, Exclusivity::knownAs)
                .map(byMark::get)
                .forEach(places -> {
                    if (places.isEmpty() || (places.size() == 1 && areApart(places.get(0), place))) {
                        places.add(place);
                    }
                }));
        return exclusive(policy)
                .filter(among)
                .flatMap(partition -> places(partition, partition.members()))
                .flatMap(held -> marksOf(held, Exclusivity::soughtAs)
                        .flatMap(mark -> byMark.get(mark).stream())
                        .filter(place -> areApart(place, held))
                        .findFirst()
                        .map(place -> new Clash(place, held))
                        .stream());
    }

    private static boolean areApart(Place one, Place other) {
        return !one.partition.key().equals(other.partition.key());
    }

    /** Names the host and the tenant that has it. */
    public String describe(Clash clash) {
        String host = seen.hostsOf(clash.entering.member)
                .filter(name -> seen.hostsOf(clash.held.member).anyMatch(held -> SeenPorts.isOneHost(name, held)))
                .findFirst()
                .or(() -> seen.hostsOf(clash.entering.member).findFirst())
                .or(() -> seen.hostsOf(clash.held.member).findFirst())
                .map(name -> "host " + name + " (port " + clash.entering.port + ")")
                .orElse("port " + clash.entering.port);
        return host + " is in exclusive partition " + clash.held.partition.title()
                + (clash.held.port.equals(clash.entering.port) ? "" : " by port " + clash.held.port);
    }

    /** What the ports of one host have in common: GUIDs and names. */
    private Stream<Object> marksOf(Place place, Function<String, Stream<String>> spellings) {
        Stream<Guid> node =
                seen.find(place.port).stream().map(port -> port.node().guid());
        return Stream.concat(
                Stream.concat(Stream.of(place.port), node),
                seen.hostsOf(place.member).map(Labels::key).flatMap(spellings));
    }

    /** This shares a word with {@link #soughtAs} for exactly the names that {@link SeenPorts#isOneHost} joins. */
    private static Stream<String> knownAs(String host) {
        return Stream.of(host, IN_ANY_DOMAIN + SeenPorts.withoutDomain(host));
    }

    private static Stream<String> soughtAs(String host) {
        String bare = SeenPorts.withoutDomain(host);
        return bare.equals(host) ? Stream.of(IN_ANY_DOMAIN + bare) : Stream.of(host, bare);
    }

    /** A keyword stands for hosts that have yet to come, and SELF for another host after a failover. */
    private static void requireNamedHosts(Partition partition) {
        if (partition.isDefault()) {
            throw new RefusedException(
                    Reason.NOT_ALLOWED, "every port is in the default partition, so it cannot be exclusive");
        }
        for (Member member : partition.members().keywords()) {
            if (member.ports() != Keyword.ALL_SWITCHES) {
                throw new RefusedException(
                        Reason.NOT_ALLOWED,
                        member.ports() + " would put other tenants' hosts into exclusive partition " + partition.title()
                                + ": name its hosts");
            }
        }
    }

    private static Stream<Partition> exclusive(PartitionPolicy policy) {
        return policy.partitions().values().stream().filter(Partition::exclusive);
    }

    /** Those of these members that are ports. */
    public static Stream<Place> places(Partition partition, Collection<Member> members) {
        return members.stream()
                .flatMap(member -> member.ports() instanceof PortSelector.Port port
                        ? Stream.of(new Place(partition, member, port.guid()))
                        : Stream.empty());
    }
}
