package dev.heddle.policy.partition;

import dev.heddle.format.Place;
import dev.heddle.ib.Gid;
import dev.heddle.ib.Guid;
import dev.heddle.ib.PKey;
import dev.heddle.policy.groups.GroupParameters;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One definition in partitions.conf, from its name to its semicolon. Several may make up one partition. */
final class Definition {
    private static final int KEY_SHIFT = 16;

    private record Group(Place place, Gid mgid, GroupFlags flags) {}

    final Place place;
    final String name;
    final @Nullable PKey key;
    private final Consumer<String> warnings;
    private final GroupFlags flags = new GroupFlags();
    private final List<Member> members = new ArrayList<>();
    private final List<Group> groups = new ArrayList<>();
    private Access usualAccess = Access.LIMITED;
    private boolean index0;
    private boolean ipoib;
    private boolean hasFlags;

    /** @param header what stands before the colon */
    Definition(List<ConfItem> header, Consumer<String> warnings) {
        this.warnings = warnings;
        ConfItem first = header.get(0);
        place = first.place();
        boolean keyAlone = first.value().isEmpty() && first.name().matches("\\d+|0[xX]\\p{XDigit}+");
        name = keyAlone ? "" : first.name();
        key = keyAlone ? key(first, first.name()) : first.value().isEmpty() ? null : key(first, first.value());
        header.stream().skip(1).filter(item -> !item.isEmpty()).forEach(this::flag);
    }

    static PKey key(ConfItem item, String text) {
        long value = item.parse(text, "a P_Key");
        if (value < 0 || value > PKey.DEFAULT.value() || !new PKey((int) value).isValid()) {
            throw item.place().error(text + " is not a P_Key: write 0x0001 to 0x7fff, with or without the bit 0x8000");
        }
        return new PKey((int) value).limited();
    }

    void flag(ConfItem item) {
        if (item.word().equals("defmember")) {
            usualAccess = access(item).orElseThrow(() -> item.place().error("defmember must be full, limited or both"));
        } else if (item.word().equals("ipoib") && item.value().isEmpty()) {
            ipoib = true;
        } else if (item.word().equals("indx0") && item.value().isEmpty()) {
            index0 = true;
        } else if (flags.accept(item)) {
            hasFlags = true;
        } else if (key == null && !item.place().equals(place)) {
            throw place.error(Place.quote(name) + " is followed by neither flags nor a colon; start remarks with #");
        } else {
            throw item.place()
                    .error("unknown flag " + Place.quote(item.name()) + ": expected ipoib, indx0, defmember, mtu, rate,"
                            + " sl, scope, Q_Key, TClass or FlowLabel, and then a colon");
        }
    }

    /** OpenSM takes any beginning of the three words. */
    private static Optional<Access> access(ConfItem item) {
        String typed = item.value().toUpperCase(Locale.ROOT);
        return Stream.of(Access.values())
                .filter(access -> !typed.isEmpty() && access.name().startsWith(typed))
                .findFirst();
    }

    /** The ports and groups on one line. A group takes the flags that follow it. */
    void addProperties(List<ConfItem> items) {
        GroupFlags open = null;
        for (ConfItem item : items) {
            if (item.word().equals("mgid")) {
                open = new GroupFlags();
                groups.add(new Group(item.place(), mgid(item), open));
            } else if (!item.isEmpty() && (open == null || !open.accept(item))) {
                open = null;
                members.add(member(item));
            }
        }
    }

    private static Gid mgid(ConfItem item) {
        try {
            Gid mgid = Gid.parse(item.value());
            if (mgid.isMulticast()) {
                return mgid;
            }
        } catch (IllegalArgumentException e) {
            throw item.place().error(Place.quote(item.value()) + " is not an MGID: write it like ff12:401b::16");
        }
        throw item.place().error(item.value() + " is not a multicast address: those start with ff");
    }

    private Member member(ConfItem item) {
        if (item.name().contains(":") || item.value().contains(":")) {
            throw item.place().error("the partition that starts on line " + place.line() + " lacks its semicolon");
        }
        if (!item.value().matches("\\w*")) {
            throw item.place().error("expected full, limited or both and a comma, not " + Place.quote(item.value()));
        }
        PortSelector ports = PortSelector.Keyword.named(item.name())
                .map(PortSelector.class::cast)
                .orElseGet(() -> port(item));
        Access access = item.value().isEmpty() ? usualAccess : access(item).orElse(null);
        if (access == null) {
            warnings.accept(
                    item.place() + ": " + Place.quote(item.value()) + " is taken as limited, as OpenSM takes it");
        }
        return new Member(ports, access == null ? Access.LIMITED : access, index0, "");
    }

    private static PortSelector port(ConfItem item) {
        Guid guid = new Guid(item.parse(item.name(), "a port GUID, ALL, ALL_CAS, ALL_SWITCHES, ALL_ROUTERS or SELF"));
        if (guid.isZero()) {
            throw item.place().error("no port has the GUID 0");
        }
        return new PortSelector.Port(guid);
    }

    /** The first definition gives the name, and the last that has flags gives those. */
    static Partition merge(PKey key, List<Definition> definitions, Set<Gid> takenMgids) {
        GroupParameters parameters = Partition.of(key, "").parameters();
        Set<Integer> scopes = new HashSet<>();
        List<Member> members = new ArrayList<>();
        for (Definition definition : definitions) {
            if (definition.hasFlags) {
                parameters = definition.flags.parameters(key, GroupParameters.DEFAULT, GroupParameters.IPOIB_Q_KEY);
            }
            if (definition.ipoib) {
                scopes.addAll(definition.flags.scopes());
            }
            members.addAll(definition.members);
        }
        Map<Gid, GroupParameters> others = new HashMap<>();
        for (Definition definition : definitions) {
            for (Group group : definition.groups) {
                addGroup(group, parameters, others, takenMgids);
            }
        }
        try {
            return new Partition(
                    key,
                    definitions.get(0).name,
                    Members.of(members),
                    parameters,
                    scopes,
                    others,
                    PathLimits.NONE,
                    false,
                    0);
        } catch (IllegalArgumentException e) {
            throw definitions.get(0).place.error(String.valueOf(e.getMessage()));
        }
    }

    private static void addGroup(
            Group group, GroupParameters broadcast, Map<Gid, GroupParameters> others, Set<Gid> takenMgids) {
        boolean isIp = Partition.isIpGroup(group.mgid);
        GroupParameters parameters = isIp
                ? group.flags.parameters(broadcast.pKey(), broadcast, GroupParameters.IPOIB_Q_KEY)
                : group.flags.parameters(broadcast.pKey(), GroupParameters.DEFAULT, 0);
        if (isIp && (parameters.mtu() != broadcast.mtu() || parameters.rate() != broadcast.rate())) {
            throw group.place.error("an IP group must have the MTU and rate of its partition's broadcast group");
        }
        Gid mgid = isIp ? withKey(group, broadcast.pKey()) : group.mgid;
        for (int scope : group.flags.scopes()) {
            Gid scoped = Partition.withScope(mgid, scope);
            if (others.put(scoped, parameters) == null && !takenMgids.add(scoped)) {
                throw group.place.error("group " + scoped + " is already in another partition");
            }
        }
    }

    private static Gid withKey(Group group, PKey key) {
        PKey stated = new PKey((int) (group.mgid.high() >>> KEY_SHIFT) & 0xFFFF);
        if (stated.value() != 0 && stated.partition() != key.partition()) {
            throw group.place.error("the MGID holds the P_Key " + stated + ", but the partition's is " + key);
        }
        return new Gid(group.mgid.high() | (long) key.value() << KEY_SHIFT, group.mgid.low());
    }
}
