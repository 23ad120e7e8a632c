package dev.heddle.policy.partition;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.heddle.format.Place;
import dev.heddle.ib.PKey;
import dev.heddle.policy.partition.ConfWarning.Kind;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Gives each rule of partitions.conf its P_Key, and says where OpenSM would give it another. */
final class ConfKeys {
    /** OpenSM keeps this much of a name and compares it with the whole of a later one, so it never finds a longer name. */
    private static final int OPENSM_NAME_BYTES = 31;

    private ConfKeys() {}

    /** The key of each rule, in the order of the file. */
    static Map<Definition, PKey> of(List<Definition> rules, ConfWarnings warnings) {
        Map<Definition, PKey> keys = choose(rules, warnings);
        Map<PKey, Definition> stated = new HashMap<>();
        rules.stream().filter(rule -> rule.key != null).forEach(rule -> stated.putIfAbsent(rule.key, rule));
        underOpenSm(rules).forEach((rule, theirs) -> {
            if (!theirs.equals(keys.get(rule))) {
                Definition owner = stated.get(theirs);
                warnings.add(
                        rule.place,
                        Kind.KEYS,
                        Place.quote(rule.name) + " has no P_Key and gets " + keys.get(rule) + ", where OpenSM gives it "
                                + theirs
                                + (owner == null
                                        ? ""
                                        : " and so makes one partition of it and " + Place.quote(owner.name)
                                                + " on line " + owner.place.line())
                                + "; write the key that it is to have");
            }
        });
        return keys;
    }

    /** A rule without a key adds to an earlier one of its name, or else gets the lowest that the whole file leaves free. */
    private static Map<Definition, PKey> choose(List<Definition> rules, ConfWarnings warnings) {
        Set<PKey> taken = new HashSet<>();
        rules.forEach(rule -> taken.add(rule.key));
        Map<String, PKey> byName = new HashMap<>(Map.of(Partition.DEFAULT_NAME, Partition.DEFAULT_KEY));
        Set<String> spellings = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        spellings.add(Partition.DEFAULT_NAME);
        Map<Definition, PKey> keys = new LinkedHashMap<>();
        Set<PKey> used = new HashSet<>();
        int free = 1;
        for (Definition rule : rules) {
            PKey key = rule.key != null ? rule.key : byName.get(rule.name);
            if (key == null && spellings.contains(rule.name)) {
                warnings.remark(
                        rule.place,
                        Place.quote(rule.name)
                                + " differs from another name only in case, and is a partition of its own, as in OpenSM");
            }
            while (key == null) {
                key = taken.add(new PKey(free)) ? new PKey(free) : null;
                free++;
            }
            if (!rule.name.isEmpty()) {
                byName.putIfAbsent(rule.name, key);
                spellings.add(rule.name);
            }
            keys.put(rule, key);
            if (used.add(key) && used.size() > Partitions.MAX_PARTITIONS) {
                throw rule.place.error("a subnet can have " + Partitions.MAX_PARTITIONS + " partitions");
            }
        }
        return keys;
    }

    /** OpenSM looks only at the rules above, and knows a partition only by the name under which it was made. */
    private static Map<Definition, PKey> underOpenSm(List<Definition> rules) {
        Map<String, PKey> byName = new HashMap<>(Map.of(Partition.DEFAULT_NAME, Partition.DEFAULT_KEY));
        Set<PKey> made = new HashSet<>(Set.of(Partition.DEFAULT_KEY));
        Map<Definition, PKey> keys = new LinkedHashMap<>();
        int free = 1;
        for (Definition rule : rules) {
            String name = new String(rule.name.getBytes(UTF_8), ISO_8859_1);
            PKey key = rule.key != null ? rule.key : byName.get(name);
            while (key == null) {
                key = made.contains(new PKey(free)) ? null : new PKey(free);
                free++;
            }
            if (made.add(key) && !name.isEmpty()) {
                byName.merge(name.substring(0, Math.min(name.length(), OPENSM_NAME_BYTES)), key, ConfKeys::foundFirst);
            }
            keys.put(rule, key);
        }
        return keys;
    }

    /** Of two partitions with one name, OpenSM on a little-endian machine finds that whose key has the lower last byte. */
    private static PKey foundFirst(PKey one, PKey other) {
        return Character.reverseBytes((char) one.value()) < Character.reverseBytes((char) other.value()) ? one : other;
    }
}
