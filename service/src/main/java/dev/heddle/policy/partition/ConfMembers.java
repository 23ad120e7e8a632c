package dev.heddle.policy.partition;

import dev.heddle.format.Place;
import dev.heddle.ib.PKey;
import dev.heddle.policy.partition.ConfWarning.Kind;
import dev.heddle.policy.partition.Definition.Entry;
import dev.heddle.policy.partition.PortSelector.Keyword;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Says where the members of a partitions.conf give a port other keys than under OpenSM. There the last member that covers
 * a port counts, and here the narrowest. A file does not say what kind of port a GUID is, so some warnings have an "if".
 */
final class ConfMembers {
    private record Claim(Place place, PKey partition) {}

    private ConfMembers() {}

    /** The members that these rules give to one partition. */
    static Members of(PKey key, List<Definition> rules, ConfWarnings warnings) {
        Map<PortSelector, Entry> last = new LinkedHashMap<>();
        rules.stream().flatMap(rule -> rule.members.stream()).forEach(entry -> {
            last.remove(entry.member().ports());
            last.put(entry.member().ports(), entry);
        });
        List<Entry> inOrder = List.copyOf(last.values());
        compareOrder(key, inOrder, warnings);
        if (key.equals(Partition.DEFAULT_KEY)) {
            compareManager(inOrder, warnings);
        }
        return Members.of(inOrder.stream().map(Entry::member).toList());
    }

    private static void compareOrder(PKey key, List<Entry> inOrder, ConfWarnings warnings) {
        List<Entry> laterKeywords = new ArrayList<>();
        Map<Entry, List<Entry>> overruled = new LinkedHashMap<>();
        for (int i = inOrder.size() - 1; i >= 0; i--) {
            Entry entry = inOrder.get(i);
            for (Entry later : laterKeywords) {
                Member wide = later.member();
                Member narrow = entry.member();
                if (PortSelector.WIDEST_FIRST.compare(wide.ports(), narrow.ports()) < 0
                        && mayOverlap(wide.ports(), narrow.ports())
                        && (wide.access() != narrow.access() || wide.index0() != narrow.index0())) {
                    overruled.computeIfAbsent(later, any -> new ArrayList<>()).add(entry);
                }
                if (wide.ports() == Keyword.ALL) {
                    break;
                }
            }
            if (entry.member().ports() instanceof Keyword) {
                laterKeywords.add(entry);
            }
        }
        overruled.forEach((later, earlier) ->
                warnings.add(later.place(), Kind.KEYS, Definition.about(key) + describe(later.member(), earlier)));
    }

    private static String describe(Member wide, List<Entry> earlier) {
        Entry first = earlier.get(earlier.size() - 1);
        PortSelector ports = first.member().ports();
        String condition = ports instanceof Keyword
                ? ""
                : switch ((Keyword) wide.ports()) {
                    case ALL -> "";
                    case ALL_CAS -> " if it is an adapter's";
                    case ALL_SWITCHES -> " if it is a switch's";
                    case ALL_ROUTERS -> " if it is a router's";
                    case SELF -> " if it is the manager's";
                };
        return ports + " of line " + first.place().line() + " stays " + standing(first.member())
                + ", where OpenSM makes it " + standing(wide) + " by this later " + wide.ports() + condition
                + (earlier.size() > 1 ? ". The same goes for " + (earlier.size() - 1) + " more" : "");
    }

    private static String standing(Member member) {
        return member.access().word() + (member.index0() ? " at index 0" : "");
    }

    /** Heddle's own port is always a full member, or no limited port could reach the SA. */
    private static void compareManager(List<Entry> inOrder, ConfWarnings warnings) {
        List<Entry> limiting = new ArrayList<>();
        for (Entry entry : inOrder) {
            Member member = entry.member();
            if (mayOverlap(member.ports(), Keyword.SELF)) {
                if (member.ports() instanceof Keyword) {
                    limiting.clear();
                }
                if (member.access() == Access.LIMITED) {
                    limiting.add(entry);
                }
            }
        }
        if (!limiting.isEmpty()) {
            PortSelector ports = limiting.get(0).member().ports();
            String cause = ports instanceof Keyword
                    ? "by " + ports
                    : "if it is " + ports + (limiting.size() > 1 ? " or a later limited member" : "");
            warnings.add(
                    limiting.get(0).place(),
                    Kind.KEYS,
                    Definition.about(Partition.DEFAULT_KEY)
                            + "the manager's port stays a full member, where OpenSM makes" + " it limited " + cause
                            + "; end the rule with SELF=full");
        }
    }

    /** @param keys each rule's, in the order of the file */
    static void compareIndex0(Map<Definition, PKey> keys, ConfWarnings warnings) {
        Map<PortSelector, Claim> claims = new LinkedHashMap<>();
        Set<List<Object>> compared = new HashSet<>();
        keys.forEach((rule, key) -> {
            boolean warned = false;
            for (Entry entry : rule.members) {
                PortSelector ports = entry.member().ports();
                if (!entry.member().index0() || !compared.add(List.of(key, ports))) {
                    continue;
                }
                Stream<PortSelector> rivals = ports instanceof Keyword
                        ? claims.keySet().stream()
                        : Stream.concat(Stream.of(ports), Stream.of(Keyword.values()));
                Claim rival = rivals.filter(other -> mayOverlap(ports, other))
                        .flatMap(other -> Stream.ofNullable(claims.get(other)))
                        .filter(claim -> !claim.partition.equals(key))
                        .findFirst()
                        .orElse(null);
                if (rival != null && !warned) {
                    warned = true;
                    warnings.add(
                            entry.place(),
                            Kind.KEYS,
                            Definition.about(key) + ports + " asks for index 0, as a member of " + rival.partition
                                    + " does on line " + rival.place.line() + ". A port in both has the lower key"
                                    + " there, or the default one; under OpenSM it has that of the later line");
                }
                claims.putIfAbsent(ports, new Claim(entry.place(), key));
            }
        });
    }

    /** Whether one port can be among both. The manager's is an adapter's. */
    private static boolean mayOverlap(PortSelector one, PortSelector other) {
        if (one.equals(other) || one == Keyword.ALL || other == Keyword.ALL) {
            return true;
        }
        return (one instanceof Keyword && other instanceof Keyword)
                ? Set.of(one, other).equals(Set.of(Keyword.ALL_CAS, Keyword.SELF))
                : (one instanceof Keyword || other instanceof Keyword);
    }
}
