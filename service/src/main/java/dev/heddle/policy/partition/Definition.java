package dev.heddle.policy.partition;

import dev.heddle.format.Place;
import dev.heddle.ib.Gid;
import dev.heddle.ib.Guid;
import dev.heddle.ib.PKey;
import dev.heddle.policy.partition.ConfWarning.Kind;
import dev.heddle.policy.partition.PortSelector.Keyword;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One rule in partitions.conf, from its name to its semicolon. Several may make up one partition. A word means what it
 * means to OpenSM, so that a takeover changes no key, unless only its letter case keeps OpenSM from knowing it.
 */
final class Definition {
    /** NVIDIA's keyword for the virtual ports of all adapters. */
    private static final String VIRTUAL_PORTS = "ALL_VCAS";

    private static final int MAX_DIFFERENCES = 100;

    /** A member, where it is named. */
    record Entry(Place place, Member member) {}

    /** An {@code mgid}, with its own flags and those that it inherits. */
    record Group(Place place, Gid mgid, GroupFlags flags) {}

    final Place place;
    final String name;
    final @Nullable PKey key;
    final GroupFlags flags = new GroupFlags();
    final List<Entry> members = new ArrayList<>();
    final List<Group> groups = new ArrayList<>();
    private final ConfOptions options;
    private final ConfWarnings warnings;

    /** These name the partition's key, which a rule without one gets only when the whole file is read. */
    private final Set<ConfWarning> differences = new LinkedHashSet<>();

    private Access usualAccess = Access.LIMITED;
    private boolean index0;
    private boolean ipoib;

    /** @param header what stands before the colon */
    Definition(List<ConfItem> header, ConfOptions options, ConfWarnings warnings) {
        this.options = options;
        this.warnings = warnings;
        ConfItem first = header.get(0);
        place = first.place();
        boolean startsWithDigit = !first.hasValue() && first.name().matches("(?s)\\d.*");
        boolean keyAlone = startsWithDigit && ConfNumber.of(first.name()).rest().isEmpty();
        name = keyAlone ? "" : name(first.name());
        key = keyAlone ? key(first.name()) : first.value().isEmpty() ? null : key(first.value());
        if ((startsWithDigit && !keyAlone) || (first.hasValue() && first.value().isEmpty())) {
            warn(ConfWarning.rejected(place, first.quoted() + " in place of a name and a P_Key"));
        }
        header.stream().skip(1).filter(item -> !item.isEmpty()).forEach(this::flag);
        if (flags.sl() != 0 && !options.qos()) {
            warnings.remark(place, "sl=" + flags.sl() + " is passed over, as in OpenSM without qos");
            flags.clearSl();
        } else if (flags.sl() != 0 && !options.known()) {
            warn(new ConfWarning(
                    place, Kind.GROUPS, "sl=" + flags.sl() + " counts, where OpenSM without qos uses SL 0"));
        }
    }

    boolean ipoib() {
        return ipoib;
    }

    /** Gives out the warnings that had to wait for the key. */
    void report(PKey partition) {
        differences.forEach(found -> warnings.add(found.place(), found.kind(), about(partition) + found.text()));
    }

    /** How a warning about one partition begins. */
    static String about(PKey partition) {
        return "in partition " + partition + ", ";
    }

    private void warn(ConfWarning warning) {
        if (warning.kind() == Kind.FILE || warning.kind() == Kind.REMARK) {
            warnings.add(warning);
        } else if (differences.size() <= MAX_DIFFERENCES) {
            differences.add(warning);
        }
    }

    private String name(String typed) {
        String fitted = Partition.fitName(typed);
        if (!fitted.equals(typed)) {
            warnings.remark(
                    place,
                    "the name becomes " + Place.quote(fitted)
                            + ", since one has up to 64 printable characters in UTF-8");
        }
        return fitted;
    }

    private @Nullable PKey key(String text) {
        ConfNumber number = ConfNumber.of(text);
        if (!number.rest().isEmpty()) {
            throw place.error("expected a P_Key, not " + Place.quote(text) + "; hexadecimal numbers start with 0x");
        }
        PKey found = new PKey((int) number.value() & PKey.DEFAULT.value()).limited();
        if (!found.isValid()) {
            warnings.remark(place, Place.quote(text) + " is not a P_Key, so the rule has none, as in OpenSM");
            return null;
        }
        if (!number.isPlain() || !number.isWithin(0, PKey.DEFAULT.value())) {
            warnings.remark(place, Place.quote(text) + " is taken as the P_Key " + found + ", as OpenSM takes it");
        }
        return found;
    }

    /** @param kind what it changes that OpenSM does not know a word in another letter case */
    private String respelt(Place where, String typed, Stream<String> words, Kind kind) {
        String word = words.filter(typed::equalsIgnoreCase).findFirst().orElse(typed);
        if (!word.equals(typed)) {
            warn(new ConfWarning(
                    where,
                    kind,
                    Place.quote(typed) + " counts as " + word + ", where OpenSM passes over it for its letter case"));
        }
        return word;
    }

    private ConfItem respelt(ConfItem item) {
        String ofGroups =
                respelt(item.place(), item.name(), Stream.concat(GroupFlags.words(), Stream.of("ipoib")), Kind.GROUPS);
        String name = respelt(item.place(), ofGroups, Stream.of("indx0", "defmember"), Kind.KEYS);
        return new ConfItem(item.place(), name, item.value(), item.hasValue());
    }

    void flag(ConfItem typed) {
        ConfItem item = respelt(typed);
        if (flags.accept(item, this::warn)) {
            return;
        }
        if ("ipoib".startsWith(item.name())) {
            ipoib = true;
            remarkUnlessBare(item, "ipoib");
        } else if (item.name().equals("indx0")) {
            index0 = true;
            remarkUnlessBare(item, "indx0");
        } else if ("defmember".startsWith(item.name())) {
            Optional<Access> access = item.hasValue() ? access(item) : Optional.empty();
            usualAccess = access.orElse(usualAccess);
            if (access.isEmpty()) {
                passOver(item, "defmember is full, limited or both");
            }
        } else if (!item.place().equals(place)) {
            throw place.error(Place.quote(name) + " is followed by neither flags nor a colon; start remarks with #");
        } else {
            passOver(item, "the flags are ipoib, indx0, defmember, mtu, rate, sl, scope, Q_Key, TClass and FlowLabel");
        }
    }

    private void remarkUnlessBare(ConfItem item, String word) {
        if (item.hasValue() || !item.name().equals(word)) {
            remarkTakenAs(item, word);
        }
    }

    private void remarkTakenAs(ConfItem item, String meaning) {
        warnings.remark(
                item.place(), item.quoted() + " is taken as " + meaning + ", as OpenSM takes it" + item.commaHint());
    }

    private void passOver(ConfItem item, String reason) {
        warnings.remark(item.place(), item.quoted() + " is passed over, as in OpenSM: " + reason + item.commaHint());
    }

    /** OpenSM takes any beginning of the three words, and so even nothing at all for the first. */
    private Optional<Access> access(ConfItem item) {
        if (item.value().isEmpty()) {
            remarkTakenAs(item, "full");
        }
        String value =
                respelt(item.place(), item.value(), Stream.of(Access.values()).map(Access::word), Kind.KEYS);
        return Stream.of(Access.FULL, Access.BOTH, Access.LIMITED)
                .filter(access -> access.word().startsWith(value))
                .findFirst();
    }

    /** The ports on one line, and then perhaps a group, which takes the rest of the line for its flags. */
    void addProperties(List<ConfItem> items) {
        for (int i = 0; i < items.size(); i++) {
            ConfItem item = items.get(i);
            if (item.name().equalsIgnoreCase("mgid")) {
                addGroup(item, items.subList(i + 1, items.size()));
                return;
            }
            if (!item.isEmpty()) {
                addMember(item);
            }
        }
    }

    private void addGroup(ConfItem item, List<ConfItem> rest) {
        if (!item.hasValue()) {
            throw item.place().error("expected a group like mgid=ff12:401b::16");
        }
        if (!item.name().equals("mgid")) {
            warn(ConfWarning.rejected(item.place(), Place.quote(item.name()) + " for mgid"));
        }
        Optional<Gid> mgid = multicastAddress(item.value());
        if (mgid.isEmpty()) {
            passOver(item, "an MGID starts with ff, like ff12:401b::16");
            if (!rest.isEmpty()) {
                warn(ConfWarning.mayBeRejected(item.place(), "flags after what is no MGID"));
            }
            return;
        }
        GroupFlags own = flags.inherited();
        for (ConfItem flag : rest) {
            if (!flag.isEmpty() && !own.accept(respelt(flag), this::warn)) {
                passOver(flag, "only a group's flags count after its mgid, up to the end of the line");
            }
        }
        groups.add(new Group(item.place(), mgid.get(), own));
    }

    private static Optional<Gid> multicastAddress(String text) {
        try {
            return Optional.of(Gid.parse(text)).filter(Gid::isMulticast);
        } catch (IllegalArgumentException e) {
            return Optional.empty();
        }
    }

    private void addMember(ConfItem item) {
        // OpenSM may read the next rule's ports into this partition, which would join two tenants.
        if (item.name().contains(":") || item.value().contains(":")) {
            throw item.place().error("the partition that starts on line " + place.line() + " lacks its semicolon");
        }
        ports(item)
                .ifPresent(
                        ports -> members.add(new Entry(item.place(), new Member(ports, accessOf(item), index0, ""))));
    }

    private Access accessOf(ConfItem item) {
        Access access = item.hasValue() ? access(item).orElse(null) : usualAccess;
        if (access == null) {
            warnings.remark(
                    item.place(),
                    Place.quote(item.value()) + " is taken as limited, as OpenSM takes it" + item.commaHint());
            return Access.LIMITED;
        }
        if (access == Access.BOTH && !options.allowBothPKeys()) {
            return Access.FULL;
        }
        if (access == Access.BOTH && !options.known()) {
            warn(new ConfWarning(
                    item.place(),
                    Kind.KEYS,
                    "'both' gives two keys, where OpenSM without allow_both_pkeys gives only the full one"));
        }
        if (access == Access.BOTH && index0) {
            warn(
                    new ConfWarning(
                            item.place(),
                            Kind.KEYS,
                            "'both' with indx0 puts the full key first, where OpenSM with allow_both_pkeys puts the limited one"));
        }
        return access;
    }

    /** Empty for a word that stands for no port. */
    private Optional<PortSelector> ports(ConfItem item) {
        String word = item.name();
        if ("NONE".startsWith(word)) {
            return Optional.empty();
        }
        if (word.equalsIgnoreCase(VIRTUAL_PORTS)) {
            warnings.add(
                    item.place(),
                    Kind.FILE,
                    VIRTUAL_PORTS + " is NVIDIA's keyword for virtual ports, which are not programmed, so it is passed"
                            + " over. The open-source OpenSM rejects a file with it");
            return Optional.empty();
        }
        for (Keyword keyword : Keyword.values()) {
            if (keyword.name().startsWith(word)) {
                if (!keyword.name().equals(word)) {
                    warnings.remark(
                            item.place(), Place.quote(word) + " is taken as " + keyword + ", as OpenSM takes it");
                }
                return Optional.of(keyword);
            }
        }
        Optional<Keyword> inOtherCase = Keyword.named(word);
        if (inOtherCase.isPresent()) {
            warn(ConfWarning.rejected(item.place(), Place.quote(word) + " for " + inOtherCase.get()));
            return Optional.of(inOtherCase.get());
        }
        return Optional.of(port(item));
    }

    private PortSelector port(ConfItem item) {
        ConfNumber number = ConfNumber.of(item.name());
        if (!number.rest().isEmpty()) {
            String hint =
                    item.name().matches("\\p{XDigit}+") ? "; hexadecimal numbers start with 0x" : item.commaHint();
            throw item.place()
                    .error("expected a port GUID, ALL, ALL_CAS, ALL_SWITCHES, ALL_ROUTERS or SELF, not "
                            + Place.quote(item.name()) + hint);
        }
        Guid guid = new Guid(number.value());
        if (guid.isZero()) {
            throw item.place().error("no port has the GUID 0");
        }
        if (!number.isPlain()) {
            warnings.remark(
                    item.place(), Place.quote(item.name()) + " is taken as the GUID " + guid + ", as OpenSM takes it");
        }
        return new PortSelector.Port(guid);
    }
}
