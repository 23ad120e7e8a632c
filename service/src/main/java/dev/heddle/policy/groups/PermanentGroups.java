package dev.heddle.policy.groups;

import dev.heddle.ib.Gid;
import dev.heddle.ib.PKey;
import dev.heddle.policy.groups.GroupDefinition.Origin;
import dev.heddle.util.change.RefusedException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;

/**
 * The groups that last without members: those of the policy, and the broadcast groups of partitions that the policy does
 * not govern, which are made when a member first asks. The table's monitor guards it.
 */
public final class PermanentGroups {
    public static final int MAX_INHERITED = 4096;

    /** IPoIB has no carrier without its broadcast group, so those get their MLIDs first. */
    private static final Comparator<Gid> BROADCAST_FIRST = Comparator.<Gid, Boolean>comparing(
                    mgid -> !IpGroups.isBroadcast(mgid))
            .thenComparing(Comparator.naturalOrder());

    private final GroupTable table;
    private final Map<Gid, GroupParameters> defined = new HashMap<>();
    private Set<PKey> governed = Set.of();
    private GroupParameters builtIn = GroupParameters.DEFAULT;
    private volatile Map<Gid, GroupParameters> inherited = Map.of();
    private volatile List<Gid> unplaced = List.of();

    PermanentGroups(GroupTable table) {
        this.table = table;
        place();
        table.afterStoredChange(() -> {
            if (!unplaced.isEmpty()) {
                place();
            }
        });
    }

    /**
     * Names the policy's groups. In the governed partitions, those that exist keep their MLID and members, and those no
     * longer named are deleted. In any other, a group that exists stays as it is. The default broadcast group always exists.
     *
     * @param governed the partitions that the policy is known to decide, by their low 15 bits
     */
    public void define(Map<Gid, GroupParameters> groups, Set<PKey> governed) {
        synchronized (table) {
            this.governed = Set.copyOf(governed);
            setInherited(inherited);
            defined.values().removeIf(this::governs);
            groups.forEach((mgid, parameters) -> {
                if (governs(parameters)) {
                    defined.put(mgid, parameters);
                } else if (table.view().find(mgid).isEmpty()) {
                    defined.putIfAbsent(mgid, inherited.getOrDefault(mgid, parameters));
                }
            });
            for (Group group : table.view().all()) {
                if (isUndefined(group) && governs(group.parameters())) {
                    table.put(redefine(group, group.parameters(), Origin.HOST).withoutHosts(port -> true));
                }
            }
            place();
        }
    }

    /**
     * Groups that hosts made would give way, so they do not count.
     *
     * @throws RefusedException if these groups of a policy cannot all have an MLID, unless none of them is new
     */
    public void requireRoomFor(Map<Gid, GroupParameters> groups) {
        synchronized (table) {
            if (groups.keySet().stream().allMatch(mgid -> defined.containsKey(mgid) || isDefaultBroadcast(mgid))) {
                return;
            }
            Map<Gid, GroupParameters> wanted = new HashMap<>(groups);
            wanted.putIfAbsent(Membership.BROADCAST, GroupParameters.DEFAULT);
            int needed = table.mlids().countFor(wanted);
            for (Group group : table.view().all()) {
                if (table.isStored(group) || isUndefined(group)) {
                    wanted.putIfAbsent(group.mgid(), group.parameters());
                }
            }
            int others = table.mlids().countFor(wanted) - needed;
            int capacity = table.mlids().capacity();
            if (needed + others > capacity) {
                throw new RefusedException(
                        RefusedException.Reason.EXHAUSTED,
                        "the partitions need " + needed + " multicast LIDs, but the switches hold only " + capacity
                                + (others == 0
                                        ? ""
                                        : ", and " + others + " are in use by operators' groups or other partitions"));
            }
        }
    }

    /** The policy's groups that have no MLID now. They get one as soon as there is room. */
    public List<Gid> unplaced() {
        return unplaced;
    }

    /** Another manager's broadcast groups, in partitions that the policy does not govern. The same object until it changes. */
    public Map<Gid, GroupParameters> inherited() {
        return inherited;
    }

    /**
     * Adds the inherited groups that are not yet known. They replace parameters that were guessed, but none that a
     * policy gave.
     */
    public void inherit(Map<Gid, GroupParameters> groups) {
        synchronized (table) {
            Map<Gid, GroupParameters> all = new LinkedHashMap<>(inherited);
            new TreeMap<>(groups).forEach(all::putIfAbsent);
            if (setInherited(all)) {
                place();
            }
        }
    }

    /** Takes what a living master serves, which is newer than anything but a policy that is known. */
    void learn(Map<Gid, GroupParameters> groups) {
        Map<Gid, GroupParameters> all = new LinkedHashMap<>(new TreeMap<>(groups));
        inherited.forEach(all::putIfAbsent);
        setInherited(all);
        groups.keySet().stream()
                .filter(inherited::containsKey)
                .forEach(mgid -> defined.replace(mgid, groups.get(mgid)));
        place();
    }

    /** Keeps the first of these groups that can be inherited, and returns whether that is a change. */
    private boolean setInherited(Map<Gid, GroupParameters> groups) {
        Map<Gid, GroupParameters> kept = new TreeMap<>();
        groups.forEach((mgid, parameters) -> {
            if (kept.size() < MAX_INHERITED
                    && mgid.equals(Gid.ipoibBroadcast(parameters.pKey()))
                    && !governs(parameters)) {
                kept.put(mgid, parameters);
            }
        });
        if (kept.equals(inherited)) {
            return false;
        }
        inherited = Collections.unmodifiableMap(kept);
        return true;
    }

    boolean isMadeOnDemand(Gid mgid) {
        return !defined.containsKey(mgid)
                && !isDefaultBroadcast(mgid)
                && IpGroups.keyOf(mgid)
                        .filter(key -> mgid.equals(Gid.ipoibBroadcast(key)) && !governed.contains(key.limited()))
                        .isPresent();
    }

    /**
     * Makes the broadcast group of a partition that is not governed, if this port is in that partition. Parameters that
     * were not inherited are the usual ones, lowered to what the link of each port that asks can carry.
     */
    void supply(Gid mgid, Applicant port) {
        PKey key = IpGroups.keyOf(mgid).orElse(PKey.NONE);
        Group present = table.view().find(mgid).orElse(null);
        if (!isMadeOnDemand(mgid) || !port.isIn(key) || (present != null && present.origin() != Origin.PERMANENT)) {
            return;
        }
        GroupParameters usual = GroupParameters.DEFAULT;
        GroupParameters guess = present != null
                ? present.parameters()
                : GroupParameters.ipoib(key, usual.mtu(), usual.rate(), usual.sl());
        GroupParameters parameters = inherited.getOrDefault(mgid, guess.loweredFor(port));
        // Only a group that hosts had before may end others, or a port could do that with any key that it holds.
        boolean existed = inherited.containsKey(mgid) || table.mlids().hasPreference(mgid);
        if (put(mgid, parameters, new Evictions(table, group -> existed && group.origin() == Origin.HOST))) {
            table.alignIpGroups();
        }
    }

    /** Lowers the built-in parameters of the default broadcast group to what the ports that were in it can carry. */
    void fitDefaultTo(List<Applicant> formerMembers) {
        builtIn = GroupParameters.DEFAULT;
        formerMembers.forEach(port -> builtIn = builtIn.loweredFor(port));
    }

    /** Makes the inherited groups among these, without waiting for a host that may never join again. */
    void supplyInherited(Set<Gid> mgids) {
        Evictions none = new Evictions(table, group -> false);
        try {
            inherited.forEach((mgid, parameters) -> {
                if (mgids.contains(mgid)
                        && isMadeOnDemand(mgid)
                        && table.view().find(mgid).isEmpty()) {
                    table.put(none.draft(mgid, parameters));
                }
            });
        } catch (RefusedException e) {
            // There is no MLID for the remaining groups. Their hosts are told so when they ask to join.
        }
        table.alignIpGroups();
    }

    /** Ends the groups made on demand whose partitions have no port left, so that they cannot pile up. */
    void endUnheld(Supplier<Set<PKey>> heldKeys) {
        List<Group> unused = table.view().all().stream()
                .filter(group -> isUndefined(group) && table.isUnusedPermanent(group))
                .toList();
        Set<PKey> held = unused.isEmpty() ? Set.of() : heldKeys.get();
        unused.stream()
                .filter(group -> !held.contains(group.parameters().pKey().limited()))
                .forEach(group -> table.remove(group.mgid()));
    }

    /** Brings the table in line with the definitions, as far as there are MLIDs. */
    List<Gid> place() {
        // Groups are placed before the switches are known, and the smallest of those may not hold their MLIDs.
        table.view().all().stream()
                .filter(group ->
                        table.isUnusedPermanent(group) && !table.mlids().fits(group.mlid()))
                .forEach(group -> table.remove(group.mgid()));

        Map<Gid, GroupParameters> wanted = new TreeMap<>(BROADCAST_FIRST);
        wanted.put(Membership.BROADCAST, builtIn);
        inherited.forEach((mgid, parameters) -> {
            if (table.view()
                            .find(mgid)
                            .filter(group -> group.origin() != Origin.OPERATOR)
                            .isPresent()
                    || isDefaultBroadcast(mgid)) {
                wanted.put(mgid, parameters);
            }
        });
        wanted.putAll(defined);

        Evictions evictions = new Evictions(
                table,
                group -> isUndefined(group) || (group.origin() == Origin.HOST && !wanted.containsKey(group.mgid())));
        List<Gid> missing = new ArrayList<>();
        boolean redefined = false;
        for (Map.Entry<Gid, GroupParameters> group : wanted.entrySet()) {
            Gid mgid = group.getKey();
            if (!isMadeOnDemand(mgid) || table.view().find(mgid).isPresent()) {
                try {
                    redefined |= put(mgid, group.getValue(), evictions);
                } catch (RefusedException e) {
                    missing.add(mgid);
                }
            }
        }
        if (redefined) {
            table.alignIpGroups();
        }
        unplaced = List.copyOf(missing);
        return unplaced;
    }

    /** Returns whether this made or changed a broadcast group. */
    private boolean put(Gid mgid, GroupParameters parameters, Evictions evictions) {
        Group present = table.view().find(mgid).orElse(null);
        Group next =
                present == null ? evictions.draft(mgid, parameters) : redefine(present, parameters, Origin.PERMANENT);
        table.put(next);
        return !next.equals(present) && IpGroups.isBroadcast(mgid);
    }

    /** Whether a group is permanent although the policy does not name it. */
    private boolean isUndefined(Group group) {
        return group.origin() == Origin.PERMANENT
                && !defined.containsKey(group.mgid())
                && !isDefaultBroadcast(group.mgid());
    }

    private boolean governs(GroupParameters group) {
        return governed.contains(group.pKey().limited());
    }

    private static boolean isDefaultBroadcast(Gid mgid) {
        return mgid.equals(Membership.BROADCAST);
    }

    private static Group redefine(Group group, GroupParameters parameters, Origin origin) {
        return group.redefined(new GroupDefinition(group.mgid(), group.mlid(), parameters, origin));
    }
}
