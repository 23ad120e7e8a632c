package dev.heddle.policy.partition;

import dev.heddle.format.Place;
import dev.heddle.ib.Gid;
import dev.heddle.ib.PKey;
import dev.heddle.policy.groups.GroupParameters;
import dev.heddle.policy.partition.ConfWarning.Kind;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** The multicast groups of a partitions.conf. As in OpenSM, the first line that names a group gives its parameters. */
final class ConfGroups {
    private static final int KEY_SHIFT = 16;
    private static final int SIGNATURE_SHIFT = 32;
    private static final int FLAGS_SHIFT = 52;

    /** The signature of the MGIDs that an SA makes up. */
    private static final int SA_SIGNATURE = 0xA01B;

    private record Made(Place place, GroupParameters parameters) {}

    private final ConfWarnings warnings;
    private final Map<Gid, Made> made = new HashMap<>();
    private final Map<PKey, Map<Gid, Made>> byPartition = new HashMap<>();

    /** @param keys each rule's, in the order of the file */
    ConfGroups(Map<Definition, PKey> keys, ConfWarnings warnings) {
        this.warnings = warnings;
        keys.forEach((rule, key) -> {
            if (rule.ipoib()) {
                make(Gid.ipoibBroadcast(key), new Made(rule.place, broadcastOf(rule, key)));
            }
            rule.groups.forEach(group -> add(group, rule, key));
        });
    }

    private static GroupParameters broadcastOf(Definition rule, PKey key) {
        return rule.flags.parameters(key, true, Partition.LINK_LOCAL);
    }

    private void make(Gid mgid, Made group) {
        if (made.putIfAbsent(mgid, group) == null) {
            byPartition
                    .computeIfAbsent(group.parameters.pKey().limited(), any -> new LinkedHashMap<>())
                    .put(mgid, group);
        }
    }

    private void add(Definition.Group group, Definition rule, PKey key) {
        boolean isIp = Partition.isIpGroup(group.mgid());
        Gid mgid = isIp ? withKey(group.mgid(), key) : group.mgid();
        Optional<String> fault = isIp ? faultOfIpGroup(group, rule, key) : Optional.empty();
        if (fault.isPresent()) {
            passOver(group.place(), group.mgid(), fault.get());
            return;
        }
        // OpenSM looks for the MGID as it is written, before it gives it the scopes.
        for (int scope : made.containsKey(mgid)
                ? Set.of(Partition.scopeOf(mgid))
                : group.flags().scopes()) {
            Gid scoped = Partition.withScope(mgid, scope);
            Made first = made.get(scoped);
            if (first != null) {
                passOver(group.place(), scoped, "line " + first.place.line() + " has made it");
            } else {
                make(scoped, new Made(group.place(), group.flags().parameters(key, isIp, scope)));
                objectionOfOpenSm(scoped, key)
                        .ifPresent(reason -> warn(
                                group.place(), key, "group " + scoped + " is made, which OpenSM refuses " + reason));
            }
        }
    }

    private static Gid withKey(Gid mgid, PKey key) {
        long keyless = mgid.high() & ~((long) PKey.DEFAULT.value() << KEY_SHIFT);
        return new Gid(keyless | (long) key.full().value() << KEY_SHIFT, mgid.low());
    }

    private static Optional<String> faultOfIpGroup(Definition.Group group, Definition rule, PKey key) {
        PKey stated = new PKey((int) (group.mgid().high() >>> KEY_SHIFT) & PKey.DEFAULT.value());
        if (stated.value() != 0
                && !stated.equals(key.full())
                && !group.mgid().equals(Gid.ipoibBroadcast(PKey.DEFAULT))) {
            return Optional.of("it holds the P_Key " + stated + ", but the partition's is " + key.full());
        }
        GroupParameters own = group.flags().parameters(key, true, Partition.LINK_LOCAL);
        GroupParameters rules = broadcastOf(rule, key);
        return own.mtu() == rules.mtu() && own.rate() == rules.rate()
                ? Optional.empty()
                : Optional.of("an IP group must have the MTU and rate of its rule");
    }

    private Optional<String> objectionOfOpenSm(Gid mgid, PKey key) {
        int scope = Partition.scopeOf(mgid);
        long flags = mgid.high() >>> FLAGS_SHIFT & 0xF;
        if (Partition.isIpGroup(mgid)) {
            return made.containsKey(Partition.withScope(Gid.ipoibBroadcast(key), scope)) && flags == 1
                    ? Optional.empty()
                    : Optional.of("unless a broadcast group of the same scope and flags comes first");
        }
        if (flags > 1) {
            return Optional.of("for the reserved flags in its third digit");
        }
        return (mgid.high() >>> SIGNATURE_SHIFT & 0xFFFF) == SA_SIGNATURE && scope == Partition.LINK_LOCAL
                ? Optional.of("for the SA's signature at link-local scope")
                : Optional.empty();
    }

    /** The partition that these rules make up, with its groups and without members. */
    Partition partition(PKey key, List<Definition> rules) {
        Definition first = rules.get(0);
        Map<Gid, Made> own = new LinkedHashMap<>(byPartition.getOrDefault(key, Map.of()));
        Made broadcast = own.get(Gid.ipoibBroadcast(key));
        GroupParameters parameters = broadcast != null
                ? broadcast.parameters
                : broadcastOf(
                        rules.stream().filter(rule -> !rule.flags.isEmpty()).reduce(first, (earlier, later) -> later),
                        key);
        Set<Integer> scopes = new TreeSet<>();
        if (broadcast != null) {
            scopes.add(Partition.LINK_LOCAL);
            rules.forEach(rule -> compare(rule, key, broadcast, scopes));
        } else if (key.equals(Partition.DEFAULT_KEY)) {
            warn(first.place, key, "there is a broadcast group, which OpenSM makes only with the flag ipoib");
        }
        Definition last = rules.get(rules.size() - 1);
        if (last.flags.sl() != parameters.sl()) {
            warn(
                    last.place,
                    key,
                    "paths get SL " + parameters.sl() + ", where OpenSM gives them the SL of this last rule, "
                            + last.flags.sl());
        }
        scopes.forEach(scope -> own.remove(Partition.withScope(Gid.ipoibBroadcast(key), scope)));
        Map<Gid, GroupParameters> others = new HashMap<>();
        own.forEach((mgid, group) ->
                others.put(mgid, Partition.isIpGroup(mgid) ? joinable(mgid, group, parameters) : group.parameters));
        return new Partition(key, first.name, Members.NONE, parameters, scopes, others, PathLimits.NONE, false, 0);
    }

    private void compare(Definition rule, PKey key, Made broadcast, Set<Integer> scopes) {
        if (rule.flags.contradict(broadcast.parameters)) {
            warnings.remark(
                    rule.place,
                    Definition.about(key) + "the broadcast group has the flags of line " + broadcast.place.line() + " ("
                            + GroupFlags.spell(broadcast.parameters, GroupParameters.IPOIB_Q_KEY)
                                    .substring(1)
                            + ") and not those of this rule, as in OpenSM");
        }
        if (rule.ipoib() && scopes.addAll(rule.flags.scopes())) {
            warn(rule.place, key, "each scope gets a broadcast group, where OpenSM makes only the link-local one");
        }
    }

    /** Linux joins an IP group only with the parameters of the broadcast group, so the SA serves it with those. */
    private GroupParameters joinable(Gid mgid, Made group, GroupParameters broadcast) {
        GroupParameters own = group.parameters;
        if (!GroupFlags.spell(own, 0).equals(GroupFlags.spell(broadcast, 0))) {
            warn(
                    group.place,
                    own.pKey().limited(),
                    "IP group " + mgid + " follows the flags of the broadcast group, without which Linux cannot join"
                            + " it; OpenSM gives it its own");
        }
        return Partition.withQos(own, broadcast.mtu(), broadcast.rate(), own.sl());
    }

    private void passOver(Place place, Gid mgid, String reason) {
        warnings.remark(place, "group " + mgid + " is passed over, as in OpenSM: " + reason);
    }

    private void warn(Place place, PKey key, String text) {
        warnings.add(place, Kind.GROUPS, Definition.about(key) + text);
    }
}
