package dev.heddle.policy.partition;

import dev.heddle.format.Lines;
import dev.heddle.format.Place;
import dev.heddle.ib.Gid;
import dev.heddle.ib.PKey;
import dev.heddle.policy.partition.PortSelector.Keyword;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Cuts partitions.conf into definitions, and merges those into partitions. */
final class PartitionFileParser {
    /** With a P_Key after it, marks a partition as exclusive. OpenSM has no such flag, and takes this for a comment. */
    static final String EXCLUSIVE = "# heddle: exclusive ";

    private static final Pattern REMARK =
            Pattern.compile("#\\s*+heddle\\s*+:\\s*+exclusive\\b(.*)", Pattern.CASE_INSENSITIVE);
    private static final int MAX_WARNINGS = 100;

    /** One of the manual's examples has this flag after the colon, and a second colon after it. */
    private static final Pattern LATE_FLAG =
            Pattern.compile("\\s*+(defmember\\s*+=\\s*+\\w++)\\s*+:", Pattern.CASE_INSENSITIVE);

    private final List<Definition> definitions = new ArrayList<>();
    private final List<String> warnings = new ArrayList<>();
    private final List<ConfItem> header = new ArrayList<>();
    private final Map<PKey, Place> exclusive = new TreeMap<>();
    private @Nullable Definition open;

    PartitionFile parse(Lines lines) {
        while (lines.next()) {
            if (!lines.isStatement()) {
                noteExclusive(lines);
                continue;
            }
            String[] pieces = lines.withoutComment().split(";", -1);
            for (int i = 0; i < pieces.length; i++) {
                accept(lines.place(), pieces[i]);
                if (i + 1 < pieces.length) {
                    close();
                }
            }
        }
        if (open != null) {
            throw open.place.error("this partition has no closing semicolon; is the file cut short?");
        }
        close();
        // OpenSM limits the default partition only where a file has rules for others.
        List<Partition> partitions = definitions.isEmpty() ? List.of() : merge();
        return new PartitionFile(markExclusive(partitions), List.copyOf(warnings), definitions.isEmpty());
    }

    private void noteExclusive(Lines lines) {
        Matcher remark = REMARK.matcher(lines.text());
        if (remark.matches()) {
            ConfItem key = new ConfItem(lines.place(), remark.group(1).strip(), "");
            exclusive.put(Definition.key(key, key.name()), lines.place());
        }
    }

    /** A mark that fits no rule is a fault, or a partition whose key was edited would lose its flag. */
    private List<Partition> markExclusive(List<Partition> partitions) {
        List<Partition> marked = partitions.stream()
                .map(partition -> partition.withExclusive(exclusive.containsKey(partition.key())))
                .toList();
        partitions.forEach(partition -> exclusive.remove(partition.key()));
        exclusive.forEach((key, place) -> {
            throw place.error("partition " + key + " is marked as exclusive, and has no rule");
        });
        return marked;
    }

    private void accept(Place place, String text) {
        String properties = text;
        if (open == null) {
            int colon = text.indexOf(':');
            String part = colon < 0 ? text : text.substring(0, colon);
            if (!part.isBlank() || (colon >= 0 && header.isEmpty())) {
                header.addAll(ConfItem.split(place, part));
            }
            if (colon < 0) {
                return;
            }
            open = new Definition(header, this::warn);
            header.clear();
            properties = text.substring(colon + 1);
        }
        Matcher late = LATE_FLAG.matcher(properties);
        if (late.lookingAt()) {
            open.flag(ConfItem.split(place, late.group(1)).get(0));
            properties = properties.substring(late.end());
        }
        open.addProperties(ConfItem.split(place, properties));
    }

    private void close() {
        if (!header.isEmpty()) {
            throw header.get(0).place().error("expected a partition like Name=0x10 : ALL=full ; but found no colon");
        }
        if (open != null) {
            definitions.add(open);
            open = null;
        }
    }

    private void warn(String warning) {
        if (warnings.size() < MAX_WARNINGS) {
            warnings.add(warning);
        }
    }

    private List<Partition> merge() {
        Map<PKey, List<Definition>> byKey = byKey();
        Set<Gid> mgids = new HashSet<>();
        List<Partition> partitions = new ArrayList<>();
        byKey.forEach((key, parts) -> partitions.add(Definition.merge(key, parts, mgids)));
        if (!byKey.containsKey(Partition.DEFAULT_KEY)) {
            warn("there is no rule for the default partition, so all ports but the manager's are limited members");
            partitions.add(Partition.of(Partition.DEFAULT_KEY, Partition.DEFAULT_NAME)
                    .withMembers(
                            List.of(Member.of(Keyword.ALL, Access.LIMITED), Member.of(Keyword.SELF, Access.FULL))));
        }
        return List.copyOf(partitions);
    }

    /** A definition without a P_Key adds to an earlier one of its name, or else gets the lowest free key. */
    private Map<PKey, List<Definition>> byKey() {
        Set<PKey> taken = new HashSet<>();
        definitions.forEach(definition -> taken.add(definition.key));
        Map<String, PKey> byName = new HashMap<>(Map.of(Partition.DEFAULT_NAME, Partition.DEFAULT_KEY));
        Map<PKey, List<Definition>> byKey = new TreeMap<>();
        Set<String> spellings = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        spellings.add(Partition.DEFAULT_NAME);
        int free = 1;
        for (Definition definition : definitions) {
            PKey key = definition.key != null ? definition.key : byName.get(definition.name);
            if (key == null && spellings.contains(definition.name)) {
                warn(definition.place + ": " + Place.quote(definition.name)
                        + " differs from another name only in case, and is a partition of its own, as in OpenSM");
            }
            while (key == null) {
                key = taken.add(new PKey(free)) ? new PKey(free) : null;
                free++;
            }
            if (!definition.name.isEmpty()) {
                byName.putIfAbsent(definition.name, key);
                spellings.add(definition.name);
            }
            byKey.computeIfAbsent(key, any -> new ArrayList<>()).add(definition);
            if (byKey.size() > Partitions.MAX_PARTITIONS) {
                throw definition.place.error("a subnet can have " + Partitions.MAX_PARTITIONS + " partitions");
            }
        }
        return byKey;
    }
}
