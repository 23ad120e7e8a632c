package dev.heddle.policy.partition;

import dev.heddle.format.PlainText;
import dev.heddle.ib.Gid;
import dev.heddle.ib.Guid;
import dev.heddle.ib.Mtu;
import dev.heddle.ib.PKey;
import dev.heddle.ib.Rate;
import dev.heddle.policy.groups.GroupParameters;
import dev.heddle.util.change.Revisions;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * One partition, as the operator wants it.
 *
 * @param key its low 15 bits
 *
 * @param parameters those of its IPoIB broadcast groups; the SL is also that of its paths
 * @param ipoibScopes the scopes that have a broadcast group; empty without IPoIB
 * @param otherGroups further multicast groups that last as long as the partition
 * @param exclusive whether it is a tenant's, whose hosts are in no other that is exclusive
 * @param revision of its last stored change
 */
public record Partition(
        PKey key,
        String name,
        Members members,
        GroupParameters parameters,
        Set<Integer> ipoibScopes,
        Map<Gid, GroupParameters> otherGroups,
        PathLimits limits,
        boolean exclusive,
        long revision) {
    public static final PKey DEFAULT_KEY = PKey.DEFAULT.limited();
    public static final String DEFAULT_NAME = "Default";
    public static final int LINK_LOCAL = 2;

    private static final int SCOPE_SHIFT = 48;
    private static final int MAX_SCOPE = 0xF;
    private static final int MAX_HOP_LIMIT = 0xFF;
    private static final int MAX_NAME = 64;

    /** Whatever partitions.conf can hold. */
    private static final Pattern NAME = Pattern.compile("[^=,:;#\\p{C}\\p{Zl}\\p{Zp}]{0," + MAX_NAME + "}");

    public Partition {
        key = key.limited();
        name = PlainText.visible(name).strip();
        if (!key.isValid() || parameters.pKey().partition() != key.partition()) {
            throw new IllegalArgumentException("P_Key " + key + " is not that of the partition's groups");
        }
        if (PlainText.isGarbled(name)) {
            throw new IllegalArgumentException("the partition's name is in an unknown encoding: save it as UTF-8");
        }
        if (!NAME.matcher(name).matches()) {
            throw new IllegalArgumentException("a partition's name has up to 64 characters, and none of = , : ; #");
        }
        if (ipoibScopes.stream().anyMatch(scope -> scope < 1 || scope > MAX_SCOPE)) {
            throw new IllegalArgumentException("a scope is a number from 1 to " + MAX_SCOPE);
        }
        Set<Integer> scopes = new TreeSet<>(ipoibScopes);
        if (key.equals(DEFAULT_KEY)) {
            scopes.add(LINK_LOCAL);
        }
        ipoibScopes = Collections.unmodifiableSet(scopes);
        otherGroups = Collections.unmodifiableMap(new TreeMap<>(otherGroups));
    }

    /** A partition with no members and no IPoIB. */
    public static Partition of(PKey key, String name) {
        GroupParameters usual = GroupParameters.DEFAULT;
        GroupParameters parameters = GroupParameters.ipoib(key, usual.mtu(), usual.rate(), usual.sl());
        return new Partition(key, name, Members.NONE, parameters, Set.of(), Map.of(), PathLimits.NONE, false, 0);
    }

    /** The nearest to a name in a file that a partition can have. */
    static String fitName(String typed) {
        return typed.codePoints()
                .limit(MAX_NAME)
                .mapToObj(Character::toString)
                .map(letter -> NAME.matcher(letter).matches() && !PlainText.isGarbled(letter) ? letter : "?")
                .collect(Collectors.joining())
                .strip();
    }

    public boolean isDefault() {
        return key.equals(DEFAULT_KEY);
    }

    /** Its key, and its name if it has one, for messages. */
    public String title() {
        return title(key, name);
    }

    /** As audit entries spell a partition, by which the history finds one that is deleted. */
    public static String title(PKey key, String name) {
        return name.isEmpty() ? key.toString() : key + " (" + name + ")";
    }

    /** Whether a port is a member by its GUID. */
    public boolean lists(Guid port) {
        return !port.isZero() && members.find(new PortSelector.Port(port)).isPresent();
    }

    public boolean hasIpoib() {
        return !ipoibScopes.isEmpty();
    }

    public int serviceLevel() {
        return parameters.sl();
    }

    /** The broadcast groups and the others. */
    public Map<Gid, GroupParameters> groups() {
        Map<Gid, GroupParameters> groups = new TreeMap<>(otherGroups);
        ipoibScopes.forEach(scope -> groups.put(withScope(Gid.ipoibBroadcast(key), scope), parameters));
        return groups;
    }

    static int scopeOf(Gid mgid) {
        return (int) (mgid.high() >>> SCOPE_SHIFT) & MAX_SCOPE;
    }

    /** A group of a wider scope is meant to pass routers. */
    static int hopLimitOf(int scope) {
        return scope == LINK_LOCAL ? 0 : MAX_HOP_LIMIT;
    }

    static Gid withScope(Gid mgid, int scope) {
        long unscoped = mgid.high() & ~((long) MAX_SCOPE << SCOPE_SHIFT);
        return new Gid(unscoped | (long) scope << SCOPE_SHIFT, mgid.low());
    }

    public String etag() {
        return Revisions.etag(revision);
    }

    public Partition withRevision(long newRevision) {
        return new Partition(key, name, members, parameters, ipoibScopes, otherGroups, limits, exclusive, newRevision);
    }

    public Partition withName(String newName) {
        return new Partition(key, newName, members, parameters, ipoibScopes, otherGroups, limits, exclusive, revision);
    }

    /** Of two with one selector, the later is kept. */
    public Partition withMembers(Collection<Member> newMembers) {
        return new Partition(
                key, name, Members.of(newMembers), parameters, ipoibScopes, otherGroups, limits, exclusive, revision);
    }

    /** Adds these members, or changes those with the same selector. */
    public Partition plus(Collection<Member> added) {
        return withMembers(members.plus(added));
    }

    public Partition minus(Set<PortSelector> removed) {
        return withMembers(members.minus(removed));
    }

    public Partition withLimits(PathLimits newLimits) {
        return new Partition(key, name, members, parameters, ipoibScopes, otherGroups, newLimits, exclusive, revision);
    }

    public Partition withExclusive(boolean wanted) {
        return new Partition(key, name, members, parameters, ipoibScopes, otherGroups, limits, wanted, revision);
    }

    /** This partition of a file, with what a file may lack taken from the one that it replaces. */
    Partition inPlaceOf(Partition old) {
        List<Member> named = members.stream()
                .map(member -> old.members
                        .find(member.ports())
                        .map(same -> member.withHost(same.host()))
                        .orElse(member))
                .toList();
        return withMembers(named).withLimits(old.limits).withExclusive(exclusive || old.exclusive);
    }

    public Partition withIpoib(boolean wanted) {
        Set<Integer> scopes = wanted == hasIpoib() ? ipoibScopes : wanted ? Set.of(LINK_LOCAL) : Set.of();
        return new Partition(key, name, members, parameters, scopes, otherGroups, limits, exclusive, revision);
    }

    /** Further IP groups follow, since hosts can join only those that match the broadcast group. */
    public Partition withQos(Mtu mtu, Rate rate, int serviceLevel) {
        Map<Gid, GroupParameters> others = new TreeMap<>(otherGroups);
        others.replaceAll((mgid, group) -> isIpGroup(mgid) ? withQos(group, mtu, rate, group.sl()) : group);
        return new Partition(
                key,
                name,
                members,
                withQos(parameters, mtu, rate, serviceLevel),
                ipoibScopes,
                others,
                limits,
                exclusive,
                revision);
    }

    static GroupParameters withQos(GroupParameters group, Mtu mtu, Rate rate, int sl) {
        return new GroupParameters(
                group.pKey(),
                group.qKey(),
                mtu,
                rate,
                sl,
                group.trafficClass(),
                group.flowLabel(),
                group.hopLimit(),
                group.packetLife());
    }

    /** Whether the MGID carries the signature of IPv4 or IPv6 over InfiniBand (RFC 4391). */
    static boolean isIpGroup(Gid mgid) {
        long signature = mgid.high() >>> 32 & 0xFFFF;
        return signature == 0x401B || signature == 0x601B;
    }
}
