package dev.heddle.manager.sa;

import dev.heddle.ib.Guid;
import dev.heddle.ib.PKey;
import dev.heddle.ib.mad.Capability;
import dev.heddle.model.fabric.Alias;
import dev.heddle.policy.aliases.AliasRegistry;
import dev.heddle.policy.partition.PartitionPolicy;
import dev.heddle.policy.partition.PortSelector;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Who may change a port's aliases, and which GUIDs a port may take.
 *
 * @param isHardware whether a node or port has a GUID as its own, or had it when it was last seen
 */
record GuidRights(AliasRegistry registry, Predicate<Guid> isHardware) {
    /** Every tenant shares a partition with the servers, so that alone cannot be enough. */
    static boolean mayChange(Query query, Endpoint port) {
        Endpoint requester = query.requester();
        return query.trusted() || (holdsAll(requester, port.pKeys()) && holdsAll(port, requester.pKeys()));
    }

    /** Why a port cannot have a GUID that it does not have at that index now; empty if it can. */
    Optional<String> objectionTo(Query query, Endpoint port, Alias alias) {
        Guid guid = alias.guid();
        if (!Alias.isUsable(guid)) {
            return Optional.of("that is no GUID");
        }
        if (query.endpoints().withGuid(guid) != null || isHardware.test(guid)) {
            return Optional.of("a node or port has that GUID as its own");
        }
        if (registry.view().find(guid).isPresent() && !registry.prevails(alias) && !isAbandoned(query, port, guid)) {
            return Optional.of("another port or index has that alias");
        }
        List<PKey> listed = keysListedFor(query.partitions(), guid);
        if (!holdsAll(port, listed)) {
            return Optional.of("a partition lists that GUID with a key that the port lacks");
        }
        // An operator who lists a GUID has said whose it is.
        if (listed.isEmpty() && !holdsAll(port, registry.keysNeededFor(guid, port.guid()))) {
            return Optional.of("a port of other partitions had that alias when it left, within the last hour");
        }
        return Optional.empty();
    }

    /** A master may have ended between a host's Delete and the Set that would have emptied the table. */
    private boolean isAbandoned(Query query, Endpoint taker, Guid guid) {
        Endpoint holder = query.endpoints().answeringTo(guid);
        return holder != null
                && registry.isUnclaimed(guid)
                && holder.port().info().has(Capability.CLIENT_REREGISTRATION)
                && holdsAll(taker, holder.pKeys());
    }

    private static List<PKey> keysListedFor(PartitionPolicy policy, Guid guid) {
        PortSelector listed = new PortSelector.Port(guid);
        return policy.partitions().values().stream()
                .flatMap(partition -> partition.members().find(listed).stream()
                        .flatMap(member -> member.access().keys(partition.key()).stream()))
                .toList();
    }

    /** A full key stands in for the limited one. */
    private static boolean holdsAll(Endpoint port, List<PKey> keys) {
        return keys.stream()
                .filter(PKey::isValid)
                .allMatch(key -> port.pKeys().contains(key) || port.pKeys().contains(key.full()));
    }
}
