package dev.heddle.policy.partition;

import com.google.common.base.CharMatcher;
import dev.heddle.format.Lines;
import dev.heddle.format.Place;
import dev.heddle.ib.PKey;
import dev.heddle.policy.partition.ConfWarning.Kind;
import dev.heddle.policy.partition.PortSelector.Keyword;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Cuts partitions.conf into rules, and merges those into partitions. */
final class PartitionFileParser {
    /** With a P_Key after it, marks a partition as exclusive. OpenSM has no such flag, and takes this for a comment. */
    static final String EXCLUSIVE = "# heddle: exclusive ";

    private static final Pattern REMARK =
            Pattern.compile("#\\s*+heddle\\s*+:\\s*+exclusive\\b(.*)", Pattern.CASE_INSENSITIVE);

    /** One of the manual's examples has this flag after the colon, and a second colon after it. */
    private static final Pattern LATE_FLAG = Pattern.compile("\\s*+(defmember\\s*+=\\s*+\\w++)\\s*+:");

    /** How a line ends that cannot have lost a part of its last member. */
    private static final Pattern WHOLE_MEMBER = Pattern.compile(
            "(=\\s*+(full|limited|both)|\\b0[xX]\\p{XDigit}{16}|\\b(ALL(_CAS|_SWITCHES|_ROUTERS)?|SELF))$");

    private static final Pattern BARE_GROUP = Pattern.compile("\\bmgid\\s*+=[^,=]*+$");
    private static final Pattern GROUP_FLAG = Pattern.compile("\\b(mtu|rate|sl|scope|Q_Key|TClass|FlowLabel)\\s*+=");

    /** OpenSM cuts a longer line in two, wherever that falls. */
    private static final int OPENSM_LINE_BYTES = 4093;

    private final ConfOptions options;
    private final ConfWarnings warnings = new ConfWarnings();
    private final List<Definition> definitions = new ArrayList<>();
    private final List<ConfItem> header = new ArrayList<>();
    private final Map<PKey, Place> exclusive = new TreeMap<>();
    private @Nullable Definition open;

    PartitionFileParser(ConfOptions options) {
        this.options = options;
    }

    PartitionFile parse(Lines lines) {
        while (lines.next()) {
            compareCharacters(lines);
            if (lines.isStatement()) {
                accept(lines);
            } else {
                noteExclusive(lines);
            }
        }
        if (open != null) {
            boolean mayBeCut =
                    !lines.isEnded() && lines.isStatement() && !lines.text().contains("#");
            if (mayBeCut && !WHOLE_MEMBER.matcher(lines.text()).find()) {
                throw open.place.error("this partition has no closing semicolon; is the file cut short?");
            }
            warnings.remark(
                    open.place, "this rule has no closing semicolon, and counts as in OpenSM; is the file cut short?");
        }
        close();
        // OpenSM limits the default partition only where a file has rules for others.
        return definitions.isEmpty()
                ? new PartitionFile(markExclusive(List.of()), List.of())
                : new PartitionFile(markExclusive(merge(lines.whole())), warnings.sorted());
    }

    private void accept(Lines lines) {
        Place place = lines.place();
        String[] pieces = lines.withoutComment().split(";", -1);
        for (int i = 0; i < pieces.length; i++) {
            boolean closes = i + 1 < pieces.length;
            // After these two, OpenSM reads on past the end of what it was given.
            if (closes && pieces[i].isBlank()) {
                warnings.add(ConfWarning.mayBeRejected(place, "a semicolon that begins a line or follows another"));
            } else if (BARE_GROUP.matcher(pieces[i]).find()
                    && (closes
                            || GROUP_FLAG
                                    .matcher(lines.text()
                                            .substring(lines.withoutComment().length()))
                                    .find())) {
                warnings.add(ConfWarning.mayBeRejected(
                        place, "an mgid that is followed by no comma, but by a semicolon or by flags in a comment"));
            }
            accept(place, pieces[i]);
            if (closes) {
                close();
            }
        }
    }

    /** Heddle reads a file as it looks on a screen, and OpenSM reads its bytes. */
    private void compareCharacters(Lines lines) {
        String raw = lines.raw();
        int comment = raw.indexOf('#');
        String code = CharMatcher.anyOf(" \t").trimFrom(comment < 0 ? raw : raw.substring(0, comment));
        if (raw.endsWith("\r")) {
            warnings.add(ConfWarning.mayBeRejected(lines.place(), "the line ends of Windows"));
        } else if (!code.equals(lines.isStatement() ? lines.withoutComment() : "")) {
            warnings.add(ConfWarning.mayBeRejected(lines.place(), "invisible characters or a terminal's text"));
        } else if (raw.getBytes(StandardCharsets.UTF_8).length > OPENSM_LINE_BYTES) {
            warnings.add(ConfWarning.mayBeRejected(lines.place(), "a line of over " + OPENSM_LINE_BYTES + " bytes"));
        }
    }

    private void noteExclusive(Lines lines) {
        Matcher remark = REMARK.matcher(lines.text());
        if (remark.matches()) {
            String text = remark.group(1).strip();
            ConfNumber key = ConfNumber.of(text);
            if (!key.isPlain() || !key.rest().isEmpty() || !key.isWithin(1, PKey.DEFAULT.value())) {
                throw lines.error("expected a P_Key, not " + Place.quote(text));
            }
            exclusive.put(new PKey((int) key.value()).limited(), lines.place());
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
            open = new Definition(header, options, warnings);
            if (!open.place.equals(place)) {
                warnings.add(ConfWarning.rejected(open.place, "a rule whose colon is not on its first line"));
            }
            header.clear();
            properties = text.substring(colon + 1);
        }
        Matcher late = LATE_FLAG.matcher(properties);
        if (late.lookingAt()) {
            warnings.add(ConfWarning.rejected(place, "defmember after the colon"));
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

    private List<Partition> merge(Place file) {
        Map<Definition, PKey> keys = ConfKeys.of(definitions, warnings);
        Map<PKey, List<Definition>> byKey = new TreeMap<>();
        keys.forEach((rule, key) -> {
            rule.report(key);
            byKey.computeIfAbsent(key, any -> new ArrayList<>()).add(rule);
        });
        ConfMembers.compareIndex0(keys, warnings);
        ConfGroups groups = new ConfGroups(keys, warnings);
        List<Partition> partitions = new ArrayList<>();
        byKey.forEach((key, rules) -> {
            Partition partition = groups.partition(key, rules).withMembers(ConfMembers.of(key, rules, warnings));
            if (partition.members().isEmpty()
                    && !partition.isDefault()
                    && !partition.groups().isEmpty()) {
                warnings.add(
                        rules.get(0).place,
                        Kind.GROUPS,
                        Definition.about(key) + "the groups are made though it has no members; OpenSM makes none");
            }
            partitions.add(partition);
        });
        if (!byKey.containsKey(Partition.DEFAULT_KEY)) {
            warnings.add(
                    file,
                    Kind.GROUPS,
                    "there is no rule for the default partition " + Partition.DEFAULT_KEY + ", so all ports but the"
                            + " manager's are limited members. It has a broadcast group, which OpenSM would not make");
            partitions.add(Partition.of(Partition.DEFAULT_KEY, Partition.DEFAULT_NAME)
                    .withMembers(
                            List.of(Member.of(Keyword.ALL, Access.LIMITED), Member.of(Keyword.SELF, Access.FULL))));
        }
        return List.copyOf(partitions);
    }
}
